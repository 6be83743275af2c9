//! A WebSocket client. The handshake is an ordinary call, so that a refusal can be judged like any answer.

use super::address::is_timeout;
use super::{Address, Call, Frame, Heard, Link, Socket};
use crate::contract::Request;
use sdk_parity_core::json::{Json, Map};
use std::time::Instant;
use tungstenite::error::ProtocolError;
use tungstenite::handshake::{client::generate_key, derive_accept_key};
use tungstenite::protocol::{Role, WebSocket};
use tungstenite::{Error, Message};

/// The codes that RFC 6455 reserves for a close frame with no code, and for no close frame.
const NO_STATUS: u16 = 1005;
const ABNORMAL: u16 = 1006;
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
    let closed = |code: u16, reason: &str| {
        Heard::Closed(Json::object([("code", usize::from(code).into()), ("reason", reason.into())]))
    };
    socket.get_mut().deadline = deadline;
    loop {
        return match socket.read() {
            Ok(Message::Text(text)) => Heard::Frame(Frame::Text(text.to_string())),
            Ok(Message::Binary(bytes)) => Heard::Frame(Frame::Binary(bytes.into())),
            Ok(Message::Close(frame)) => {
                // Sends the close frame that answers it.
                _ = socket.flush();
                frame.map_or(closed(NO_STATUS, ""), |frame| closed(frame.code.into(), &frame.reason))
            }
            Ok(_) if Instant::now() < deadline => continue,
            Ok(_) => Heard::Nothing,
            Err(Error::Io(error)) if is_timeout(&error) => Heard::Nothing,
            Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                closed(ABNORMAL, "")
            }
            Err(error) => Heard::Broken(error.to_string()),
        };
    }
}

pub(super) fn send(socket: &mut WebSocket<Socket>, frame: &Frame, deadline: Instant) -> Result<(), String> {
    socket.get_mut().deadline = deadline;
    let message = match frame {
        Frame::Binary(bytes) => Message::binary(bytes.clone()),
        text => Message::text(text.text().into_owned()),
    };
    socket.send(message).map_err(|error| error.to_string())
}
