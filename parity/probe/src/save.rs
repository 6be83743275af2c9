//! `probe --save`: findings as operations of the fixtures file.

use super::change::CLOCK;
use sdk_parity_core::fixture::written;
use sdk_parity_core::fixture::{Edit, Fixtures, Known, Operation};
use sdk_parity_core::json::Json;
use sdk_parity_core::source::LoadError;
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
        format!(
            "{} {} {} {}",
            own.callee,
            own.config,
            written::input(own).canonical(),
            written::exchanges(own)
        )
    };
    let mut present: HashSet<String> = fixtures.operations.iter().map(identity).collect();
    let mut taken: HashSet<String> = fixtures.operations.iter().map(|own| own.name.clone()).collect();
    let mut saved = Saved { edits: Vec::new(), names: Vec::new(), unsaved: 0 };
    let mut added = Vec::new();
    for (operation, change) in operations.iter().filter(|(own, _)| present.insert(identity(own))) {
        if written::exchanges(operation).to_string().contains(r#"{"$$ref":"#) {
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
    let clock =
        original.filter(|own| own.setting.clock != operation.setting.clock).map(|_| ("clock", CLOCK.into()));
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
    let head = [
        ("name", name.into()),
        operation.callee.written(),
        ("description", format!("Found by parity probe in {}: {change}", operation.name).into()),
    ];
    Json::object(
        head.into_iter()
            .chain(kept)
            .chain(clock)
            .chain(known)
            .chain([("input", written::input(operation)), replies]),
    )
}
