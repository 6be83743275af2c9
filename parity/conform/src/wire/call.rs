//! One HTTP request on a connection of its own, and as much of its answer as has come.

use super::address::is_timeout;
use super::response::{Decoder, SWITCHING_PROTOCOLS};
use super::{Address, Frame, Heard, Socket};
use crate::contract::Request;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::encoding::{unpack, unpack_start};
use sdk_parity_core::stream::Events;
use std::collections::VecDeque;
use std::io::{Read, Write};
use std::time::{Duration, Instant};

/// How long a write may block before we look for an early answer.
const WRITE_SLICE: Duration = Duration::from_millis(20);

/// How long a target may take to close, once its answer is whole and we have closed our side.
const CLOSING: Duration = Duration::from_millis(500);

pub struct Call {
    pub(super) socket: Socket,
    pub answer: Decoder,
    /// Why the answer will never be whole.
    pub broken: Option<String>,
    /// The events of an event stream that no step has taken.
    pub events: VecDeque<Json>,
    parser: Events,
    parsed_bytes: usize,
}

impl Call {
    pub fn open(address: &Address, request: &Request, deadline: Instant) -> Result<Call, String> {
        let mut call = Call {
            socket: address.dial(deadline)?,
            answer: Decoder::new(&request.method),
            broken: None,
            events: VecDeque::new(),
            parser: Events::default(),
            parsed_bytes: 0,
        };
        let bytes = encode(address, request);
        let mut unsent = &bytes[..];
        // A server may refuse a large body without reading it, so a failed write is no failure yet.
        while !unsent.is_empty() && call.answer.head.is_none() && !call.is_over() {
            if Instant::now() >= deadline {
                return Err("the target did not read the whole request in time".to_owned());
            }
            call.socket.deadline = Instant::now() + WRITE_SLICE;
            match call.socket.write(unsent) {
                Ok(count) => unsent = &unsent[count..],
                Err(error) if is_timeout(&error) => call.read(Instant::now()),
                Err(_) => break,
            }
        }
        Ok(call)
    }

    pub fn is_over(&self) -> bool {
        self.answer.is_whole() || self.broken.is_some()
    }

    /// Reads until there is enough or the call is over, and tells whether that was in time.
    pub fn wait(&mut self, deadline: Instant, is_enough: impl Fn(&Call) -> bool) -> bool {
        let mut in_time = true;
        while !is_enough(self) && !self.is_over() {
            if !in_time {
                return false;
            }
            in_time = Instant::now() < deadline;
            self.read(deadline);
        }
        true
    }

    /// Looks for bytes after a whole answer, which may come in a later packet.
    pub fn finish(&mut self) {
        let is_upgrade = self.answer.head.as_ref().is_some_and(|head| head.status == SWITCHING_PROTOCOLS);
        if self.answer.is_whole() && self.broken.is_none() && !is_upgrade {
            self.socket.close_writing();
            self.socket.deadline = Instant::now() + CLOSING;
            let mut byte = [0];
            let count = self.socket.read(&mut byte).unwrap_or(0);
            self.broken = self.answer.feed(&byte[..count]).err();
        }
    }

    pub(super) fn next(&mut self, deadline: Instant) -> Heard {
        self.wait(deadline, |call| !call.events.is_empty());
        match (self.events.pop_front(), &self.broken) {
            (Some(event), _) => Heard::Frame(Frame::Event(event)),
            (None, Some(why)) => Heard::Broken(why.clone()),
            (None, None) if self.is_over() => Heard::ended(),
            (None, None) => Heard::Nothing,
        }
    }

    fn read(&mut self, deadline: Instant) {
        let mut piece = [0; 1 << 16];
        self.socket.deadline = deadline;
        let decoded = match self.socket.read(&mut piece) {
            Ok(0) => self.answer.close(),
            Ok(count) => self.answer.feed(&piece[..count]),
            Err(error) if is_timeout(&error) => Ok(()),
            Err(error) => Err(format!("the connection broke: {error}")),
        };
        self.broken = decoded.err();
        let Some(head) = &self.answer.head else { return };
        let encoding = head.header("content-encoding").unwrap_or_default();
        if head.is_event_stream() {
            let so_far = unpack_start(encoding, &self.answer.body);
            self.events.extend(self.parser.feed(so_far.get(self.parsed_bytes..).unwrap_or_default()));
            self.parsed_bytes = self.parsed_bytes.max(so_far.len());
        }
        if self.answer.is_whole() && self.broken.is_none() {
            match unpack(encoding, &self.answer.body) {
                Ok(unpacked) => self.answer.body = unpacked.into_owned(),
                Err(why) => self.broken = Some(why),
            }
        }
    }
}

fn encode(address: &Address, request: &Request) -> Vec<u8> {
    let body = request.body.as_ref().map(|body| body.repeat(request.repeat));
    let mut headers = request.headers.clone();
    if !headers.contains_key("host") {
        headers.shift_insert(0, "host".to_owned(), address.host.clone());
    }
    let has_length = body.is_some() || matches!(request.method.as_str(), "POST" | "PUT" | "PATCH");
    if has_length && !headers.contains_key("transfer-encoding") {
        let length = body.as_ref().map_or(0, Vec::len);
        headers.entry("content-length".to_owned()).or_insert_with(|| length.to_string());
    }
    let lines: String = headers.iter().map(|(name, value)| format!("{name}: {value}\r\n")).collect();
    let head = format!("{} {} HTTP/1.1\r\n{lines}\r\n", request.method, address.target(&request.path));
    // The loader lets only Latin-1 into a head.
    let mut bytes: Vec<u8> = head.chars().map(|character| character as u8).collect();
    bytes.append(&mut body.unwrap_or_default());
    bytes
}
