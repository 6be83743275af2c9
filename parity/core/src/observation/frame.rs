//! One message on a channel, or one line of a log.

use crate::bytes::{Bytes, to_base64};
use crate::json::Json;
use crate::pattern::Pattern;
use crate::stream::structured;
use serde::{Deserialize, Serialize};
use std::borrow::Cow;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Frame {
    Text(String),
    Binary(Bytes),
    /// A server-sent event.
    Event(Json),
    /// A last line with no line ending, which a real peer would never act on.
    Unfinished(String),
}

impl Frame {
    /// The frame of a line that still has its ending.
    pub fn line(bytes: &[u8]) -> Frame {
        let Some(line) = bytes.strip_suffix(b"\n") else {
            return Frame::Unfinished(String::from_utf8_lossy(bytes).into_owned());
        };
        Frame::whole(line.strip_suffix(b"\r").unwrap_or(line))
    }

    /// A log is searched as far as it can be read.
    pub fn logged(bytes: &[u8]) -> Frame {
        Frame::Text(String::from_utf8_lossy(bytes).trim_end_matches(['\r', '\n']).to_owned())
    }

    pub fn whole(bytes: &[u8]) -> Frame {
        std::str::from_utf8(bytes)
            .map_or_else(|_| Frame::Binary(Bytes(bytes.to_vec())), |text| Frame::Text(text.into()))
    }

    /// A string as it is, and any other value as JSON.
    pub fn of_value(value: Json) -> Frame {
        Frame::Text(if let Json::String(text) = value { text } else { value.to_string() })
    }

    /// In bytes.
    pub fn size(&self) -> usize {
        if let Frame::Binary(Bytes(bytes)) = self { bytes.len() } else { self.text().len() }
    }

    pub fn text(&self) -> Cow<'_, str> {
        match self {
            Frame::Text(text) | Frame::Unfinished(text) => text.into(),
            Frame::Binary(Bytes(bytes)) => String::from_utf8_lossy(bytes),
            Frame::Event(event) => event.to_string().into(),
        }
    }

    /// Text that holds a JSON object or array is that value.
    pub fn value(&self) -> Json {
        match self {
            Frame::Text(text) => structured(text).unwrap_or_else(|| text.as_str().into()),
            Frame::Binary(Bytes(bytes)) => Json::object([("base64", to_base64(bytes).into())]),
            Frame::Event(event) => event.clone(),
            Frame::Unfinished(text) => Json::object([("unfinished_line", text.as_str().into())]),
        }
    }

    /// A pattern for a string is given the text, whatever that holds.
    pub fn value_for(&self, pattern: &Pattern) -> Json {
        match (self, pattern) {
            (
                Frame::Text(text),
                Pattern::Scalar(Json::String(_)) | Pattern::Regex(_) | Pattern::Encoded(_),
            ) => text.as_str().into(),
            _ => self.value(),
        }
    }
}
