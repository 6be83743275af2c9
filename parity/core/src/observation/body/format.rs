//! What every body format provides.

use crate::json::Json;
use serde::{Serialize, Serializer};

/// An unpacked body, with its label.
#[derive(Clone, Copy, Debug)]
pub struct Content<'a> {
    /// The `content-type` header; empty if there is none.
    pub media_type: &'a str,
    pub bytes: &'a [u8],
}

#[derive(Debug)]
pub struct Format {
    /// Its key in a wire.
    pub key: &'static str,
    /// The first version of the fixtures format that has the key.
    pub since: u8,
    /// For the JSON Schema.
    pub doc: &'static str,
    pub written: Written,
    /// Whether to try this format on a body for which no wire names one.
    pub recognises: fn(Content) -> bool,
    pub decode: fn(Content) -> Result<Json, String>,
    /// A changed value as a body again, given the body from which it was decoded.
    pub encode: fn(&Json, Content) -> Vec<u8>,
}

/// How a fixture writes the expected value.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Written {
    /// Any JSON value.
    Value,
    /// The list of an object's keys.
    Keys,
    List,
    Text,
    Base64,
    /// Names and their values, as in a query.
    Pairs,
    /// A list of multipart parts.
    Parts,
    /// A document as text, which stands for its tree.
    Xml,
    /// An object whose `query` is a document.
    Graphql,
}

impl Content<'_> {
    /// Whether the media type, without its parameters, holds this lower-case word.
    pub fn is_labelled(&self, word: &str) -> bool {
        self.media_type.split(';').next().unwrap_or_default().to_ascii_lowercase().contains(word)
    }
}

impl PartialEq for Format {
    fn eq(&self, other: &Format) -> bool {
        self.key == other.key
    }
}

impl Serialize for Format {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.key)
    }
}
