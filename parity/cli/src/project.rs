//! What a command works on: the fixtures, the operations picked from them, and the halves.

use crate::Unusable;
use crate::config::{self, CommandLine, Config};
use sdk_parity_core::fixture::{Fixtures, Operation, discover};
use sdk_parity_core::json::Json;
use sdk_parity_core::limits::WAIT_MS;
use sdk_parity_core::text::{closest, glob, suggest};
use sdk_parity_runner::{HalfSpec, Launch, Pool, made_up_config};
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

#[derive(Clone, Default, clap::Args)]
pub struct Selection {
    /// Fixtures files (JSON or YAML), folders or globs [default: what parity.toml names]
    pub fixtures: Vec<PathBuf>,
    /// A half: a FILE (or FILE:EXPORT), a NAME from parity.toml, NAME=FILE or NAME=COMMAND. Repeatable
    #[arg(long = "half", value_name = "HALF")]
    pub halves: Vec<String>,
    /// Also take the halves that parity.toml marks `default = false`
    #[arg(long, conflicts_with = "halves")]
    pub all_halves: bool,
    /// Only these operations: a name, a pattern with `*`, or else part of a name. Repeatable
    #[arg(long, value_name = "PATTERN")]
    pub only: Vec<String>,
    /// The configuration [default: the nearest parity.toml]
    #[arg(long, value_name = "FILE")]
    pub config: Option<PathBuf>,
    /// The time limit of every operation, in place of the fixtures' own
    #[arg(long, value_name = "MS", env = "PARITY_TIMEOUT_MS", value_parser = clap::value_parser!(u64).range(1..=WAIT_MS))]
    pub timeout_ms: Option<u64>,
}

impl Selection {
    pub fn files(&self) -> Vec<PathBuf> {
        crate::reports::inputs(&self.fixtures, self.config.as_deref(), &self.halves)
    }
}

pub struct Project {
    pub fixtures: Fixtures,
    /// Indices of the operations to work on, in the suite's order.
    pub selected: Vec<usize>,
    pub only: Vec<String>,
    /// May be empty; [`Project::launch`] refuses that.
    pub halves: Vec<HalfSpec>,
    /// The configured halves that were not picked.
    pub left_out: Vec<String>,
    /// Whether `--half NAME` picked only some of the configured halves.
    pub is_narrowed: bool,
    /// The arguments that name these fixtures again.
    located_by: Vec<String>,
}

impl Project {
    pub fn open(selection: &Selection) -> Result<Project, Unusable> {
        Project::open_with(selection, false)
    }

    /// For a command that only builds clients. With no fixtures file, their `config` is made up.
    pub fn open_for_clients(selection: &Selection) -> Result<Project, Unusable> {
        Project::open_with(selection, true)
    }

    fn open_with(selection: &Selection, may_make_up: bool) -> Result<Project, Unusable> {
        let given: Vec<Option<HalfSpec>> =
            selection.halves.iter().map(|half| given_half(half)).collect::<Result<_, _>>()?;
        let halves_from_config = given.is_empty() || given.iter().any(Option::is_none);
        let needs_config = halves_from_config || selection.fixtures.is_empty();
        let config_path = selection.config.clone().or_else(|| needs_config.then(Config::find).flatten());
        let config = config_path.as_deref().map(Config::read).transpose()?;
        let halves = choose_halves(selection, given, config.as_ref())?;
        let mut fixtures = match fixtures_paths(selection, config.as_ref()) {
            paths
                if may_make_up
                    && selection.fixtures.is_empty()
                    && !paths.as_ref().is_ok_and(|own| own[0].exists() || discover::is_many(&own[0])) =>
            {
                Fixtures::with_config(&made_up_config(&halves))
            }
            paths => Fixtures::read_all(&paths?)?,
        };
        if !fixtures.left_out.is_empty() {
            let names = sdk_parity_core::text::shorten(&fixtures.left_out.join(", "), 600).to_string();
            crate::output::note(&format!(
                "not read as fixtures: {}",
                sdk_parity_core::text::printable(&names)
            ));
        }
        if let Some(limit) = selection.timeout_ms {
            fixtures.set_time_limit(limit);
        }

        let config = config.filter(|_| halves_from_config);
        if let Some(config) = config.as_ref().filter(|config| !config.halves.is_empty()) {
            check_half_names(&fixtures, config, &halves)?;
        }
        let is_run = |spec: &HalfSpec| halves.iter().any(|half| half.name == spec.name);
        let configured = config.iter().flat_map(|config| &config.halves).map(|half| &half.spec);
        let left_out: Vec<String> =
            configured.filter(|spec| !is_run(spec)).map(HalfSpec::default_name).collect();
        let is_narrowed = !selection.halves.is_empty() && !left_out.is_empty();
        let located_by = located_by(&selection.fixtures, selection.config.as_deref());
        let names: Vec<&str> = fixtures.operations.iter().map(|operation| operation.name.as_str()).collect();
        let selected = select(&names, &fixtures.name, &selection.only)?;
        Ok(Project {
            fixtures,
            selected,
            only: selection.only.clone(),
            halves,
            left_out,
            is_narrowed,
            located_by,
        })
    }

