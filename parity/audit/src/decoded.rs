//! A body as a JSON value, and that value as a body again.

use crate::request::pairs_of;
use crate::tree::as_text;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use sdk_parity_core::bytes::latin1;
use sdk_parity_core::fixture::Body;
use sdk_parity_core::json::Json;
use sdk_parity_core::judge::{body, multipart};
use sdk_parity_core::observation::Request;
use sdk_parity_core::url;
use std::collections::HashMap;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Empty,
    Json,
    Lines,
    Form,
    /// A list of parts. Content that is not UTF-8 stands under `base64`, in Latin-1 all the same.
    Multipart,
    /// A string with one character a byte.
    Bytes,
}

pub struct Decoded {
    pub format: Format,
    pub value: Json,
    /// Unpacked.
    pub bytes: Vec<u8>,
}

impl Decoded {
    /// Reads a body as its wire does, or else as its `content-type` says.
    pub fn of(request: &Request, expected: Option<&Body>) -> Decoded {
        let bytes = body::unpacked(request).map_or_else(|_| request.body.0.clone(), Into::into);
        let content_type = request.header("content-type").unwrap_or_default().to_ascii_lowercase();
        let format = match expected {
            _ if bytes.is_empty() => Format::Empty,
            Some(Body::Json(_) | Body::Keys(_)) => Format::Json,
            Some(Body::Text(_) | Body::Base64(_)) => Format::Bytes,
            Some(Body::Lines(_)) => Format::Lines,
            Some(Body::Form(_)) => Format::Form,
            _ if content_type.starts_with("multipart/") => Format::Multipart,
            _ if content_type.contains("x-www-form-urlencoded") && body::json(&bytes).is_err() => {
                Format::Form
            }
            _ if content_type.contains("ndjson") || content_type.contains("jsonl") => Format::Lines,
            _ if content_type.contains("json") || bytes.starts_with(b"{") => Format::Json,
            _ => Format::Bytes,
        };
        let value = match format {
            Format::Empty => Some(Json::Null),
            Format::Json => body::json(&bytes).ok(),
            Format::Lines => body::lines(&bytes).ok(),
            Format::Form => Some(pairs_of(&bytes)),
            Format::Multipart => {
                multipart::parts(request, &bytes).ok().map(|parts| parts.iter().map(read_part).collect())
            }
            Format::Bytes => None,
        };
        match value {
            Some(value) => Decoded { format, value, bytes },
            None => Decoded { format: Format::Bytes, value: latin1(&bytes).into(), bytes },
        }
    }

    /// Another value in this body's format.
    pub fn encode(&self, value: &Json) -> Vec<u8> {
        let items = || value.as_array().unwrap_or_default().iter();
        match self.format {
            Format::Empty | Format::Json => value.to_string().into(),
            Format::Lines => items().map(|line| format!("{line}\n")).collect::<String>().into(),
            Format::Form => encode_pairs(value, &String::from_utf8_lossy(&self.bytes)).into(),
            Format::Bytes => from_latin1(value.as_str().unwrap_or_default()),
            Format::Multipart => {
                let first_line = self.bytes.trim_ascii_start().split(|byte| *byte == b'\r').next();
                let delimiter = first_line.unwrap_or_default();
                let parts =
                    items().flat_map(|part| [delimiter, b"\r\n", &write_part(part), b"\r\n"].concat());
                parts.chain([delimiter, b"--\r\n"].concat()).collect()
            }
        }
    }
}

pub fn from_latin1(text: &str) -> Vec<u8> {
    text.chars().map(|character| character as u8).collect()
}

/// A query or form. A pair that `original` has keeps its spelling there.
pub fn encode_pairs(table: &Json, original: &str) -> String {
    let spelt = |piece| {
        url::pairs(str::as_bytes(piece)).pop().map(|(name, value)| ((name, value.to_string()), piece))
    };
    let spellings: HashMap<(String, String), &str> = original.split('&').filter_map(spelt).collect();
    let escape = |text: &str| utf8_percent_encode(text, NON_ALPHANUMERIC).to_string();
    let mut pieces = Vec::new();
    for (name, values) in table.as_object().into_iter().flatten() {
        for value in values.as_array().unwrap_or(std::slice::from_ref(values)) {
            pieces.push(match spellings.get(&(name.clone(), value.to_string())) {
                Some(piece) => (*piece).to_owned(),
                None => format!("{}={}", escape(name), escape(&as_text(value).unwrap_or_default())),
            });
        }
    }
    pieces.join("&")
}

fn read_part(part: &multipart::Part) -> Json {
    let content = match std::str::from_utf8(part.content) {
        Ok(text) => match Json::parse(text) {
            Ok(value @ (Json::Object(_) | Json::Array(_))) if !part.head.contains_key("filename") => {
                ("json", value)
            }
            _ => ("text", text.into()),
        },
        Err(_) => ("base64", latin1(part.content).into()),
    };
    let mut fields = part.head.clone();
    fields.insert(content.0.to_owned(), content.1);
    Json::Object(fields)
}

fn write_part(part: &Json) -> Vec<u8> {
    let text = |key| part.get(key).and_then(Json::as_str);
    let mut head = "content-disposition: form-data".to_owned();
    for key in ["name", "filename"] {
        head.extend(
            text(key).map(|value| format!("; {key}=\"{}\"", value.replace('\\', r"\\").replace('"', "\\\""))),
        );
    }
    head.extend(text("content_type").map(|value| format!("\r\ncontent-type: {value}")));
    for (name, value) in part.get("headers").and_then(Json::as_object).into_iter().flatten() {
        head.push_str(&format!("\r\n{name}: {}", value.as_str().unwrap_or_default()));
    }
    let content = match (part.get("json"), text("base64")) {
        (Some(value), _) => value.to_string().into(),
        (_, Some(bytes)) => from_latin1(bytes),
        _ => text("text").unwrap_or_default().into(),
    };
    [head.as_bytes(), b"\r\n\r\n", &content].concat()
}
