//! What Rust asks of a binding to call a method by name, and what it is answered.
//!
//! A binding keeps the objects that it has reached during an operation in a list. A *handle* is an index
//! into that list, and 0 is the client. An exception is answered with `threw`, as for any command.

use crate::types::{Definition, Native, Signature};
use sdk_parity_core::json::{Json, Map};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Request {
    /// Start a new list with the client. Answered with `members`.
    Members,
    /// Add what a member gives to the list; if it is called, by that one of its signatures. Answered with
    /// `members`.
    Enter { from: usize, member: String, how: Entering, overload: usize },
    /// Answered with `signatures`: none if the member cannot be called.
    Signatures { from: usize, member: String },
    /// Answered with `definitions`.
    Definitions { ids: Vec<String> },
    /// Make these arguments, and keep them for the next call. Answered with `built`.
    Build { positional: Vec<Argument>, keywords: Map<Argument> },
    /// Call a method, and treat what it gives like a handler's result, but with models under their wire
    /// names. Answered with `returned`.
    Invoke { from: usize, member: String, is_interruptible: bool, is_cancelled: bool },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Entering {
    /// Read it. From an object that is only a type, this gives only a type too.
    Get,
    /// Call it with the arguments that were built last, and wait for what it gives.
    Call,
    /// Run nothing: take the type that it returns.
    Type,
}

#[derive(Debug, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Answer {
    Members(Members),
    Signatures(Vec<Signature>),
    Definitions(Map<Definition>),
    /// For each argument that says `read_back`, in the order of a depth-first walk with positional
    /// arguments first: what was built, made plain under its wire names.
    Built(Vec<Json>),
}

#[derive(Debug, Default, Deserialize)]
#[serde(default)]
pub struct Members {
    pub handle: usize,
    /// Tells its class from every other; empty for a plain object or a mapping.
    pub class: String,
    /// Whether it is a dict, a `Map` or an object literal that the half has made to hold several clients.
    pub is_mapping: bool,
    /// Whether `it[key]` gives a resource. The member that holds it is then called to get that.
    pub is_indexed: bool,
    /// The public ones, without those that every object of the language has. Listing them runs nothing.
    pub members: Map<MemberKind>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum MemberKind {
    Method,
    /// What is or may be an object of the SDK with methods, such as a lazy resource or a class.
    Object,
    /// Data, or an object of another package, such as the HTTP client.
    Other,
}

/// How to make one value.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Argument {
    /// Fills a place before a later positional argument.
    Omitted,
    /// This JSON, as it is. An integer that a double cannot hold comes as `Native` where that matters.
    Plain(Json),
    List(Vec<Argument>),
    Set(Vec<Argument>),
    Tuple(Vec<Argument>),
    /// A plain object or dict.
    Object(Map<Argument>),
    /// `value` is text, or for bytes, a file, a stream and a path `{base64, name?, content_type?}`, or null
    /// for a signal. A day alone may stand for a date and time.
    Native {
        r#type: Native,
        value: Json,
    },
    Member {
        id: String,
        name: String,
    },
    /// `fields` are by their `name`. `extra` holds the keys that no field has.
    Model {
        id: String,
        fields: Map<Argument>,
        extra: Map<Argument>,
        read_back: bool,
    },
    Wrapper {
        id: String,
        value: Box<Argument>,
        read_back: bool,
    },
}
