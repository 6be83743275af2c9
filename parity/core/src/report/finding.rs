//! One thing that a command found, in the form that every report format reads.

use super::Code;
use crate::json::Json;
use serde::{Serialize, Serializer};
use std::fmt;

/// Its JSON is that of `lint` and `coverage`.
#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    #[serde(rename = "rule")]
    pub kind: Kind,
    pub severity: Severity,
    /// An operation's name, a described endpoint, or `(the file)`.
    pub operation: String,
    pub message: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub remedy: Option<String>,
    /// The fixtures file that `line` is in.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The halves that it is about, if it is not about the fixture or about all of them.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub halves: Vec<String>,
    /// Why the fixtures accept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// The operation's place among the file's.
    #[serde(skip)]
    pub index: Option<usize>,
    /// A JSON Pointer into the observation.
    #[serde(skip)]
    pub path: String,
    /// What differs, each with its label: `expected` and `actual`, or the halves that have it.
    #[serde(skip)]
    pub values: Vec<(String, Value)>,
    /// A stack, or the end of a half's stderr.
    #[serde(skip)]
    pub detail: Option<String>,
    /// What `probe` changed in the operation.
    #[serde(skip)]
    pub change: Option<String>,
    /// Findings of one kind that share this have one cause, so a terminal shows one for all.
    #[serde(skip)]
    pub cause: Option<String>,
    /// Other operations and changes that showed the same.
    #[serde(skip)]
    pub also: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Kind {
    /// A half differs from the fixture.
    Mismatch(Code),
    /// The halves differ from each other; in `probe`, on a change of this rank.
    Divergence(Option<Rank>),
    /// Wrong, whether or not the halves agree.
    Violation,
    Spelling,
    /// A divergence that `known` or `$$by_half` covers.
    Accepted,
    Unrecorded,
    /// A rule of `lint` or `coverage`.
    Rule(&'static str),
    Survivor,
    TimedOut,
    /// An entry of `accept_survivors` that no mutant needs.
    Stale,
    Unrepeatable,
    /// In a survey: one reason why methods differ.
    Cause,
    MissingMethod,
    MissingParameter,
    /// What a survey's baseline does not have.
    New,
}

/// From worst to mildest. A note never fails a command.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Severity {
    Error,
    Warning,
    Note,
}

/// How likely a change is to be met in use.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Rank {
    Likely,
    Unusual,
    /// A wrong type, or nothing where something is required.
    Invalid,
}

#[derive(Clone, Debug)]
pub enum Value {
    Json(Json),
    /// Shown as it is: a URL, a spelling, or words for a value that is not there.
    Text(String),
}

impl Finding {
    pub fn new(kind: Kind, severity: Severity, operation: &str, message: impl Into<String>) -> Finding {
        Finding {
            kind,
            severity,
            operation: operation.to_owned(),
            message: message.into(),
            remedy: None,
            file: None,
            line: None,
            halves: Vec::new(),
            reason: None,
            index: None,
            path: String::new(),
            values: Vec::new(),
            detail: None,
            change: None,
            cause: None,
            also: Vec::new(),
        }
    }

    /// The operation, and what was changed in it.
    pub fn title(&self) -> String {
        self.change.iter().fold(self.operation.clone(), |title, change| format!("{title}: {change}"))
    }
}

impl Severity {
    pub fn error_if(fails: bool) -> Severity {
        if fails { Severity::Error } else { Severity::Note }
    }
}

impl Value {
    pub fn of(value: Option<&Json>) -> Value {
        value.map_or_else(|| Value::Text("(absent)".to_owned()), |value| Value::Json(value.clone()))
    }
}

impl fmt::Display for Kind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Kind::Mismatch(code) => return code.fmt(f),
            Kind::Divergence(_) | Kind::Cause => "divergence",
            Kind::MissingMethod => "missing_method",
            Kind::MissingParameter => "missing_parameter",
            Kind::New => "new",
            Kind::Violation => "violation",
            Kind::Spelling => "spelling",
            Kind::Accepted => "accepted",
            Kind::Unrecorded => "unrecorded",
            Kind::Rule(name) => name,
            Kind::Survivor => "survivor",
            Kind::TimedOut => "timed_out",
            Kind::Stale => "stale",
            Kind::Unrepeatable => "unrepeatable",
        })
    }
}

impl Serialize for Kind {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Value {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Value::Json(value) => value.fmt(f),
            Value::Text(text) => f.write_str(text),
        }
    }
}
