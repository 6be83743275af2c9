//! JSON as the contract defines it: exact numbers, keys in order, and no repeated key.
//!
//! `serde_json::Value` gives the first two only through Cargo features, which would also change the
//! Rust SDK under test, and it cannot give the third.

pub mod edit;
pub mod layout;
mod number;
pub mod outline;
mod parse;
pub mod pointer;
mod serde_support;
pub mod tree;
#[cfg(feature = "json-schema")]
pub mod validator;
mod write;

pub use number::Number;
pub use parse::{Dialect, ParseError};
pub use serde_support::present;

pub type Map<V> = indexmap::IndexMap<String, V, foldhash::fast::FixedState>;
pub type Object = Map<Json>;

/// A JSON value. Equality is by value: key order is free, and `75.0` is `75`.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Json {
    #[default]
    Null,
    Bool(bool),
    Number(Number),
    String(String),
    Array(Vec<Json>),
    Object(Object),
}

impl Json {
    /// Parses strict JSON.
    pub fn parse(text: &str) -> Result<Json, ParseError> {
        Json::parse_as(text, Dialect::Strict)
    }

    pub fn parse_as(text: &str, dialect: Dialect) -> Result<Json, ParseError> {
        Ok(parse::document(text, dialect, usize::MAX)?.0)
    }

    /// Checks the whole text, but once it has `most` values, its arrays keep no more elements. Tells whether
    /// the value is whole.
    pub fn parse_start(text: &str, dialect: Dialect, most: usize) -> Result<(Json, bool), ParseError> {
        parse::document(text, dialect, most)
    }

    pub fn object<K: Into<String>>(entries: impl IntoIterator<Item = (K, Json)>) -> Json {
        Json::Object(entries.into_iter().map(|(key, value)| (key.into(), value)).collect())
    }

    /// A string, or `{"base64": …}` for bytes that are not UTF-8: a lossy reading could equal
    /// something that they are not.
    pub fn from_bytes(bytes: &[u8]) -> Json {
        match std::str::from_utf8(bytes) {
            Ok(text) => text.into(),
            Err(_) => Json::object([("base64", crate::bytes::to_base64(bytes).into())]),
        }
    }

    pub fn get(&self, key: &str) -> Option<&Json> {
        self.as_object()?.get(key)
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Json::String(text) = self { Some(text) } else { None }
    }

    pub fn as_array(&self) -> Option<&[Json]> {
        if let Json::Array(items) = self { Some(items) } else { None }
    }

    pub fn as_object(&self) -> Option<&Object> {
        if let Json::Object(entries) = self { Some(entries) } else { None }
    }

    pub fn as_u64(&self) -> Option<u64> {
        if let Json::Number(number) = self { number.as_u64() } else { None }
    }

    /// The value's type with its article, for messages.
    pub fn kind(&self) -> &'static str {
        match self {
            Json::Null => "null",
            Json::Bool(_) => "a boolean",
            Json::Number(_) => "a number",
            Json::String(_) => "a string",
            Json::Array(_) => "an array",
            Json::Object(_) => "an object",
        }
    }

    /// Adds a member, and the objects on the way to it. False if something is in the way.
    pub fn insert_at(&mut self, keys: &[String], value: Json) -> bool {
        match (self, keys) {
            (Json::Object(entries), [key]) => entries.insert(key.clone(), value).is_none(),
            (Json::Object(entries), [key, rest @ ..]) => {
                entries.entry(key.clone()).or_insert(Json::Object(Object::default())).insert_at(rest, value)
            }
            _ => false,
        }
    }

    /// Calls `visit` on every string value inside this one.
    pub fn for_each_string(&mut self, visit: &mut impl FnMut(&mut String)) {
        match self {
            Json::String(text) => visit(text),
            Json::Array(items) => items.iter_mut().for_each(|item| item.for_each_string(visit)),
            Json::Object(entries) => entries.values_mut().for_each(|value| value.for_each_string(visit)),
            _ => {}
        }
    }
}

impl From<&str> for Json {
    fn from(text: &str) -> Json {
        Json::String(text.to_owned())
    }
}

impl From<String> for Json {
    fn from(text: String) -> Json {
        Json::String(text)
    }
}

impl From<bool> for Json {
    fn from(flag: bool) -> Json {
        Json::Bool(flag)
    }
}

impl From<usize> for Json {
    fn from(number: usize) -> Json {
        Json::Number(Number::from(number as u64))
    }
}

impl FromIterator<Json> for Json {
    fn from_iter<I: IntoIterator<Item = Json>>(items: I) -> Json {
        Json::Array(items.into_iter().collect())
    }
}
