//! Compares what a client sent on a WebSocket with its steps.

use super::Comparison;
use super::tables::present_form;
use crate::fixture::{Exchange, FrameStep};
use crate::observation::Frame;
use crate::observation::websocket::Conversation;
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};

/// More frames that nothing expects would say nothing new.
const EXTRA_SHOWN: usize = 10;

pub(super) fn compare(comparison: &mut Comparison, number: usize, exchange: &Exchange, seen: &Conversation) {
    let at = |part: &str| format!("/requests/{number}/{part}");
    if let Some(why) = &seen.broken {
        comparison.report(Mismatch::new(Code::Frame, at("frames"), format!("a frame cannot be read: {why}")));
    }
    let mut expected = exchange.expected_frames().map(|(_, own)| own);
    let count = exchange.expected_frames().count();
    for index in 0..count.max(seen.frames.len().min(count + EXTRA_SHOWN)) {
        let expected = expected.next().unwrap_or(&Pattern::Absent);
        compare_frame(comparison, &at(&format!("frames/{index}")), expected, seen.frames.get(index));
    }
    let mut pongs = seen.pongs.iter();
    for step in exchange.frame_steps() {
        match step {
            FrameStep::Ping(text) if !pongs.any(|own| own.as_str() == Some(text)) => {
                let mismatch = Mismatch::new(Code::Frame, at("pongs"), "a ping was not answered");
                comparison.report(mismatch.between(Some(text.as_str().into()), None));
            }
            FrameStep::Closed(how) => comparison.check(Code::Frame, at("closed"), how, seen.closed.as_ref()),
            _ => {}
        }
    }
}

pub(crate) fn compare_frame(
    comparison: &mut Comparison,
    at: &str,
    expected: &Pattern,
    frame: Option<&Frame>,
) {
    let value = frame.map(|own| own.value_for(present_form(expected, comparison.half)));
    comparison.check(Code::Frame, at, expected, value.as_ref());
}
