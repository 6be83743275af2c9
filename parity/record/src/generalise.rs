//! The tightest pattern for one place, from what every run of every half had there.

use crate::credentials::{Credentials, REMOVED, VARYING};
use crate::forms;
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::compare::outline::Outline;
use sdk_parity_core::compare::variation::{are_bytes, is_opaque, outline};
use sdk_parity_core::json::{Json, Map, Object, pointer};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::mask::{is_credential_key, is_credential_name};
use sdk_parity_core::pattern::Pattern;
use std::collections::HashMap;

/// Shorter values could be equal by chance.
const SHORTEST_UNIQUE: usize = 8;

/// A half's name, and what one of its runs had at a place.
pub type Sample<'a> = (&'a str, Option<&'a Json>);

/// Why nothing can be written.
pub struct Obstacle(pub String);

#[derive(Clone, Copy)]
struct Place<'a> {
    path: &'a str,
    /// The nearest name above that marks a credential.
    credential: Option<&'a str>,
}

pub struct Generaliser<'a> {
    credentials: Credentials<'a>,
    /// How often each changing value was met in the first pass, by its samples.
    uses: HashMap<String, usize>,
    /// In the second pass, the names under which those met twice are captured.
    captured: Option<Map<String>>,
}

pub fn matcher(name: &str, argument: impl Into<Json>) -> Json {
    Json::object([(name, argument.into())])
}

impl<'a> Generaliser<'a> {
    pub fn new(config: &'a Json, written: &Json) -> Generaliser<'a> {
        Generaliser { credentials: Credentials::new(config, written), uses: HashMap::new(), captured: None }
    }

    /// From now on, a changing value that has been met twice is captured and then referred to, and a
    /// credential that has been met is known in any place.
    pub fn start_second_pass(&mut self) {
        self.captured = Some(Map::default());
        self.credentials.search_everywhere();
    }

    /// Whatever in `old` is a matcher that still holds is kept.
    pub fn pattern(&mut self, at: &str, samples: &[Sample], old: Option<&Pattern>) -> Result<Json, Obstacle> {
        self.value(Place { path: at, credential: None }, samples, old)
    }

    fn value(&mut self, place: Place, samples: &[Sample], old: Option<&Pattern>) -> Result<Json, Obstacle> {
        let holds = |old: &Pattern| {
            samples
                .iter()
                .all(|(half, value)| Comparison::binding(half, &mut Map::default()).accepts(old, *value))
        };
        let is_matcher =
            |old: &Pattern| !matches!(old, Pattern::Scalar(_) | Pattern::Array(_) | Pattern::Object(_));
        if let Some(old) = old.filter(|old| is_matcher(old) && holds(old)) {
            return Ok(old.to_json());
        }
        let at = place.path;
        let values: Vec<&Json> = samples.iter().filter_map(|(_, value)| *value).collect();
        let all = |test: &dyn Fn(&Json) -> bool| {
            values.len() == samples.len() && values.iter().all(|own| test(own))
        };
        let varies = samples.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1);
        match values.first() {
            Some(Json::Object(_)) if all(&|own| own.as_object().is_some()) => {
                self.object(place, samples, old)
            }
            Some(Json::Array(first))
                if all(&|own| own.as_array().is_some_and(|own| own.len() == first.len())) =>
            {
                let element = |index: usize| {
                    let old = if let Some(Pattern::Array(old)) = old { old.get(index) } else { None };
                    let path = &format!("{at}/{index}");
                    self.value(Place { path, ..place }, &inside(samples, &index.to_string()), old)
                };
                (0..first.len()).map(element).collect()
            }
            Some(Json::String(text)) if all(&|own| own == values[0]) => Ok(self.literal(place, text)),
            Some(first) if all(&|own| own == *first) => Ok((*first).clone()),
            _ if !varies => Err(Obstacle(format!("the halves disagree at {at}"))),
            _ if values.len() < samples.len() => {
                let present: Vec<Sample> = samples.iter().copied().filter(|(_, own)| own.is_some()).collect();
                Ok(matcher("$$optional", self.value(place, &present, None)?))
            }
            Some(Json::String(_)) if all(&|own| own.as_str().is_some()) && !are_bytes(at, &values) => {
                self.varying_text(place, samples, &values)
            }
            Some(Json::Number(_)) if all(&|own| matches!(own, Json::Number(_))) => {
                Ok(matcher("$$type", "number"))
            }
            Some(Json::Bool(_)) if all(&|own| matches!(own, Json::Bool(_))) => {
                Ok(matcher("$$type", "boolean"))
            }
            _ => Err(unsteady(at)),
        }
    }

    fn object(&mut self, place: Place, samples: &[Sample], old: Option<&Pattern>) -> Result<Json, Obstacle> {
        let objects = || samples.iter().filter_map(|(_, own)| (*own)?.as_object());
        let field_name =
            objects().find_map(|own| own.get("name")?.as_str()).filter(|own| is_credential_name(own));
        let mut members = Object::default();
        for key in objects().flat_map(Object::keys).collect::<IndexSet<_>>() {
            if self.credentials.remove(key, None).contains(REMOVED) {
                return Err(Obstacle(format!("a key in {} holds a credential", place.path)));
            }
            let is_id = key.len() >= SHORTEST_UNIQUE && key.chars().filter(char::is_ascii_digit).count() > 2;
            if is_id && !objects().all(|own| own.contains_key(key)) {
                return Err(unsteady(place.path));
            }
            // A multipart field has its name beside its content.
            let is_content = matches!(key.as_str(), "text" | "json" | "base64" | "value");
            let credential = Some(key.as_str()).filter(|key| is_credential_name(key));
            let credential = credential.or(field_name.filter(|_| is_content)).or(place.credential);
            let inner = Place { path: &pointer::join(place.path, key), credential };
            let old = old.and_then(|old| old.fields()?.get(key));
            members.insert(key.clone(), self.value(inner, &inside(samples, key), old)?);
        }
        let members = Json::Object(members);
        match objects().any(|own| own.keys().any(|key| key.starts_with("$$"))) {
            false => Ok(members),
            true => self.as_literal(place, samples),
        }
    }

