//! Loads a whole conform file.

use super::outline::Layers;
use super::script::{Script, require_key};
use super::shapes::{FILE, FIXTURE};
use super::step::schema_name;
use super::{Action, Contract, Filter, Fixture, SCRATCH, Schema, Start, Values, Written};
use sdk_parity_core::fixture::reader::{self, Fields, Problem, Read};
use sdk_parity_core::fixture::{cases, known, overlay, time_limit};
use sdk_parity_core::json::{Json, Map, Object, outline};
use sdk_parity_core::source::{LoadError, Source};
use std::collections::{HashMap, HashSet};
use std::path::Path;

const DEFAULT_TIMEOUT_MS: u64 = 10_000;
const KNOWN_ROOTS: [&str; 4] = ["/start", "/steps", "/unread", "/stop"];

/// What the top level of the file gives each fixture.
struct Defaults<'a> {
    config: Json,
    start: Json,
    groups: Map<&'a Json>,
    step_sets: Map<Vec<&'a Json>>,
    schema: Option<String>,
    timeout_ms: u64,
}

struct Loader<'a> {
    contract: &'a Contract,
    defaults: Defaults<'a>,
    /// The places of the file's `start`, `groups` and `step_sets`.
    places: [Layers<'a>; 3],
}

impl Contract {
    pub fn read(path: &Path) -> Result<Contract, LoadError> {
        Contract::load(Source::read(path)?, path.parent().unwrap_or(Path::new("")))
    }

    /// Schema files are looked for from `folder`.
    pub fn load(source: Source, folder: &Path) -> Result<Contract, LoadError> {
        sdk_parity_core::fixture::expansion::limited(|| Contract::parse(source, folder))
    }

    fn parse(source: Source, folder: &Path) -> Result<Contract, LoadError> {
        let document = reader::document(&source)?;
        let mut contract = Contract {
            source,
            capabilities: Map::default(),
            schemas: Map::default(),
            header_sets: Object::default(),
            ignore_headers: Vec::new(),
            ignore_frames: Vec::new(),
            fixtures: Vec::new(),
        };
        let defaults = top_level(&document, folder, &mut contract);
        let defaults = defaults.map_err(|problem| problem.located(&contract.source, 0))?;
        let root = Layers::at(&contract.source, 0);
        let places = ["start", "groups", "step_sets"].map(|key| root.child(&[key]));
        let loader = Loader { contract: &contract, defaults, places };
        let fixtures = loader.fixtures(&document)?;
        Ok(Contract { fixtures, ..contract })
    }

    /// Refuses a fixture with a request whose answer nothing checks.
    pub fn require_judgeable(&self, fixture: &Fixture) -> Result<(), LoadError> {
        let Some(offset) = fixture.unjudged else { return Ok(()) };
        let message = format!("this request of `{}` has no `response`, so it cannot be judged", fixture.name);
        Err(self.source.error_at(offset, message).with_help("write one, or compare targets with `--diff`"))
    }
}

fn top_level<'a>(document: &'a Json, folder: &Path, contract: &mut Contract) -> Read<Defaults<'a>> {
    if document.get("operations").is_some() {
        return Err(Problem::at_key("operations", "this is a file for `parity run`, and no conform file")
            .help("a conform file is an object with `version` and a list of `fixtures`"));
    }
    let fields = Fields::of(document, &FILE, 1)?;
    fields.required("version", |version| match version.as_u64() {
        Some(1) => Ok(()),
        _ => Err(Problem::new(format!("unknown version {version}")).help("conform files have version 1")),
    })?;
    fields.required("fixtures", |fixtures| not_empty("fixtures", fixtures))?;
    let object = |key| fields.optional(key, reader::object).map(|own| own.cloned().unwrap_or_default());
    let config = Json::Object(object("config")?);
    contract.header_sets = object("header_sets")?;
    contract.capabilities =
        fields.optional("capabilities", |table| reader::table(table, reader::name))?.unwrap_or_default();
    let schemas = |table| reader::table(table, |schema| Schema::read(schema, folder));
    contract.schemas = fields.optional("schemas", schemas)?.unwrap_or_default();
    let lower_case = |list| reader::list(list, |name| Ok(reader::name(name)?.to_ascii_lowercase()));
    contract.ignore_headers = fields.optional("ignore_headers", lower_case)?.unwrap_or_default();
    let values = Values::new(Some(""), &contract.header_sets, &config);
    let filters = |list| reader::list(list, |filter| Filter::read(filter, &values));
    contract.ignore_frames = fields.optional("ignore_frames", filters)?.unwrap_or_default();
    let groups = |table| reader::table(table, |start| reader::object(start).map(|_| start));
    let step_sets = |table| reader::table(table, |steps| not_empty("steps", steps));
    Ok(Defaults {
        config,
        start: Json::Object(object("start")?),
        groups: fields.optional("groups", groups)?.unwrap_or_default(),
        step_sets: fields.optional("step_sets", step_sets)?.unwrap_or_default(),
        schema: fields.optional("schema", |name| declared_schema(name, contract))?.flatten(),
        timeout_ms: fields.optional("timeout_ms", time_limit)?.unwrap_or(DEFAULT_TIMEOUT_MS),
    })
}

