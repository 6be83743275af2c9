//! A body that is read line by line: server-sent events, as the HTML standard has a browser read
//! them, and NDJSON.

use crate::fixture::{Content, Reply};
use crate::json::{Json, Object};
use std::ops::Range;

/// A line that holds a JSON object or array, bare or after `data:`.
pub struct Record {
    pub line: usize,
    pub span: Range<usize>,
    pub value: Json,
}

#[derive(Default)]
pub struct Events {
    lines: Lines,
    fields: Object,
    data: Vec<String>,
}

#[derive(Default)]
struct Lines {
    unfinished: Vec<u8>,
    offset: usize,
    after_return: bool,
}

impl Lines {
    /// The lines that these bytes complete, each with the offset of its end.
    fn feed(&mut self, bytes: &[u8]) -> Vec<(Vec<u8>, usize)> {
        let mut lines = Vec::new();
        for byte in bytes {
            match byte {
                b'\n' if self.after_return => {}
                b'\n' | b'\r' => lines.push((std::mem::take(&mut self.unfinished), self.offset)),
                _ => self.unfinished.push(*byte),
            }
            (self.after_return, self.offset) = (*byte == b'\r', self.offset + 1);
            if self.offset == 3 && self.unfinished == "\u{feff}".as_bytes() {
                self.unfinished.clear();
            }
        }
        lines
    }
}

impl Events {
    /// The events that these bytes complete. One that never gets its blank line is never given.
    pub fn feed(&mut self, bytes: &[u8]) -> Vec<Json> {
        let lines = self.lines.feed(bytes);
        lines.iter().filter_map(|(line, _)| self.read(&String::from_utf8_lossy(line))).collect()
    }

    fn read(&mut self, line: &str) -> Option<Json> {
        match field(line) {
            _ if line.is_empty() => return self.end_block(),
            ("data", value) => self.data.push(value.to_owned()),
            ("id", value) if value.contains('\0') => {}
            (name @ ("event" | "id"), value) => _ = self.fields.insert(name.to_owned(), value.into()),
            ("retry", value) if !value.starts_with('+') => {
                self.fields.extend(value.parse::<usize>().ok().map(|wait| ("retry".to_owned(), wait.into())))
            }
            _ => {}
        }
        None
    }

    fn end_block(&mut self) -> Option<Json> {
        if self.data.is_empty() {
            // A block with no data is no event, but a client gives its id to the next one.
            self.fields.retain(|name, _| name == "id");
            return None;
        }
        let (mut event, data) = (std::mem::take(&mut self.fields), std::mem::take(&mut self.data).join("\n"));
        if event.get("event").and_then(Json::as_str).is_none_or(str::is_empty) {
            event.insert("event".to_owned(), "message".into());
        }
        event.insert("data".to_owned(), structured(&data).unwrap_or_else(|| data.into()));
        Some(Json::Object(event))
    }
}

fn field(line: &str) -> (&str, &str) {
    let (name, value) = line.split_once(':').unwrap_or((line, ""));
    (name, value.strip_prefix(' ').unwrap_or(value))
}

/// The JSON object or array that this text holds.
pub fn structured(text: &str) -> Option<Json> {
    text.trim_start().starts_with(['{', '[']).then(|| Json::parse(text).ok())?
}

pub fn records(bytes: &[u8]) -> Vec<Record> {
    let mut reader = Lines::default();
    let lines = [bytes, b"\n"].into_iter().flat_map(|piece| reader.feed(piece));
    let record = |(line, (text, end)): (usize, (Vec<u8>, usize))| {
        let text = std::str::from_utf8(&text).ok()?;
        let payload = if let ("data", value) = field(text) { value } else { text }.trim_ascii_start();
        let start = end - payload.len();
        Some(Record {
            line,
            span: start..start + payload.trim_ascii_end().len(),
            value: structured(payload)?,
        })
    };
    lines.enumerate().filter_map(record).collect()
}

/// The body of a reply that is not written as JSON, in the pieces that it is sent in.
pub fn pieces(reply: &Reply) -> Vec<Vec<u8>> {
    match &reply.content {
        Content::Chunks(chunks) | Content::Events(chunks) => {
            chunks.iter().map(|own| own.bytes.0.clone()).collect()
        }
        Content::Text(text) => text.as_str().map(Vec::from).into_iter().collect(),
        Content::Bytes(bytes) => vec![bytes.0.clone()],
        Content::None | Content::Json(_) => Vec::new(),
    }
}

pub fn bytes(reply: &Reply) -> Vec<u8> {
    pieces(reply).concat()
}