    /// An object with keys that start with `$$` can hold no matcher.
    fn as_literal(&mut self, place: Place, samples: &[Sample]) -> Result<Json, Obstacle> {
        let value = samples[0].1.filter(|_| samples.iter().all(|(_, own)| *own == samples[0].1));
        let value = value.ok_or_else(|| unsteady(place.path))?;
        match self.credentials.remove(&value.to_string(), place.credential).contains(REMOVED) {
            true => {
                Err(Obstacle(format!("{} holds a credential, beside keys that start with `$$`", place.path)))
            }
            false => Ok(matcher("$$literal", value.clone())),
        }
    }

    /// A credential is a reference to `config`, the text that the fixtures gave, or else a gap in a regex.
    fn literal(&mut self, place: Place, text: &str) -> Json {
        let kept = self.credentials.remove(text, place.credential);
        if kept != text {
            return matcher("$$regex", forms::escape(&kept, false).replace(REMOVED, gap(text)));
        }
        let is_in_head = matches!(place.path.split('/').nth(3), Some("headers" | "query"));
        let template = self.credentials.template(text, is_in_head && is_credential_key(&name_at(place.path)));
        template.map_or_else(|| text.into(), |template| matcher("$$template", template))
    }

    /// A regex that keeps the stable text, with one alternative for each form that a half has.
    fn varying_text(&mut self, place: Place, samples: &[Sample], values: &[&Json]) -> Result<Json, Obstacle> {
        let mut by_half = IndexMap::<&str, Vec<&Json>>::new();
        samples.iter().for_each(|(half, own)| by_half.entry(half).or_default().extend(*own));
        let outlines: Vec<Outline> = by_half.values().filter_map(|own| outline(own)).collect();
        // A capture accepts any value, so it would lose stable text.
        let is_bare = |own: &Outline| own.is_id() && (own.0.len() == 1 || is_opaque(place.path));
        if outlines.iter().all(is_bare)
            && let Some(capture) = self.capture(place.path, values)
        {
            return Ok(capture);
        }
        let mut sources = IndexSet::new();
        for outline in &outlines {
            let kept = self.credentials.remove(&outline.text(|_| VARYING.into()), place.credential);
            let source = forms::escape(&kept, true).replace(REMOVED, gap(&outline.text(|_| String::new())));
            let forms: Vec<String> =
                outline.spans().map(forms::of).collect::<Option<_>>().ok_or_else(|| unsteady(place.path))?;
            let pieces: Vec<&str> = source.split(VARYING).collect();
            if pieces.len() != forms.len() + 1 {
                return Err(unsteady(place.path));
            }
            sources.insert(
                pieces
                    .iter()
                    .zip(forms.iter().map(String::as_str).chain([""]))
                    .flat_map(|(one, two)| [*one, two])
                    .collect::<String>(),
            );
        }
        Ok(matcher("$$regex", Vec::from_iter(sources).join("|")))
    }

    fn capture(&mut self, at: &str, values: &[&Json]) -> Option<Json> {
        // Two readings of a clock are equal in most runs, but not in all.
        let is_drawn = |text: &str| text.len() >= SHORTEST_UNIQUE && !forms::is_time(text);
        let texts = values.iter().map(|own| own.as_str().filter(|text| is_drawn(text)));
        let key = texts.collect::<Option<Vec<_>>>()?.join("\n");
        let Some(captured) = &mut self.captured else {
            *self.uses.entry(key).or_default() += 1;
            return None;
        };
        if let Some(name) = captured.get(&key) {
            return Some(matcher("$$ref", name.as_str()));
        }
        self.uses.get(&key).filter(|uses| **uses > 1)?;
        let stem = name_at(at);
        let is_taken = captured.values().any(|name| *name == stem);
        let name = if is_taken { format!("{stem}_{}", captured.len() + 1) } else { stem };
        captured.insert(key, name.clone());
        Some(matcher("$$capture", name))
    }
}

fn inside<'a>(samples: &[Sample<'a>], step: &str) -> Vec<Sample<'a>> {
    samples.iter().map(|(half, own)| (*half, own.and_then(|own| own.at(&pointer::join("", step))))).collect()
}

/// The regex for a credential that was taken out of this text.
fn gap(text: &str) -> &'static str {
    if text.contains('\n') { "(?s:.+)" } else { ".+" }
}

fn unsteady(at: &str) -> Obstacle {
    Obstacle(format!(
        "{at} changes from run to run in a way that no strict matcher fits: fix it with `seed` or `clock`, or write the expectation by hand"
    ))
}

fn name_at(at: &str) -> String {
    pointer::steps(at)
        .into_iter()
        .rfind(|step| step.parse::<usize>().is_err() && !step.trim().is_empty())
        .unwrap_or_default()
}
