//! What running an operation yields: the requests as sent, and how the handler ended.

pub mod aws_chunked;
pub mod aws_v4;
pub mod body;
pub mod checksum;
mod decoded;
pub mod encoding;
mod frame;
pub mod headers;
mod request;
pub mod special;
pub mod websocket;

pub use decoded::Decoded;
pub use frame::Frame;
pub use request::Request;

use crate::json::{Json, Map};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

#[derive(Clone, Debug)]
pub struct Observation {
    pub traffic: Traffic,
    pub outcome: Outcome,
}

/// What the transport saw while one operation ran.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Traffic {
    /// In the order of the script; `at_us` gives the order of arrival.
    pub requests: Vec<Request>,
    /// Connections that the script refused.
    pub refused: usize,
    /// Connections that the guard refused, each in words.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub escaped: Vec<String>,
    /// Whether the times in `requests` are virtual.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub virtual_clock: bool,
    /// Whether steps are cancelled in real time.
    #[serde(skip)]
    pub cancels_in_real_time: bool,
    /// Why the requests of a client might not have come.
    #[serde(skip)]
    pub hint: Option<&'static str>,
    /// Only from a half that plays steps and fakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Json>")]
    pub scenario: Option<ScenarioLog>,
    /// As in the half's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposed: Option<Exposed>,
    /// As in the half's answer.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub special: Vec<special::Special>,
}

/// Texts to be searched for secrets, each after its path: `/logs`, or a place under `/error`.
pub type Exposed = Vec<(String, String)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct ScenarioLog {
    /// For each fake, the list of arguments of each call.
    pub calls: Map<Vec<Json>>,
    /// For each step that threw, the stack.
    pub stacks: BTreeMap<usize, String>,
    /// For each step that was interrupted, how many milliseconds it went on.
    pub overruns: BTreeMap<usize, u64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Outcome {
    Result(Json),
    /// `items` is what a stream gave before it threw.
    Error {
        error: Json,
        items: Option<Json>,
        stack: Option<String>,
    },

    Crash(Crash),
    /// With the end of what the half printed, if it had to be killed.
    Timeout {
        log: Option<String>,
    },
    /// Ended from outside, because it kept sending beyond the script.
    Stopped,
}

/// A fault of the half itself, and not of its SDK.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Crash {
    #[serde(default)]
    pub kind: CrashKind,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum CrashKind {
    /// A programming error in a handler or its helpers.
    Handler,
    /// The half has no such handler or method.
    MissingCallee,
    /// An input reaches no parameter, or a required parameter has no input.
    MissingParameter,
    /// An argument could not be made from its input.
    Argument,
    /// The half's process ended, or broke the protocol.
    Process,
    #[default]
    Other,
}

/// Something that an operation did after its handler had returned.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Late {
    /// The id of the operation's run.
    pub id: u64,
    /// A request's method and URL, or an exception's message.
    pub what: String,
    /// Present for an exception that nothing caught.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
}

impl Observation {
    pub fn without_traffic(outcome: Outcome) -> Observation {
        Observation { traffic: Traffic::default(), outcome }
    }

    /// What stands at a path under `/result`, `/error` or `/steps`.
    pub fn outcome_at(&self, path: &str) -> Option<&Json> {
        let under = |root| path.strip_prefix(root).filter(|_| crate::json::pointer::covers(root, path));
        match &self.outcome {
            Outcome::Result(endings) if let Some(rest) = under("/steps") => {
                endings.at(rest).or_else(|| endings.at(&rest.replacen("/result", "/items", 1)))
            }
            Outcome::Result(result) => result.at(under("/result")?),
            Outcome::Error { error, .. } if let Some(rest) = under("/error") => error.at(rest),
            Outcome::Error { items, .. } => items.as_ref()?.at(under("/result")?),
            _ => None,
        }
    }
}

impl Crash {
    pub fn new(kind: CrashKind, message: impl Into<String>) -> Crash {
        Crash { kind, message: message.into(), stack: None }
    }
}

impl Outcome {
    pub fn crash(message: impl Into<String>, stack: Option<String>) -> Outcome {
        Outcome::Crash(Crash { kind: CrashKind::Other, message: message.into(), stack })
    }
}
