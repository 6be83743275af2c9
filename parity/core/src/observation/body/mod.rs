//! The formats of a body. A new format is one file here, and one entry in [`FORMATS`].

pub mod bytes;
pub mod form;
pub mod graphql;
pub mod json;
pub mod lines;
pub mod multipart;
pub mod text;
pub mod xml;

mod format;

pub use format::{Content, Format, Written};

use crate::json::Json;
use serde::{Deserialize, Deserializer};

/// A body has the first format that recognises it and can decode it.
pub const FORMATS: &[&Format] = &[
    &multipart::FORMAT,
    &lines::FORMAT,
    &graphql::FORMAT,
    &json::FORMAT,
    &json::KEYS,
    &xml::FORMAT,
    &form::FORMAT,
    &text::FORMAT,
    &bytes::FORMAT,
];

/// A body that is not empty, decoded.
#[derive(Clone, Debug, PartialEq)]
pub struct Body {
    pub format: &'static Format,
    pub value: Json,
}

impl Body {
    /// None if there are no bytes.
    pub fn of(content: Content) -> Option<Body> {
        let fitting =
            FORMATS.iter().filter(|format| !content.bytes.is_empty() && (format.recognises)(content));
        fitting.copied().find_map(|format| Some(Body { format, value: (format.decode)(content).ok()? }))
    }
}

/// The format that a wire gives under this key.
pub fn format(key: &str) -> Option<&'static Format> {
    FORMATS.iter().copied().find(|format| format.key == key)
}

impl<'de> Deserialize<'de> for &'static Format {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        format(&String::deserialize(deserializer)?)
            .ok_or_else(|| serde::de::Error::custom("unknown body format"))
    }
}
