//! A body as one JSON value.

use super::format::{Format, Written};
use super::text;
use crate::json::{Dialect, Json};
use crate::limits::JSON_VALUES;

/// A longer text is read piece by piece where that can be done, since its values take 50 times the room.
pub const LARGE_BYTES: usize = 256 << 10;
pub const VALUES_SHOWN: usize = 20_000;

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
    let text = text::read(bytes)?;
    if text.len() > LARGE_BYTES {
        // So that an error at its end costs no memory.
        read_start(text, 0)?;
    }
    let (value, is_whole) = read_start(text, JSON_VALUES)?;
    is_whole
        .then_some(value)
        .ok_or_else(|| format!("the JSON has more values than the limit of {JSON_VALUES}"))
}

/// As [`Json::parse_start`].
pub fn read_start(text: &str, most: usize) -> Result<(Json, bool), String> {
    Json::parse_start(text, Dialect::Strict, most).map_err(|error| format!("the body is not JSON: {error}"))
}
