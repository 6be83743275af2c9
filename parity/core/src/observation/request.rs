//! A request, as it was sent.

use crate::bytes::Bytes;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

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
