//! The pattern for one place, from what every run of every half had there.

use indexmap::IndexSet;
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::json::{Json, Map, Object, pointer};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::mask::{is_credential_key, is_credential_name};
use sdk_parity_core::pattern::Pattern;
use std::collections::HashMap;

/// A shorter credential is looked for only where a credential is expected: it could be any word.
const SHORTEST_SEARCHED: usize = 6;
/// Shorter values could be equal by chance.
const SHORTEST_CAPTURED: usize = 8;
/// From the narrowest. A value that changes is held to the first that all its samples fit.
const FORMS: [&str; 4] = [
    "[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
    r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)?",
    r"\d{9,}(\.\d+)?",
    ".+-[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}",
];

/// A half's name, and what one of its runs had at a place.
pub type Sample<'a> = (&'a str, Option<&'a Json>);

/// The path at which halves that are each steady differ.
pub struct Disagreement(pub String);

pub struct Generaliser<'a> {
    /// Keys of `config` with their values, the longest value first.
    credentials: Vec<(&'a str, &'a str)>,
    /// How often each changing value was met in the first pass, by its samples.
    uses: HashMap<String, usize>,
    /// In the second pass, the names under which those met twice are captured.
    captured: Option<Map<String>>,
}

fn matcher(name: &str, argument: impl Into<Json>) -> Json {
    Json::object([(name, argument.into())])
}

impl<'a> Generaliser<'a> {
    pub fn new(config: &'a Json) -> Generaliser<'a> {
        let entries = config.as_object().into_iter().flatten().filter(|(key, _)| is_credential_key(key));
        let mut credentials: Vec<_> =
            entries.filter_map(|(key, value)| Some((key.as_str(), value.as_str()?))).collect();
        credentials.retain(|(_, secret)| !secret.is_empty());
        credentials.sort_by_key(|(_, secret)| std::cmp::Reverse(secret.len()));
        Generaliser { credentials, uses: HashMap::new(), captured: None }
    }

    /// From now on, a changing value that has been met twice is captured, and then referred to.
    pub fn start_capturing(&mut self) {
        self.captured = Some(Map::default());
    }

    /// Whatever in `old` is a matcher that still holds is kept.
    pub fn pattern(
        &mut self,
        at: &str,
        samples: &[Sample],
        old: Option<&Pattern>,
    ) -> Result<Json, Disagreement> {
        let holds = |old: &Pattern| {
            samples
                .iter()
                .all(|(half, value)| Comparison::binding(half, &mut Map::default()).accepts(old, *value))
        };
        if let Some(old) = old.filter(|old| {
            !matches!(old, Pattern::Scalar(_) | Pattern::Array(_) | Pattern::Object(_)) && holds(old)
        }) {
            return Ok(old.to_json());
        }
        let values: Vec<&Json> = samples.iter().filter_map(|(_, value)| *value).collect();
        let all = |test: &dyn Fn(&Json) -> bool| {
            values.len() == samples.len() && values.iter().all(|own| test(own))
        };
        let inner = |step: &str| -> Vec<Sample> {
            samples
                .iter()
                .map(|(half, own)| (*half, own.and_then(|own| own.at(&pointer::join("", step)))))
                .collect()
        };
        match values.first() {
            Some(Json::Object(_))
                if all(&|own| {
                    own.as_object().is_some_and(|own| !own.keys().any(|key| key.starts_with("$$")))
                }) =>
            {
                let keys: IndexSet<&String> =
                    values.iter().filter_map(|own| own.as_object()).flat_map(Object::keys).collect();
                let member = |key: &String| {
                    let old = old.and_then(|old| old.fields()?.get(key));
                    Ok((key.clone(), self.pattern(&pointer::join(at, key), &inner(key), old)?))
                };
                keys.into_iter().map(member).collect::<Result<_, _>>().map(Json::Object)
            }
            Some(Json::Array(first))
                if all(&|own| own.as_array().is_some_and(|own| own.len() == first.len())) =>
            {
                let element = |index: usize| {
                    let old = if let Some(Pattern::Array(old)) = old { old.get(index) } else { None };
                    self.pattern(&format!("{at}/{index}"), &inner(&index.to_string()), old)
                };
                (0..first.len()).map(element).collect()
            }
            Some(first) if all(&|own| own == *first) => Ok(self.literal(at, first)),
            _ if !samples.windows(2).any(|pair| pair[0].0 == pair[1].0 && pair[0].1 != pair[1].1) => {
                Err(Disagreement(at.to_owned()))
            }
            _ if values.len() < samples.len() => Ok(matcher("$$optional", form_of(&values))),
            _ => Ok(self.capture(at, &values).unwrap_or_else(|| form_of(&values))),
        }
    }

    fn capture(&mut self, at: &str, values: &[&Json]) -> Option<Json> {
        // Two readings of a clock are equal in most runs, but not in all.
        let is_drawn =
            |text: &str| text.len() >= SHORTEST_CAPTURED && !FORMS[1..3].iter().any(|form| fits(form, text));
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

    /// A credential is never written out: it is a reference to `config`, or else a matcher.
    fn literal(&self, at: &str, value: &Json) -> Json {
        let Json::String(text) = value else { return Pattern::literal(value).to_json() };
        let is_in_head = matches!(at.split('/').nth(3), Some("headers" | "query"));
        let name = name_at(at);
        let stands_here =
            |secret: &str| is_in_head && is_credential_key(&name) && text.rsplit(' ').next() == Some(secret);
        let escaped = |text: &str| text.replace('{', "{{").replace('}', "}}");
        if let Some((key, secret)) = self.credentials.iter().find(|(_, secret)| stands_here(secret)) {
            return matcher(
                "$$template",
                format!("{}{{{key}}}", escaped(&text[..text.len() - secret.len()])),
            );
        }
        let long = || self.credentials.iter().filter(|(_, secret)| secret.len() >= SHORTEST_SEARCHED);
        if long().any(|(_, secret)| text.contains(secret)) {
            let refer = |text: String, (key, secret): &(&str, &str)| {
                text.replace(&escaped(secret), &format!("{{{key}}}"))
            };
            return matcher("$$template", long().fold(escaped(text), refer));
        }
        let is_encoded =
            long().any(|(_, secret)| text.contains(to_base64(secret.as_bytes()).trim_end_matches('=')));
        if !text.is_empty() && (is_encoded || (is_in_head && is_credential_name(&name))) {
            let scheme = text
                .split_once(' ')
                .map(|(word, _)| word)
                .filter(|word| word.chars().all(char::is_alphabetic));
            return matcher("$$regex", scheme.map_or(".+".to_owned(), |scheme| format!("{scheme} .+")));
        }
        value.clone()
    }
}

fn name_at(at: &str) -> String {
    pointer::steps(at)
        .into_iter()
        .rfind(|step| step.parse::<usize>().is_err() && !step.trim().is_empty())
        .unwrap_or_default()
}

fn fits(form: &str, text: &str) -> bool {
    regex::Regex::new(&format!("^(?:{form})$")).is_ok_and(|regex| regex.is_match(text))
}

fn form_of(values: &[&Json]) -> Json {
    let fit_all = |form: &&str| values.iter().all(|own| own.as_str().is_some_and(|text| fits(form, text)));
    if let Some(form) = FORMS.into_iter().find(fit_all) {
        return matcher("$$regex", form);
    }
    let kinds: IndexSet<&str> = values.iter().filter_map(|own| own.kind().rsplit(' ').next()).collect();
    if kinds.len() == 1 { matcher("$$type", kinds[0]) } else { matcher("$$any", true) }
}
