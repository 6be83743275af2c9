//! The steps that work on a channel: stdio, a WebSocket, a socket of lines, or a held event stream.

use super::Record;
use super::play::{Play, Turn};
use crate::contract::{Contract, Filter, STDIO};
use crate::wire::{Channel, Frame, Heard, Link};
use sdk_parity_core::json::{Json, Object, pointer};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::{Code, Mismatch};
use sdk_parity_core::text::count;
use std::time::{Duration, Instant};

const NEVER_OPENED: &str = "the channel could not be opened";
const UNREAD_SHOWN: usize = 20;

impl Play<'_> {
    pub(super) fn send(&mut self, turn: &Turn, frame: &Frame) {
        let sent =
            self.channel(turn).ok_or(NEVER_OPENED.to_owned()).and_then(|own| own.send(frame, turn.deadline));
        if let Err(why) = sent {
            self.record.see(&turn.at("send"), false.into());
            self.record.report(Mismatch::new(Code::Frame, turn.at("send"), format!("cannot be sent: {why}")));
        }
    }

    pub(super) fn receive(&mut self, turn: &Turn, expected: &Pattern, of: Option<&Filter>) {
        let (path, from) = (turn.at("frame"), self.record.mismatches.len());
        let frame = match self.hear(turn, turn.deadline, of) {
            Heard::Frame(frame) => frame,
            Heard::Nothing if self.accepts_nothing(expected) => {
                return self.compare(Code::Frame, &path, expected, None);
            }
            Heard::Nothing => {
                return self.record.report(turn.timeout("frame", "no frame came", Some(expected.to_json())));
            }
            end => return self.report_end(&path, "a frame was expected", Some(expected.to_json()), end),
        };
        let value = frame.value();
        self.compare(
            Code::Frame,
            &path,
            expected,
            Some(&frame.value_for(expected.for_half(&self.target.name))),
        );
        match &frame {
            Frame::Event(event) => {
                self.validate(turn, &format!("{path}/data"), event.get("data").unwrap_or(event))
            }
            Frame::Unfinished(_) if self.record.mismatches.len() == from => {
                self.record.report(Mismatch::new(Code::Frame, &path, "the line has no ending"));
            }
            _ => self.validate(turn, &path, &value),
        }
        self.cross_check(turn, &path, &value);
        self.record.show_whole(from, Some(expected.to_json()), value.clone());
        self.record.see(&path, value);
    }

    pub(super) fn silence(&mut self, turn: &Turn, length: Duration, of: Option<&Filter>) {
        let (path, deadline) = (turn.at("silence"), Instant::now() + length);
        // Of a held request that is no event stream, any answer breaks the silence.
        if let Some(Channel { link: Link::Call(call), .. }) = self.channel(turn) {
            call.wait(deadline, |call| call.answer.head.is_some());
            if let Some(head) = call.answer.head.as_ref().filter(|head| !head.is_event_stream()) {
                let answer = Json::object([("status", usize::from(head.status).into())]);
                return self.report_end(
                    &path,
                    "silence was expected",
                    None,
                    Heard::Frame(Frame::Event(answer)),
                );
            }
        }
        match self.hear(turn, deadline, of) {
            Heard::Nothing => {}
            heard => self.report_end(&path, "silence was expected", None, heard),
        }
    }

    pub(super) fn closed(&mut self, turn: &Turn, expected: &Pattern) {
        let path = turn.at("closed");
        match self.hear(turn, turn.deadline, None) {
            Heard::Closed(how) => self.judge(Code::Frame, &path, expected, Some(how)),
            Heard::Nothing => self.record.report(turn.timeout("closed", "the target did not close", None)),
            heard => self.report_end(&path, "a close was expected", None, heard),
        }
        self.channels.shift_remove(&turn.written.channel);
    }

    pub(super) fn drop_channel(&mut self, turn: &Turn) {
        match turn.written.channel.as_str() {
            STDIO => self.server().close_stdin(),
            name => _ = self.channels.shift_remove(name),
        }
    }

    fn channel(&mut self, turn: &Turn) -> Option<&mut Channel> {
        match turn.written.channel.as_str() {
            STDIO => Some(&mut self.server().stdio),
            name => self.channels.get_mut(name),
        }
    }

    /// The next frame that counts. A step's own filter can ask for one that the file ignores.
    fn hear(&mut self, turn: &Turn, deadline: Instant, of: Option<&Filter>) -> Heard {
        let (contract, mut variables) = (self.contract, self.values.variables().clone());
        let Some(channel) = self.channel(turn) else { return Heard::Broken(NEVER_OPENED.to_owned()) };
        channel.next(deadline, |frame| match of {
            Some(filter) => filter.may_fit(frame, &mut variables),
            None => !is_ignored(contract, frame),
        })
    }

    fn accepts_nothing(&mut self, expected: &Pattern) -> bool {
        Comparison::new(&self.target.name, self.values.variables()).accepts(expected, None)
    }

    /// Reports that a channel gave something of another kind than the step waits for.
    fn report_end(&mut self, path: &str, wanted: &str, expected: Option<Json>, heard: Heard) {
        let (what, actual) = match heard {
            Heard::Frame(frame) => ("this came".to_owned(), frame.value()),
            Heard::Closed(how) => {
                ("the target closed the channel".to_owned(), Json::object([("closed", how)]))
            }
            Heard::Broken(why) => (why.clone(), Json::object([("broken", why.into())])),
            Heard::Nothing => return,
        };
        self.record.see(path, actual.clone());
        let mismatch = Mismatch::new(Code::Frame, path, format!("{wanted}, and {what}"));
        self.record.report(mismatch.between(expected, Some(actual)));
    }
}

fn is_ignored(contract: &Contract, frame: &Frame) -> bool {
    contract.ignore_frames.iter().any(|filter| filter.fits(frame, &mut Object::default()))
}

/// Fails on frames that no step has received.
pub(super) fn report_unread(contract: &Contract, channel: &str, mut frames: Vec<Frame>, record: &mut Record) {
    frames.retain(|frame| !is_ignored(contract, frame));
    if frames.is_empty() {
        return;
    }
    let message = match channel {
        STDIO => format!(
            "stdout has {} that no step receives; if it is a log, set `start.stdout` to \"log\"",
            count(frames.len(), "line")
        ),
        _ => format!("{} came that no step receives", count(frames.len(), "frame")),
    };
    let path = pointer::join("/unread", channel);
    let shown: Json = frames.iter().take(UNREAD_SHOWN).map(Frame::value).collect();
    record.see(&path, shown.clone());
    let mismatch = Mismatch::new(Code::Frame, path, message).between(None, Some(shown));
    record.report(Mismatch { is_preview: true, ..mismatch });
}
