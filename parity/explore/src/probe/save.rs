//! `probe --save`: findings as operations of the fixtures file.

use super::change::CLOCK;
use crate::edit::Editor;
use crate::written;
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::json::Json;
use sdk_parity_core::source::{LoadError, Source};
use std::collections::HashSet;

const LABEL_LENGTH: usize = 40;

pub struct Saved {
    pub editor: Editor,
    pub names: Vec<String>,
    /// Findings whose replies need a capture, which only a wire can make.
    pub unsaved: usize,
}

/// Adds those that the file does not have yet. They get no expectation: which half is right is the
/// user's to say.
pub fn add(fixtures: &Fixtures, operations: &[(Operation, String)]) -> Result<Saved, LoadError> {
    let identity = |own: &Operation| {
        format!(
            "{} {} {} {}",
            own.handler,
            own.config,
            written::input(own).canonical(),
            written::exchanges(own)
        )
    };
    let mut present: HashSet<String> = fixtures.operations.iter().map(identity).collect();
    let mut taken: HashSet<String> = fixtures.operations.iter().map(|own| own.name.clone()).collect();
    let mut saved = Saved { editor: Editor::new(&fixtures.source), names: Vec::new(), unsaved: 0 };
    for (operation, change) in operations.iter().filter(|(own, _)| present.insert(identity(own))) {
        if written::exchanges(operation).to_string().contains(r#"{"$$ref":"#) {
            saved.unsaved += 1;
            continue;
        }
        let stem = format!("{}_{}", operation.name.replace('/', "_"), label(change));
        let mut names = std::iter::once(stem.clone()).chain((2..).map(|number| format!("{stem}_{number}")));
        let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
        saved.editor.push(0, "/operations", &spelt(fixtures, operation, &name, change));
        saved.names.push(name);
    }
    Fixtures::load(Source::new(&fixtures.source.name, saved.editor.text()))?;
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
    let seed = written::operation(fixtures, operation);
    let kept = ["config", "requires", "timeout_ms", "clock", "seed", "secrets", "fakes"];
    let original = fixtures.operations.iter().find(|own| own.name == operation.name);
    let clock =
        original.filter(|own| own.setting.clock != operation.setting.clock).map(|_| ("clock", CLOCK.into()));
    let kept = kept.into_iter().filter_map(|key| Some((key, seed.get(key)?.clone())));
    let exchanges = written::exchanges(operation);
    let replies = match exchanges.as_array().unwrap_or_default() {
        [only] if only.get("reply").and_then(Json::as_object).is_some_and(|own| own.keys().eq(["body"])) => {
            ("response", only.at("/reply/body").cloned().unwrap_or_default())
        }
        _ => ("exchanges", exchanges.clone()),
    };
    let head = [
        ("name", name.into()),
        ("handler", operation.handler.as_str().into()),
        ("description", format!("Found by parity probe in {}: {change}", operation.name).into()),
    ];
    Json::object(
        head.into_iter().chain(kept).chain(clock).chain([("input", written::input(operation)), replies]),
    )
}
