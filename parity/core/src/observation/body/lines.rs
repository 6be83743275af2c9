//! A body as NDJSON. The last line may lack its ending; a blank line is not a value.

use super::format::{Content, Format, Written};
use super::text;
use crate::json::Json;

pub const FORMAT: Format = Format {
    key: "lines",
    since: 2,
    doc: "An NDJSON body: one JSON value a line.",
    written: Written::List,
    recognises,
    decode: |content| read(content.bytes),
    encode: |value, _| {
        value.as_array().unwrap_or_default().iter().map(|line| format!("{line}\n")).collect::<String>().into()
    },
};

fn recognises(content: Content) -> bool {
    let has_objects = content.bytes.starts_with(b"{") && content.bytes.trim_ascii().contains(&b'\n');
    has_objects || content.is_labelled("ndjson") || content.is_labelled("jsonl")
}

pub fn read(bytes: &[u8]) -> Result<Json, String> {
    let line =
        |(index, line)| Json::parse(line).map_err(|error| format!("line {} is not JSON: {error}", index + 1));
    text::read(bytes)?.lines().enumerate().map(line).collect()
}
