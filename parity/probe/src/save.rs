//! `probe --save`: findings as operations of the fixtures file.

use super::change::CLOCK;
use super::redirects::OTHER_HOST;
use sdk_parity_core::fixture::written;
use sdk_parity_core::fixture::{Edit, Fixtures, Known, Operation};
use sdk_parity_core::json::Json;
use sdk_parity_core::mask::is_credential_key;
use sdk_parity_core::secret::SHORTEST;
use sdk_parity_core::source::LoadError;
use sdk_parity_core::url::Origin;
use std::collections::HashSet;
use std::sync::Arc;

const LABEL_LENGTH: usize = 40;
/// The keys of a seed that a variation has its own of, or that are about the seed's expectation.
const NOT_COPIED: &[&str] = &[
    "name",
    "handler",
    "call",
    "description",
    "input",
    "response",
    "response_status",
    "transport",
    "exchanges",
    "known",
    "cases",
    "expect",
    "contracts",
    "accept_survivors",
    "accept_findings",
    "steps",
];

pub struct Saved {
    /// Each file that gains operations.
    pub edits: Vec<Edit>,
    pub names: Vec<String>,
    /// Findings whose replies need a capture, which only a wire can make.
    pub unsaved: usize,
}

/// Adds those that the suite does not have yet, each to the file of its seed. They get no expectation:
/// which half is right is the user's to say.
pub fn add(fixtures: &Fixtures, operations: &[(Operation, String)]) -> Result<Saved, LoadError> {
    let identity = |own: &Operation| {
        let (input, replies, steps) =
            (written::input(own).canonical(), written::exchanges(own), written::steps(own));
        format!("{} {} {input} {replies} {steps}", own.callee, with_other_origin(own))
    };
    let mut present: HashSet<String> = fixtures.operations.iter().map(identity).collect();
    let mut taken: HashSet<String> = fixtures.operations.iter().map(|own| own.name.clone()).collect();
    let mut saved = Saved { edits: Vec::new(), names: Vec::new(), unsaved: 0 };
    let mut added = Vec::new();
    for (operation, change) in operations.iter().filter(|(own, _)| present.insert(identity(own))) {
        if format!("{}{}", written::exchanges(operation), written::steps(operation)).contains(r#"{"$$ref":"#)
        {
            saved.unsaved += 1;
            continue;
        }
        let stem = format!("{}_{}", operation.name.replace('/', "_"), label(change));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        added.push((&operation.file, spelt(fixtures, operation, &name, change)));
        saved.names.push(name);
    }
    for file in &fixtures.files {
        let own = Vec::from_iter(added.iter().filter(|(own, _)| Arc::ptr_eq(own, file)).map(|(_, new)| new));
        if !own.is_empty() {
            saved.edits.push(Edit::of(file, |editor| {
                own.iter().for_each(|new| _ = editor.push(0, "/operations", new))
            })?);
        }
    }
    fixtures.edited(&saved.edits)?;
    Ok(saved)
}

/// A file names its `hosts` for all operations, so one operation names the target of its redirect in `config`.
fn with_other_origin(operation: &Operation) -> Json {
    let headers = operation.exchanges.iter().flat_map(|own| &own.reply.headers);
    let mut origins = headers.filter_map(|(_, own)| Origin::split(own.as_str()?)).map(|(origin, _)| origin);
    let other = origins
        .find(|own| own.host == OTHER_HOST)
        .map(|own| ("elsewhere_url".to_owned(), own.to_string().into()));
    Json::object(operation.config.as_object().cloned().into_iter().flatten().chain(other))
}

/// What differs from the seed's `config`, and the `secrets` that make a leak to another origin fail.
fn settings(operation: &Operation, original: &Operation, written: &Json) -> Vec<(&'static str, Json)> {
    let config = with_other_origin(operation);
    let entries = || config.as_object().into_iter().flatten();
    let changed = Vec::from_iter(entries().filter(|(key, own)| original.config.get(key) != Some(own)));
    let own =
        written.get("config").and_then(Json::as_object).into_iter().flatten().chain(changed.iter().copied());
    let own =
        (!changed.is_empty()).then(|| ("config", Json::object(own.map(|(key, own)| (key, own.clone())))));
    let is_secret = |(key, own): &(&String, &Json)| {
        operation.setting.secrets.contains(key)
            || (is_credential_key(key) && own.as_str().is_some_and(|own| own.len() >= SHORTEST))
    };
    let secrets = Vec::from_iter(entries().filter(is_secret).map(|(key, _)| Json::from(key.as_str())));
    let is_redirected = config != *operation.config && !secrets.is_empty();
    let clock = (original.setting.clock != operation.setting.clock).then(|| ("clock", CLOCK.into()));
    own.into_iter().chain(is_redirected.then_some(("secrets", Json::Array(secrets)))).chain(clock).collect()
}

fn label(change: &str) -> String {
    let worded = change.replace("[]", "empty").replace("\"\"", "empty").replace("{}", "empty");
    let words = worded.split(|c: char| !c.is_ascii_alphanumeric()).filter(|word| !word.is_empty());
    let mut length = 0;
    let fits = |word: &&str| {
        length += word.len() + 1;
        length <= LABEL_LENGTH
    };
    words.take_while(fits).collect::<Vec<_>>().join("_")
}

fn spelt(fixtures: &Fixtures, operation: &Operation, name: &str, change: &str) -> Json {
    let seed = written::operation(operation);
    let original = fixtures.operations.iter().find(|own| own.name == operation.name);
    let settings = original.map(|own| settings(operation, own, &seed)).unwrap_or_default();
    let kept = seed.as_object().into_iter().flatten().filter(|(key, _)| !NOT_COPIED.contains(&key.as_str()));
    let kept = kept.map(|(key, value)| (key.as_str(), value.clone()));
    let entry = |known: &Known| match &known.at[..] {
        [] => known.reason.as_str().into(),
        at => Json::object([
            ("reason", known.reason.as_str().into()),
            ("at", at.iter().map(|path| path.as_str().into()).collect()),
        ]),
    };
    let known = operation.known.iter().map(|(half, known)| (half, entry(known)));
    let known = (!operation.known.is_empty()).then(|| ("known", Json::object(known)));
    let exchanges = written::exchanges(operation);
    let replies = match exchanges.as_array().unwrap_or_default() {
        [only] if only.get("reply").and_then(Json::as_object).is_some_and(|own| own.keys().eq(["body"])) => {
            ("response", only.at("/reply/body").cloned().unwrap_or_default())
        }
        _ => ("exchanges", exchanges.clone()),
    };
    let calls = match operation.steps.is_empty() {
        true => vec![("input", written::input(operation)), replies],
        false => vec![("steps", written::steps(operation))],
    };
    let head = [
        ("name", name.into()),
        operation.callee.written(),
        ("description", format!("Found by parity probe in {}: {change}", operation.name).into()),
    ];
    Json::object(head.into_iter().chain(kept).chain(settings).chain(known).chain(calls))
}
