//! A body as one JSON value.

use super::format::{Format, Written};
use super::text;
use crate::json::Json;

pub const FORMAT: Format = Format {
    key: "body",
    since: 1,
    doc: "The body, as a JSON value.",
    written: Written::Value,
    // Whatever the label: clients send JSON as text or as a form.
    recognises: |_| true,
    decode: |content| read(content.bytes),
    encode: |value, _| value.to_string().into(),
};

pub const KEYS: Format = Format {
    key: "body_keys",
    doc: "The exact set of the JSON body's top-level keys.",
    written: Written::Keys,
    recognises: |_| false,
    ..FORMAT
};

pub fn read(bytes: &[u8]) -> Result<Json, String> {
    Json::parse(text::read(bytes)?).map_err(|error| format!("the body is not JSON: {error}"))
}
