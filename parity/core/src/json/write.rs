//! JSON as text.

use super::Json;
use std::fmt::{self, Write};

/// Compact, with keys in order and numbers as they were written.
impl fmt::Display for Json {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write_value(self, false, f)
    }
}

impl Json {
    /// One text for all the values that equal this one, to hash or sort them by.
    pub fn canonical(&self) -> String {
        let mut text = String::new();
        _ = write_value(self, true, &mut text);
        text
    }
}

fn write_value(value: &Json, canonical: bool, out: &mut impl Write) -> fmt::Result {
    match value {
        Json::Null => out.write_str("null"),
        Json::Bool(flag) => write!(out, "{flag}"),
        Json::Number(number) if canonical => out.write_str(&number.canonical()),
        Json::Number(number) => out.write_str(number.as_str()),
        Json::String(text) => write_string(text, out),
        Json::Array(items) => {
            out.write_char('[')?;
            for (index, item) in items.iter().enumerate() {
                out.write_str(if index > 0 { "," } else { "" })?;
                write_value(item, canonical, out)?;
            }
            out.write_char(']')
        }
        Json::Object(entries) => {
            let mut entries: Vec<_> = entries.iter().collect();
            if canonical {
                entries.sort_unstable_by_key(|(key, _)| *key);
            }
            out.write_char('{')?;
            for (index, (key, item)) in entries.into_iter().enumerate() {
                out.write_str(if index > 0 { "," } else { "" })?;
                write_string(key, out)?;
                out.write_char(':')?;
                write_value(item, canonical, out)?;
            }
            out.write_char('}')
        }
    }
}

fn needs_escapes(text: &str) -> bool {
    text.bytes().any(|byte| matches!(byte, b'"' | b'\\' | 0..=31))
}

fn write_string(text: &str, out: &mut impl Write) -> fmt::Result {
    if needs_escapes(text) {
        return out.write_str(&serde_json::to_string(text).map_err(|_| fmt::Error)?);
    }
    out.write_char('"')?;
    out.write_str(text)?;
    out.write_char('"')
}
