//! Decodes an HTTP/1 response from bytes, in whatever pieces they come.

use sdk_parity_core::framing::{self, Framer};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::limits::HEADERS;
use sdk_parity_core::observation::headers::joined;

pub const SWITCHING_PROTOCOLS: u16 = 101;

#[derive(Debug, PartialEq, Eq)]
pub struct Head {
    pub status: u16,
    /// By lower-case name, with repeated ones joined.
    pub headers: Object,
}

#[derive(Default)]
pub struct Decoder {
    pub head: Option<Head>,
    pub body: Vec<u8>,
    /// What has come and is not used yet. After a 101, the start of the new protocol.
    pub rest: Vec<u8>,
    /// Whether the request was a HEAD, whose answer has a length but no body.
    answers_head: bool,
    framer: Framer,
}

impl Head {
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name).and_then(Json::as_str)
    }

    pub fn is_event_stream(&self) -> bool {
        let media_type = self.header("content-type").and_then(|value| value.split(';').next());
        media_type.is_some_and(|name| name.trim().eq_ignore_ascii_case("text/event-stream"))
    }
}

impl Decoder {
    pub fn new(method: &str) -> Decoder {
        Decoder { answers_head: method == "HEAD", ..Decoder::default() }
    }

    pub fn is_whole(&self) -> bool {
        self.head.is_some() && self.framer.is_whole()
    }

    pub fn feed(&mut self, bytes: &[u8]) -> Result<(), String> {
        self.rest.extend_from_slice(bytes);
        self.advance().map_err(|why| format!("the answer cannot be read: {why}"))
    }

    /// The connection has closed, which only a body of no stated length may end with.
    pub fn close(&mut self) -> Result<(), String> {
        match self.head {
            None => Err("the connection closed with no answer".to_owned()),
            Some(_) if self.framer.close() => Ok(()),
            Some(_) => Err("the connection closed before the end of the body".to_owned()),
        }
    }

    fn advance(&mut self) -> Result<(), String> {
        while self.head.is_none() && self.read_head()? {}
        let Some(head) = &self.head else { return Ok(()) };
        let used = self.framer.feed(&self.rest, &mut self.body)?;
        self.rest.drain(..used);
        // A client would take such bytes for the start of its next answer.
        match head.status {
            _ if self.rest.is_empty() || !self.framer.is_whole() => Ok(()),
            SWITCHING_PROTOCOLS => Ok(()),
            status @ (204 | 304) => Err(format!("it has a body, which a {status} must not have")),
            _ if self.answers_head => Err("it has a body, which an answer to HEAD must not have".to_owned()),
            _ => Err("more bytes follow the end that its `content-length` or last chunk states".to_owned()),
        }
    }

    /// Tells whether there was one. An interim head is passed over.
    fn read_head(&mut self) -> Result<bool, String> {
        let mut slots = [httparse::EMPTY_HEADER; HEADERS];
        let mut parsed = httparse::Response::new(&mut slots);
        let Some(length) = framing::head_length(parsed.parse(&self.rest), &self.rest)? else {
            return Ok(false);
        };
        let head = Head {
            status: parsed.code.unwrap_or_default(),
            headers: joined(&framing::headers(parsed.headers)),
        };
        self.rest.drain(..length);
        self.framer = match head.status {
            100 | 102..=199 => return Ok(true),
            SWITCHING_PROTOCOLS | 204 | 304 => Framer::default(),
            _ if self.answers_head => Framer::default(),
            _ => Framer::stated(head.header("transfer-encoding"), head.header("content-length"))?
                .unwrap_or_else(Framer::until_close),
        };
        self.head = Some(head);
        Ok(true)
    }
}
