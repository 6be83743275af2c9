//! A request, as it was sent.

use super::websocket::Conversation;
use crate::bytes::Bytes;
use crate::url::Origin;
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
    /// With rewritten URLs, the `host` header as the client sent it, and perhaps signed it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub rewritten_host: Option<String>,
    /// What the client did after an upgrade.
    #[serde(skip_serializing_if = "Option::is_none")]
    #[schemars(with = "Option<crate::json::Json>")]
    pub websocket: Option<Box<Conversation>>,
}

impl Request {
    pub fn url(&self) -> String {
        format!("{}{}", self.origin, self.target)
    }

    /// A target may be a whole URL, as it is for a proxy. That then says where the request goes.
    pub fn resolve_target(&mut self) -> Option<Origin> {
        let (origin, rest) = Origin::split(&self.target)?;
        self.target = if rest.starts_with('/') { rest.to_owned() } else { format!("/{rest}") };
        self.origin = origin.to_string();
        Some(origin)
    }

    /// Whether a header's comma-separated list holds this word.
    pub fn has_token(&self, name: &str, token: &str) -> bool {
        let lists = self.headers.iter().filter(|(own, _)| own.eq_ignore_ascii_case(name));
        lists.flat_map(|(_, list)| list.split(',')).any(|own| own.trim().eq_ignore_ascii_case(token))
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