fn not_empty<'a>(what: &str, list: &'a Json) -> Read<Vec<&'a Json>> {
    match reader::list(list, Ok)? {
        none if none.is_empty() => Err(Problem::new(format!("there are no {what}, so nothing is checked"))),
        items => Ok(items),
    }
}

fn declared_schema(value: &Json, contract: &Contract) -> Read<Option<String>> {
    let name = schema_name(value)?;
    name.iter().try_for_each(|name| require_key("schema", name, &contract.schemas))?;
    Ok(name)
}

impl Loader<'_> {
    fn fixtures(&self, document: &Json) -> Result<Vec<Fixture>, LoadError> {
        let source = &self.contract.source;
        let places = outline::children(&source.text, Layers::at(source, 0).child(&["fixtures"]).offset());
        let mut all = Vec::new();
        for (value, place) in
            document.get("fixtures").and_then(Json::as_array).into_iter().flatten().zip(places)
        {
            let own = Layers::at(source, place.start);
            let (Some(entries), Some(table)) = (value.as_object(), value.get("cases")) else {
                all.push(self.fixture(value, &own)?);
                continue;
            };
            Fields::of(value, &FIXTURE, 1).map_err(|problem| own.locate(problem))?;
            for mut row in cases::rows(entries, table).map_err(|problem| own.locate(problem))? {
                // The core gives each row the name of a handler, which only halves have.
                if let Json::Object(laid) = &mut row.operation {
                    laid.shift_remove("handler");
                }
                all.push(self.fixture(&row.operation, &own.child(&["cases", &row.step]).over(&own))?);
            }
        }
        let mut lines = HashMap::new();
        for fixture in &all {
            if let Some(first) = lines.insert(&fixture.name, source.line(fixture.offset)) {
                let error =
                    source.error_at(fixture.offset, format!("two fixtures are named `{}`", fixture.name));
                return Err(error.with_help(format!("the first is on line {first}")));
            }
        }
        self.require_used(&all)?;
        Ok(all)
    }

    /// What no fixture uses has not been checked, and was surely meant to run.
    fn require_used(&self, all: &[Fixture]) -> Result<(), LoadError> {
        let [_, groups, step_sets] = &self.places;
        let unused = |name: &String| Problem::at_key(name, format!("no fixture uses `{name}`"));
        let used: HashSet<&String> = all.iter().flat_map(|fixture| &fixture.group).collect();
        if let Some(name) = self.defaults.groups.keys().find(|name| !used.contains(name)) {
            return Err(groups.locate(unused(name)));
        }
        let played: HashSet<usize> =
            all.iter().flat_map(|each| &each.steps).map(|step| step.offset).collect();
        let is_unused = |name: &&String| !played.contains(&step_sets.child(&[name, "0"]).offset());
        self.defaults
            .step_sets
            .keys()
            .find(is_unused)
            .map_or(Ok(()), |name| Err(step_sets.locate(unused(name))))
    }

    fn fixture(&self, value: &Json, place: &Layers) -> Result<Fixture, LoadError> {
        let mut fixture = self.heading(value, place.offset()).map_err(|problem| place.locate(problem))?;
        let values = |config| {
            let mut values = Values::new(None, &self.contract.header_sets, config);
            values.assume(SCRATCH);
            values
        };
        let start_place = match &fixture.group {
            Some(group) => self.places[1].child(&[group]),
            None => place.child(&["start"]),
        };
        let start = Start::read(&fixture.start, &values(&fixture.config));
        let start = start.map_err(|problem| start_place.over(&self.places[0]).locate(problem))?;
        let mut script = Script::new(self.contract, values(&fixture.config), &start, fixture.group.is_some());
        for mut written in self.steps(value, &place.child(&["steps"]))? {
            let located = |problem: Problem| problem.located(&self.contract.source, written.offset);
            let (step, channel) = script.next(&written.json).map_err(located)?;
            if matches!(step.action, Action::Request { response: None, held: false, .. }) {
                fixture.unjudged.get_or_insert(written.offset);
            }
            written.channel = channel;
            fixture.steps.push(written);
        }
        script.finish().map_err(|problem| place.locate(problem))?;
        fixture.needs_process = script.needs_process;
        fixture.named_targets.append(&mut script.named_targets);
        Ok(fixture)
    }

    /// A fixture without its steps.
    fn heading(&self, value: &Json, offset: usize) -> Read<Fixture> {
        let (defaults, fields) = (&self.defaults, Fields::of(value, &FIXTURE, 1)?);
        let name = fields.required("name", reader::name)?;
        fields.required("steps", |steps| not_empty("steps", steps))?;
        fields.one_of(&["group", "start"]).map_err(|problem| problem.help("a group has one start"))?;
        let group = fields.optional("group", |name| declared("group", name, &defaults.groups))?;
        let (mut config, mut start) = (defaults.config.clone(), defaults.start.clone());
        fields.optional("config", |own| reader::object(own).map(|_| overlay(&mut config, own)))?;
        if let Some(own) = group.as_ref().map(|name| defaults.groups[name]).or(value.get("start")) {
            lay_start(&mut start, own);
        }
        if let Some(group) = &group {
            self.require_one_start(group, &start, &config)?;
        }
        let capability = |name| declared("capability", name, &self.contract.capabilities);
        let known = fields.optional("known", |table| known(table, &KNOWN_ROOTS))?.unwrap_or_default();
        let schema = fields.optional("schema", |name| declared_schema(name, self.contract))?;
        Ok(Fixture {
            name,
            group,
            config,
            start,
            steps: Vec::new(),
            named_targets: known.keys().cloned().collect(),
            known,
            requires: fields
                .optional("requires", |names| reader::list(names, capability))?
                .unwrap_or_default(),
            schema: schema.unwrap_or_else(|| defaults.schema.clone()),
            timeout_ms: fields.optional("timeout_ms", time_limit)?.unwrap_or(defaults.timeout_ms),
            needs_process: true,
            unjudged: None,
            offset,
        })
    }

    /// A shared process is started once, so no fixture's own `config` may reach into its start.
    fn require_one_start(&self, group: &str, start: &Json, config: &Json) -> Read<()> {
        let text = start.to_string();
        let is_own = |key: &&String| config.get(key) != self.defaults.config.get(key);
        let is_used = |key: &&String| {
            text.contains(&format!("{{{key}}}"))
                || text.contains(&format!("\"$$ref\":{}", Json::from(&***key)))
        };
        let Some(key) = config.as_object().and_then(|all| all.keys().filter(is_own).find(is_used)) else {
            return Ok(());
        };
        let why = format!("the group `{group}` is started with `{key}`, so one fixture cannot change it");
        Err(Problem::at_key(key, why).within("config"))
    }

    /// The steps in order, with each name of a set replaced by the set's steps.
    fn steps(&self, fixture: &Json, place: &Layers) -> Result<Vec<Written>, LoadError> {
        let source = &self.contract.source;
        let written =
            |json: &Json, path, offset| Written { json: json.clone(), path, channel: String::new(), offset };
        let listed = fixture.get("steps").and_then(Json::as_array).unwrap_or_default();
        let mut all = Vec::new();
        for (step, child) in listed.iter().zip(outline::children(&source.text, place.offset())) {
            let path = format!("/steps/{}", child.key);
            if step.as_str().is_none() {
                all.push(written(step, path, child.start));
                continue;
            }
            let name = declared("step set", step, &self.defaults.step_sets);
            let name = name.map_err(|problem| problem.located(source, child.start))?;
            let members = outline::children(&source.text, self.places[2].child(&[&name]).offset());
            let members = self.defaults.step_sets[&name].iter().zip(members);
            all.extend(
                members.map(|(step, member)| written(step, format!("{path}/{}", member.key), member.start)),
            );
        }
        Ok(all)
    }
}

/// `env` and `files` merge by name. Any other key replaces the one underneath, or with `$$absent` removes it.
fn lay_start(under: &mut Json, own: &Json) {
    if let (Json::Object(under), Json::Object(own)) = (&mut *under, own) {
        for key in own.keys().filter(|key| !matches!(key.as_str(), "env" | "files")) {
            under.insert(key.clone(), Json::Null);
        }
    }
    overlay(under, own);
}

fn declared<V>(what: &str, name: &Json, table: &Map<V>) -> Read<String> {
    let name = reader::name(name)?;
    require_key(what, &name, table).map(|()| name)
}
