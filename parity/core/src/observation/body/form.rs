//! A body as URL-encoded pairs. A query has the same form.

use super::format::{Format, Written};
use crate::json::Json;
use crate::url;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use std::collections::HashMap;

pub const FORMAT: Format = Format {
    key: "form",
    since: 2,
    doc: "A URL-encoded body, compared like `query`.",
    written: Written::Pairs,
    recognises: |content| content.is_labelled("x-www-form-urlencoded"),
    decode: |content| Ok(read(content.bytes)),
    encode: |table, original| write(table, &String::from_utf8_lossy(original.bytes)).into(),
};

/// An object by name, in which a repeated name has a list.
pub fn read(encoded: &[u8]) -> Json {
    Json::Object(url::group(url::pairs(encoded), |_| false))
}

/// A pair that `original` has keeps its spelling there.
pub fn write(table: &Json, original: &str) -> String {
    let spelt = |piece| {
        url::pairs(str::as_bytes(piece)).pop().map(|(name, value)| ((name, value.to_string()), piece))
    };
    let spellings: HashMap<(String, String), &str> = original.split('&').filter_map(spelt).collect();
    let escape = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let mut pieces = Vec::new();
    for (name, values) in table.as_object().into_iter().flatten() {
        for value in values.as_array().unwrap_or(std::slice::from_ref(values)) {
            let json = value.to_string();
            pieces.push(match spellings.get(&(name.clone(), json.clone())) {
                Some(piece) => (*piece).to_owned(),
                None => format!("{}={}", escape(name), escape(value.as_str().unwrap_or(&json))),
            });
        }
    }
    pieces.join("&")
}