    pub fn operations(&self) -> impl Iterator<Item = (usize, &Operation)> {
        self.selected.iter().map(|index| (*index, &self.fixtures.operations[*index]))
    }

    pub fn launch(&self) -> Result<Pool, Unusable> {
        if self.halves.is_empty() {
            let help =
                format!("name one with `--half FILE`, or under `[halves.NAME]` in {}", config::FILE_NAME);
            return Err(Unusable::new("there is no half to run").help(Some(help)));
        }
        if !self.is_narrowed && !self.left_out.is_empty() {
            let names = sdk_parity_core::text::printable(&self.left_out.join(", ")).into_owned();
            crate::output::note(&format!("not run: {names} (`default = false`; `--all-halves` runs it)"));
        }
        Ok(Pool::start(&self.halves, self.fixtures.settle_ms, crate::output::staged_progress()))
    }

    /// For a command that compares: one half alone would agree with itself.
    pub fn launch_two_or_more(&self) -> Result<Pool, Unusable> {
        if self.halves.len() == 1 {
            let help = "name another with `--half`; it may be another version of the same SDK";
            return Err(
                Unusable::new("there is only one half, and so nothing to compare it with").help(Some(help))
            );
        }
        self.launch()
    }

    /// The command line that works on one operation again, in these halves.
    pub fn rerun(&self, command: &str, halves: &[&HalfSpec], operation: &str) -> String {
        let halves = halves.iter().flat_map(|half| ["--half", &half.argument]);
        let arguments = self.located_by.iter().map(String::as_str).chain(halves);
        sdk_parity_core::explain::rerun(command, arguments, operation)
    }
}

/// The arguments that name fixtures and a configuration again.
pub fn located_by(files: &[PathBuf], config: Option<&Path>) -> Vec<String> {
    let config = config.into_iter().flat_map(|path| [Path::new("--config"), path]);
    files.iter().map(PathBuf::as_path).chain(config).map(|word| word.to_string_lossy().into_owned()).collect()
}

fn fixtures_paths(selection: &Selection, config: Option<&Config>) -> Result<Vec<PathBuf>, Unusable> {
    if !selection.fixtures.is_empty() {
        return Ok(selection.fixtures.clone());
    }
    let beside = || Some(PathBuf::from("fixtures.json")).filter(|path| path.exists());
    let path = config.map(|config| config.fixtures.clone()).or_else(beside);
    path.map(|path| vec![path]).ok_or_else(|| {
        Unusable::new(format!(
            "there is no {} in this folder or above it, and no fixtures file was named",
            config::FILE_NAME
        ))
        .help(Some("`parity init` writes a small project to start from"))
    })
}

