//! A WebSocket client's handshake, and what it sends after that (RFC 6455).

use super::{Frame, Request};
use crate::bytes::from_base64;
use crate::json::Json;
use serde::{Deserialize, Serialize};

pub const KEY: &str = "sec-websocket-key";

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conversation {
    /// Whole messages, however they were fragmented.
    pub frames: Vec<Frame>,
    pub pongs: Vec<Json>,
    /// The `code` and the `reason` with which the client closed.
    pub closed: Option<Json>,
    /// Why the rest could not be read.
    pub broken: Option<String>,
}

/// The header for which a server would refuse the upgrade, and what it must be.
pub fn handshake_error(request: &Request) -> Option<(&'static str, &'static str)> {
    let key = request.header(KEY).and_then(|key| from_base64(&key).ok());
    let rules = [
        ("upgrade", request.has_token("upgrade", "websocket"), "`websocket`"),
        ("connection", request.has_token("connection", "upgrade"), "`upgrade`"),
        ("sec-websocket-version", request.has_token("sec-websocket-version", "13"), "13"),
        (KEY, key.is_some_and(|key| key.len() == 16), "16 bytes in base64"),
    ];
    rules.into_iter().find(|(_, holds, _)| !holds).map(|(name, _, wanted)| (name, wanted))
}
