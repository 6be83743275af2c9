//! Frames in order, whatever carries them.

use super::lines::{LINE_OVERHEAD, too_much};
use super::{Call, Frame, LineSocket, Socket, Stdio, websocket};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::limits::BODY_BYTES;
use std::collections::VecDeque;
use std::time::{Duration, Instant};
use tungstenite::protocol::WebSocket;

/// How long a target gets to answer our close frame.
const GOODBYE: Duration = Duration::from_secs(1);
/// How long frames that have already come may take to read, once a deadline has passed.
const BACKLOG: Duration = Duration::from_millis(100);

pub enum Link {
    Stdio(Stdio),
    Lines(LineSocket),
    WebSocket(Box<WebSocket<Socket>>),
    Call(Box<Call>),
}

#[derive(Clone)]
pub enum Heard {
    Frame(Frame),
    /// With a WebSocket's `code` and `reason`; otherwise an empty object.
    Closed(Json),
    /// The target broke the rules of the transport.
    Broken(String),
    Nothing,
}

impl Heard {
    pub(super) fn ended() -> Heard {
        Heard::Closed(Json::Object(Object::default()))
    }
}

pub struct Channel {
    pub link: Link,
    /// Frames that a step passed over, which later steps still get.
    waiting: VecDeque<Frame>,
    bytes: usize,
    end: Option<Heard>,
}

impl Channel {
    pub fn new(link: Link) -> Channel {
        Channel { link, waiting: VecDeque::new(), bytes: 0, end: None }
    }

    /// Takes the first frame that is wanted.
    pub fn next(&mut self, deadline: Instant, mut is_wanted: impl FnMut(&Frame) -> bool) -> Heard {
        let found = self.waiting.iter().position(&mut is_wanted);
        if let Some(frame) = found.and_then(|index| self.waiting.remove(index)) {
            return Heard::Frame(frame);
        }
        let mut overtime = None;
        while self.end.is_none() {
            if Instant::now() >= deadline && overtime.get_or_insert_with(Instant::now).elapsed() > BACKLOG {
                break;
            }
            match self.pull(deadline) {
                Heard::Frame(frame) if is_wanted(&frame) => return Heard::Frame(frame),
                Heard::Frame(frame) => self.keep(frame),
                Heard::Nothing if Instant::now() >= deadline => break,
                Heard::Nothing => {}
                end => self.end = Some(end),
            }
        }
        self.end.clone().unwrap_or(Heard::Nothing)
    }

    pub fn send(&mut self, frame: &Frame, deadline: Instant) -> Result<(), String> {
        match &mut self.link {
            Link::Stdio(stdio) => stdio.send(frame),
            Link::Lines(socket) => socket.send(frame, deadline),
            Link::WebSocket(socket) => websocket::send(socket, frame, deadline),
            Link::Call(_) => Err("a held request takes no frames".to_owned()),
        }
    }

    pub fn close_stdin(&mut self) {
        if let Link::Stdio(stdio) = &mut self.link {
            stdio.close_stdin();
        }
    }

    /// Takes every frame that has come. A WebSocket is closed first, which brings in those under way.
    pub fn leftovers(&mut self) -> Vec<Frame> {
        let mut deadline = Instant::now();
        if let Link::WebSocket(socket) = &mut self.link {
            deadline += GOODBYE;
            socket.get_mut().deadline = deadline;
            _ = socket.close(None);
        }
        let end = self.next(deadline, |_| false);
        let mut frames = self.take_waiting();
        // What could not be read as a frame was still sent. A held request may be cut off, though.
        if let (Heard::Broken(why), false) = (end, matches!(self.link, Link::Call(_))) {
            frames.push(Frame::Text(format!("({why})")));
        }
        frames
    }

    /// Takes the frames that were passed over.
    pub fn take_waiting(&mut self) -> Vec<Frame> {
        self.bytes = 0;
        self.waiting.drain(..).collect()
    }

    fn keep(&mut self, frame: Frame) {
        self.bytes += frame.text().len() + LINE_OVERHEAD;
        self.waiting.push_back(frame);
        if self.bytes > BODY_BYTES {
            self.end = Some(Heard::Broken(too_much()));
        }
    }

    fn pull(&mut self, deadline: Instant) -> Heard {
        match &mut self.link {
            Link::Stdio(stdio) => stdio.next(deadline),
            Link::Lines(socket) => socket.next(deadline),
            Link::WebSocket(socket) => websocket::next(socket, deadline),
            Link::Call(call) => call.next(deadline),
        }
    }
}