/// The half that an argument spells out; none if it can only be a name in the configuration.
fn given_half(argument: &str) -> Result<Option<HalfSpec>, Unusable> {
    let unusable = |why: &str| Unusable::new(format!("--half {argument}: {why}"));
    let here = Path::new("");
    let is_name = |name: &str| !name.is_empty() && !name.contains(['/', '\\']);
    let (name, launch) = match (Launch::file(here, argument), argument.split_once('=')) {
        (Ok(launch), _) => (None, launch),
        (_, Some((name, rest))) if is_name(name) => {
            let words = CommandLine::Line(rest.to_owned()).words();
            let launch = match Launch::file(here, rest) {
                Err(why) if Launch::is_half_file(rest) && !rest.contains(' ') => return Err(unusable(&why)),
                file => file.or_else(|_| words.map(Launch::Command)).map_err(unusable)?,
            };
            (Some(name.to_owned()), launch)
        }
        (Err(why), _) if Launch::is_half_file(argument) || !is_name(argument) => return Err(unusable(&why)),
        _ => return Ok(None),
    };
    Ok(Some(HalfSpec { name, ..HalfSpec::new(argument, launch) }))
}

fn choose_halves(
    selection: &Selection,
    given: Vec<Option<HalfSpec>>,
    config: Option<&Config>,
) -> Result<Vec<HalfSpec>, Unusable> {
    let configured = || config.into_iter().flat_map(|config| &config.halves);
    if given.is_empty() {
        return Ok(configured()
            .filter(|half| half.is_default || selection.all_halves)
            .map(|half| half.spec.clone())
            .collect());
    }
    let by_name = |name: &String| {
        configured().find(|half| half.spec.argument == *name).map(|half| half.spec.clone()).ok_or_else(|| {
            let what = format!(
                "--half {name}: this is not a half's file, nor the name of a half in {}",
                config::FILE_NAME
            );
            Unusable::new(what).help(suggest(name, configured().map(|half| half.spec.argument.as_str())))
        })
    };
    given
        .into_iter()
        .zip(&selection.halves)
        .map(|(spec, argument)| spec.map_or_else(|| by_name(argument), Ok))
        .collect()
}

/// A misspelt half in `known` or `$$by_half` would otherwise never be looked at.
fn check_half_names(fixtures: &Fixtures, config: &Config, chosen: &[HalfSpec]) -> Result<(), Unusable> {
    let specs = config.halves.iter().map(|half| &half.spec).chain(chosen);
    let names: BTreeSet<&str> = specs.filter_map(|spec| spec.name.as_deref()).collect();
    for operation in &fixtures.operations {
        let operation = &*operation.briefly();
        if let Some(unknown) =
            operation.named_halves().into_iter().find(|pattern| !names.iter().any(|name| glob(pattern, name)))
        {
            let place = sdk_parity_core::json::pointer::join("/known", unknown);
            let place = if operation.known.contains_key(unknown) { place.as_str() } else { "/name" };
            let message = format!(
                "`{}` names the half `{unknown}`, which {} does not have",
                operation.name,
                config.path.display()
            );
            return Err(fixtures
                .error_in(operation, place, message)
                .with_optional_help(suggest(unknown, names))
                .into());
        }
    }
    Ok(())
}

/// The indices of the names that `--only` picks.
pub fn select(names: &[&str], file: &str, patterns: &[String]) -> Result<Vec<usize>, Unusable> {
    let names = || names.iter().copied();
    let mut selected = BTreeSet::new();
    for pattern in patterns {
        // From strict to loose, so that a whole name never brings in others that hold it.
        let quoted = Json::parse(pattern).unwrap_or_default();
        let readings: [&dyn Fn(&str) -> bool; 4] = [
            &|name| quoted.as_str() == Some(name),
            &|name| name == pattern,
            &|name| glob(pattern, name) || name.strip_prefix(pattern).is_some_and(|row| row.starts_with('/')),
            &|name| !pattern.is_empty() && name.contains(pattern),
        ];
        let fitting = |fits: &&dyn Fn(&str) -> bool| {
            names().enumerate().filter(|(_, name)| fits(name)).map(|(index, _)| index).collect::<Vec<_>>()
        };
        selected.extend(readings.iter().map(fitting).find(|found| !found.is_empty()).ok_or_else(|| {
            Unusable::new(format!("--only {pattern}: no operation in {file} matches"))
                .help(closest(pattern, names()).map(|near| format!("did you mean `{near}`?")))
        })?);
    }
    Ok(if patterns.is_empty() { (0..names().len()).collect() } else { selected.into_iter().collect() })
}
