//! Reads a line as loggers write it, which is not always strict JSON.

use jsonc_parser::ast::Value;
use regex::{Captures, Regex};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::pattern::Pattern;
use std::sync::LazyLock;

static ESCAPE: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"(?:\\u[0-9a-fA-F]{4})+|\\x[0-9a-fA-F]{2}|\\.").expect("a fixed regex"));

/// The text, and what it becomes as its escapes are undone. JSON inside JSON has several layers.
pub(super) fn unescaped(text: &str) -> impl Iterator<Item = String> {
    let next = |text: &String| {
        text.contains('\\')
            .then(|| ESCAPE.replace_all(text, |found: &Captures| unescape(&found[0])).into_owned())
    };
    std::iter::successors(Some(text.to_owned()), next).take(4)
}

fn unescape(escape: &str) -> String {
    let units = escape.split('\\').filter_map(|unit| u16::from_str_radix(unit.get(1..)?, 16).ok());
    match &escape[1..] {
        "n" => "\n".to_owned(),
        "r" => "\r".to_owned(),
        "t" => "\t".to_owned(),
        _ if escape.is_ascii() && escape.len() > 2 => String::from_utf16_lossy(&Vec::from_iter(units)),
        other => other.to_owned(),
    }
}

/// `NaN` and its kin become text. Of the values of a repeated key, one that fits `wanted` is kept.
pub(super) fn json(text: &str, wanted: &Pattern, comparison: &mut Comparison) -> Option<Json> {
    // Python writes half a surrogate pair for a byte that is not UTF-8.
    let repair = |found: &Captures| match unescape(&found[0]) {
        lossy if lossy.contains('\u{fffd}') => Json::from(lossy).to_string().trim_matches('"').to_owned(),
        _ => found[0].to_owned(),
    };
    let text = ESCAPE.replace_all(text.trim_start_matches('\u{feff}'), repair);
    let parsed = jsonc_parser::parse_to_ast(&text, &Default::default(), &Default::default()).ok()?;
    Some(convert(&parsed.value?, wanted, comparison))
}

fn convert(value: &Value, wanted: &Pattern, comparison: &mut Comparison) -> Json {
    match value {
        Value::NullKeyword(_) => Json::Null,
        Value::BooleanLit(flag) => flag.value.into(),
        Value::StringLit(text) => text.value.as_ref().into(),
        Value::NumberLit(number) => Json::parse(number.value).unwrap_or_else(|_| number.value.into()),
        Value::Array(array) => {
            let wanted = |index: usize| match wanted {
                Pattern::Array(items) | Pattern::Unordered(items) => {
                    items.get(index).unwrap_or(&Pattern::Any)
                }
                Pattern::Each(item) => item,
                _ => &Pattern::Any,
            };
            array
                .elements
                .iter()
                .enumerate()
                .map(|(at, item)| convert(item, wanted(at), comparison))
                .collect()
        }
        Value::Object(object) => {
            let mut entries = Object::default();
            for member in &object.properties {
                let key = member.name.as_str();
                let wanted = wanted.fields().and_then(|fields| fields.get(key)).unwrap_or(&Pattern::Any);
                if entries.get(key).is_none_or(|earlier| !comparison.accepts(wanted, Some(earlier))) {
                    entries.insert(key.to_owned(), convert(&member.value, wanted, comparison));
                }
            }
            Json::Object(entries)
        }
    }
}
