//! What running an operation yields: the requests as sent, and how the handler ended.

use crate::bytes::Bytes;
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
    /// Only from a half that plays steps and fakes.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<Json>")]
    pub stage: Option<Stage>,
    /// As in the half's answer.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub exposed: Option<Exposed>,
}

/// Texts to be searched for secrets, each after its path: `/logs`, or a place under `/error`.
pub type Exposed = Vec<(String, String)>;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Stage {
    /// For each fake, the list of arguments of each call.
    pub calls: Map<Vec<Json>>,
    /// For each step that threw, the stack.
    pub stacks: BTreeMap<usize, String>,
    /// For each step that was interrupted, how many milliseconds it went on.
    pub overruns: BTreeMap<usize, u64>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Request {
    pub method: String,
    /// Scheme, host and port, as the client dialled them.
    pub origin: String,
    /// The request target, byte for byte.
    pub target: String,
    /// As sent, with each byte of a value as one Latin-1 character.
    pub headers: Vec<(String, String)>,
    /// Without its transfer framing, and still compressed.
    pub body: Bytes,
    /// The exchange that answered it; none beyond the script.
    pub exchange: Option<usize>,
    /// Microseconds from the start of the operation to this request.
    pub at_us: u64,
    /// Microseconds since the previous reply or refusal, or else since the start.
    pub waited_us: Option<u64>,
    /// From the start to the end of its reply.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub replied_us: Option<u64>,
    /// The upload stopped before its end.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub aborted: bool,
    /// The client hung up before the end of the reply.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub disconnected: bool,
    /// Why it could not be read: it is not HTTP/1, or it is past a limit.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unreadable: Option<String>,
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
    Unplain(Unplain),
    Crash(Crash),
    /// With the end of what the half printed, if it had to be killed.
    Timeout {
        log: Option<String>,
    },
    /// Ended from outside, because it kept sending beyond the script.
    Stopped,
    MissingHandler,
}

/// A result or an error that has no faithful JSON form.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Unplain {
    /// A JSON Pointer that starts with `/result` or `/error`.
    pub path: String,
    /// What stands there, such as "NaN" or "a cycle".
    pub found: String,
}

/// A fault of the half itself, and not of its SDK.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
pub struct Crash {
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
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
}

impl Outcome {
    pub fn crash(message: impl Into<String>, stack: Option<String>) -> Outcome {
        Outcome::Crash(Crash { message: message.into(), stack })
    }
}

impl Request {
    pub fn url(&self) -> String {
        format!("{}{}", self.origin, self.target)
    }

    pub fn waited_ms(&self) -> Option<u64> {
        Some((self.waited_us? + 500) / 1000)
    }

    /// Method and URL, for messages.
    pub fn line(&self) -> String {
        match &self.unreadable {
            Some(_) if self.method.is_empty() => format!("unreadable bytes to {}", self.origin),
            _ => format!("{} {}", self.method, self.url()),
        }
    }

    /// A header's values, joined by `, `.
    pub fn header(&self, name: &str) -> Option<String> {
        let values = self
            .headers
            .iter()
            .filter(|(own, _)| own.eq_ignore_ascii_case(name))
            .map(|(_, value)| value.clone());
        values.reduce(|joined, value| format!("{joined}, {value}"))
    }
}
