//! A WebSocket client. The handshake is an ordinary call, so that a refusal can be judged like any answer.

use super::address::is_timeout;
use super::{Address, Call, Frame, Heard, Link, Socket};
use crate::contract::Request;
use sdk_parity_core::json::Map;
use sdk_parity_mock::frames::{Received, message};
use std::time::Instant;
use tungstenite::Error;
use tungstenite::handshake::{client::generate_key, derive_accept_key};
use tungstenite::protocol::{Role, WebSocket};

const PROTOCOL: &str = "sec-websocket-protocol";

pub struct Handshake {
    pub call: Call,
    sent: Map<String>,
}

impl Handshake {
    pub fn open(
        address: &Address,
        path: &str,
        own: &Map<String>,
        deadline: Instant,
    ) -> Result<Handshake, String> {
        let usual = [
            ("connection", "Upgrade"),
            ("upgrade", "websocket"),
            ("sec-websocket-version", "13"),
            ("sec-websocket-key", &generate_key()),
        ];
        let headers =
            usual.iter().map(|(name, value)| (name.to_string(), value.to_string())).chain(own.clone());
        let request = Request {
            method: "GET".into(),
            path: path.into(),
            headers: headers.collect(),
            body: None,
            repeat: 1,
        };
        Ok(Handshake { call: Call::open(address, &request, deadline)?, sent: request.headers })
    }

    /// The connection after a 101, or the header for which a real client would give up, and why.
    pub fn finish(self) -> Result<Link, (&'static str, &'static str)> {
        let header = |name| self.call.answer.head.as_ref().and_then(|head| head.header(name));
        let has_token = |list: Option<&str>, token: &str| {
            list.is_some_and(|list| list.split(',').any(|each| each.trim().eq_ignore_ascii_case(token)))
        };
        let accept = derive_accept_key(self.sent["sec-websocket-key"].as_bytes());
        let offered = self.sent.get(PROTOCOL).map(String::as_str);
        let rules = [
            ("upgrade", has_token(header("upgrade"), "websocket"), "it does not name `websocket`"),
            ("connection", has_token(header("connection"), "upgrade"), "it does not name `upgrade`"),
            (
                "sec-websocket-accept",
                header("sec-websocket-accept") == Some(&accept),
                "it does not answer the key",
            ),
            (
                PROTOCOL,
                header(PROTOCOL).is_none_or(|chosen| has_token(offered, chosen)),
                "this was not offered",
            ),
            ("sec-websocket-extensions", header("sec-websocket-extensions").is_none(), "none is supported"),
        ];
        if let Some((name, _, why)) = rules.into_iter().find(|(_, holds, _)| !holds) {
            return Err((name, why));
        }
        let Call { socket, answer, .. } = self.call;
        Ok(Link::WebSocket(Box::new(WebSocket::from_partially_read(socket, answer.rest, Role::Client, None))))
    }
}

pub(super) fn next(socket: &mut WebSocket<Socket>, deadline: Instant) -> Heard {
    socket.get_mut().deadline = deadline;
    loop {
        let read = socket.read();
        if matches!(&read, Err(Error::Io(error)) if is_timeout(error)) {
            return Heard::Nothing;
        }
        return match Received::of(read) {
            Some(Received::Frame(frame)) => Heard::Frame(frame),
            Some(Received::Closed(how)) => {
                // Sends the close frame that answers it.
                _ = socket.flush();
                Heard::Closed(how)
            }
            Some(Received::Broken(why)) => Heard::Broken(why),
            _ if Instant::now() < deadline => continue,
            _ => Heard::Nothing,
        };
    }
}

pub(super) fn send(socket: &mut WebSocket<Socket>, frame: &Frame, deadline: Instant) -> Result<(), String> {
    socket.get_mut().deadline = deadline;
    socket.send(message(frame)).map_err(|error| error.to_string())
}
