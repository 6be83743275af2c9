//! Says what kind of difference a mismatch is, naming the slips that twin SDKs make most.

use crate::json::{Json, Map, Object};
use crate::pattern::Pattern;
use crate::text::fold;
use percent_encoding::percent_decode_str;

/// Objects with more keys than this are data, and not worth searching for a respelt key.
const KEYS_SEARCHED: usize = 200;

pub(super) fn describe(expected: Option<&Pattern>, actual: Option<&Json>) -> String {
    match (expected, actual) {
        (None, Some(Json::Null)) => "not expected: null for absent".to_owned(),
        (None, Some(Json::String(text))) if matches!(text.as_str(), "None" | "null" | "undefined") => {
            format!("not expected: `{text}` for absent")
        }
        (None, _) => "not expected".to_owned(),
        (Some(Pattern::Scalar(Json::Null)), None) => "missing: absent for null".to_owned(),
        (Some(_), None) => "missing".to_owned(),
        (Some(Pattern::Scalar(expected)), Some(actual)) => differs(expected, actual),
        (Some(Pattern::Array(_) | Pattern::Unordered(_) | Pattern::Each(_)), Some(actual)) => {
            format!("wrong type: {} for an array", actual.kind())
        }
        (Some(Pattern::Object(_) | Pattern::Partial(_)), Some(actual)) => {
            format!("wrong type: {} for an object", actual.kind())
        }
        (Some(_), Some(_)) => "the matcher does not accept this".to_owned(),
    }
}

/// "wrong value" or "wrong type", with the near miss if it is one.
pub fn differs(expected: &Json, actual: &Json) -> String {
    let hint = match (expected, actual) {
        (Json::String(expected), Json::String(actual)) => text_hint(expected, actual),
        (Json::Number(expected), Json::Number(actual)) => {
            let same_double = expected.as_str().parse::<f64>().ok() == actual.as_str().parse::<f64>().ok();
            same_double.then(|| "same once rounded to a double".to_owned())
        }
        (Json::Bool(_), Json::Bool(_)) => None,
        _ => return format!("wrong type: {} for {}", actual.kind(), expected.kind()),
    };
    hint.map_or_else(|| "wrong value".to_owned(), |hint| format!("wrong value: {hint}"))
}

fn text_hint(expected: &str, actual: &str) -> Option<String> {
    const PYTHON_WORDS: [(&str, &str); 3] = [("True", "true"), ("False", "false"), ("None", "null")];
    let decoded = |text: &str| percent_decode_str(text).collect::<Vec<u8>>();
    let in_json_words =
        PYTHON_WORDS.iter().fold(actual.to_owned(), |text, (python, json)| text.replace(python, json));
    if let Some((python, json)) =
        PYTHON_WORDS.iter().find(|(python, _)| in_json_words == expected && actual.contains(python))
    {
        return Some(format!("`{python}` for `{json}`"));
    }
    let pieces = |text: &str| {
        let mut pieces: Vec<String> = text.split(['?', '&']).map(str::to_owned).collect();
        pieces.sort_unstable();
        pieces
    };
    let hint = if decoded(expected) == decoded(actual) {
        "same after percent-decoding"
    } else if decoded(&expected.replace('+', " ")) == decoded(&actual.replace('+', " ")) {
        "same after percent-decoding, with `+` as a space"
    } else if decoded(&String::from_utf8_lossy(&decoded(actual))) == decoded(expected) {
        "percent-encoded twice"
    } else if expected.trim() == actual.trim() {
        "same but for blank space at the ends"
    } else if expected.trim_end_matches('/') == actual.trim_end_matches('/') {
        "same but for a trailing slash"
    } else if expected.to_lowercase() == actual.to_lowercase() {
        "same but for letter case"
    } else if crate::bytes::latin1(expected.as_bytes()) == actual {
        "the same text in UTF-8, where header bytes are read as Latin-1"
    } else if expected.contains('?') && pieces(expected) == pieces(actual) {
        "the same parameters in another order"
    } else {
        return respelling(expected, actual);
    };
    Some(hint.to_owned())
}

/// Names the unexpected key that is `missing` in another naming style.
pub(super) fn respelt_key(missing: &str, fields: &Map<Pattern>, entries: &Object) -> Option<String> {
    let mut extra = entries.keys().take(KEYS_SEARCHED).filter(|key| !fields.contains_key(*key));
    extra.find_map(|key| Some(format!("`{key}` came instead, {}", respelling(missing, key)?)))
}

/// "camelCase for snake_case", where the two are one name in different styles.
pub fn respelling(expected: &str, actual: &str) -> Option<String> {
    let style = |name: &str| match name {
        _ if name.contains('_') => "snake_case",
        _ if name.contains('-') => "kebab-case",
        _ if name.starts_with(char::is_uppercase) => "PascalCase",
        _ if name.contains(char::is_uppercase) => "camelCase",
        _ => "lower case",
    };
    (fold(expected) == fold(actual)).then(|| match (style(actual), style(expected)) {
        (sent, wanted) if sent == wanted => "spelt another way".to_owned(),
        (sent, wanted) => format!("{sent} for {wanted}"),
    })
}
