//! The four ways to break a value.

use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::url::Origin;
use serde::Serialize;

/// The key that is added to an object, and the text where there was none.
pub const ADDED: &str = "parity-added";

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Change {
    Change,
    Retype,
    Drop,
    Add,
}

impl Change {
    pub fn past_tense(self) -> &'static str {
        match self {
            Change::Change => "changed",
            Change::Retype => "retyped",
            Change::Drop => "dropped",
            Change::Add => "added",
        }
    }

    /// The step below a container at which this adds something; none for a scalar.
    pub(crate) fn added_step(value: &Json) -> Option<String> {
        match value {
            Json::Object(_) => Some(ADDED.to_owned()),
            Json::Array(items) => Some(items.len().to_string()),
            _ => None,
        }
    }

    /// The value with this change at `at`; none if it is the whole that is dropped.
    pub(crate) fn apply(self, value: &Json, at: &str) -> Option<Json> {
        let mut whole = value.clone();
        if self == Change::Drop {
            let step = pointer::steps(at).pop()?;
            match whole.at_mut(at.rsplit_once('/')?.0)? {
                Json::Object(entries) => _ = entries.shift_remove(&step),
                Json::Array(items) => _ = items.remove(step.parse().ok()?),
                _ => {}
            }
            return Some(whole);
        }
        match (self, whole.at_mut(at)?) {
            (Change::Add, Json::Object(entries)) => _ = entries.insert(ADDED.to_owned(), ADDED.into()),
            (Change::Add, Json::Array(items)) => {
                items.push(items.last().cloned().unwrap_or_else(|| ADDED.into()))
            }
            (Change::Retype, slot) => *slot = retyped(slot),
            (_, slot) => *slot = others(slot).swap_remove(0),
        }
        Some(whole)
    }
}

fn retyped(value: &Json) -> Json {
    match value {
        Json::String(_) => 0.into(),
        other => other.to_string().into(),
    }
}

/// One or two values that differ from this one. They keep its type and shape, since a value that an
/// SDK refuses as malformed would not show whether the SDK uses it.
pub(crate) fn others(value: &Json) -> Vec<Json> {
    let mut all: Vec<Json> = match value {
        Json::Bool(flag) => vec![(!flag).into()],
        Json::Number(number) => {
            let (digits, exponent) =
                number.as_str().split_at(number.as_str().find(['e', 'E']).unwrap_or(number.as_str().len()));
            // A leading digit too, since a double cannot tell the last digits of a long number apart.
            let changed = [digits.rfind(is_digit), digits.find(is_digit)].into_iter().flatten();
            changed.filter_map(|at| Json::parse(&(with_neighbour(digits, at) + exponent)).ok()).collect()
        }
        Json::String(text) => other_texts(text).into_iter().map(Json::from).collect(),
        Json::Array(_) => vec![Json::Array(vec![ADDED.into()])],
        Json::Null | Json::Object(_) => vec![ADDED.into()],
    };
    all.dedup();
    all
}

pub(crate) fn other_texts(text: &str) -> Vec<String> {
    // A URL keeps its origin, so that no mutant sends a half to another host.
    let tail = Origin::split(text).map_or(text, |(_, tail)| tail);
    let start = text.len() - tail.len();
    let is_plain = |character: char| character.is_ascii_alphanumeric();
    match (tail.rfind(is_digit).or(tail.rfind(is_plain)), tail.find(is_plain)) {
        (Some(last), Some(first)) => {
            vec![with_neighbour(text, start + last), with_neighbour(text, start + first)]
        }
        _ if start > 0 && tail.is_empty() => vec![format!("{text}/x")],
        _ => vec![format!("{text}x")],
    }
}

fn is_digit(character: char) -> bool {
    character.is_ascii_digit()
}

/// The text with the next letter or digit at `at`; a hexadecimal digit stays one.
fn with_neighbour(text: &str, at: usize) -> String {
    let neighbour = match text.as_bytes()[at] {
        last @ (b'9' | b'f' | b'F' | b'z' | b'Z') => last - 1,
        other => other + 1,
    };
    format!("{}{}{}", &text[..at], char::from(neighbour), &text[at + 1..])
}
