//! WebSocket messages as frames, for the mock and for a client alike.

use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Frame;
use tungstenite::error::ProtocolError;
use tungstenite::{Error, Message};

/// The codes that RFC 6455 reserves for a close frame with no code, and for no close frame.
const NO_STATUS: u16 = 1005;
const ABNORMAL: u16 = 1006;

pub enum Received {
    Frame(Frame),
    Pong(Json),
    /// With its `code` and `reason`.
    Closed(Json),
    /// The peer broke the protocol.
    Broken(String),
}

impl Received {
    /// None for a ping, which the library answers.
    pub fn of(read: Result<Message, Error>) -> Option<Received> {
        let closed = |code: u16, reason: &str| {
            Received::Closed(Json::object([("code", usize::from(code).into()), ("reason", reason.into())]))
        };
        Some(match read {
            Ok(Message::Text(text)) => Received::Frame(Frame::Text(text.to_string())),
            Ok(Message::Binary(bytes)) => Received::Frame(Frame::Binary(Bytes(bytes.into()))),
            Ok(Message::Pong(bytes)) => Received::Pong(Json::from_bytes(&bytes)),
            Ok(Message::Close(Some(frame))) => closed(frame.code.into(), &frame.reason),
            Ok(Message::Close(None)) => closed(NO_STATUS, ""),
            Ok(Message::Ping(_) | Message::Frame(_)) => return None,
            Err(Error::Io(_) | Error::Protocol(ProtocolError::ResetWithoutClosingHandshake)) => {
                closed(ABNORMAL, "")
            }
            Err(error) => Received::Broken(error.to_string()),
        })
    }
}

pub fn message(frame: &Frame) -> Message {
    match frame {
        Frame::Binary(Bytes(bytes)) => Message::binary(bytes.clone()),
        text => Message::text(text.text().into_owned()),
    }
}
