//! Each fault, at each exchange.

use super::change::{CLOCK_MS, Change, Edit, Family};
use super::headers::with_headers;
use super::replies::{ERRORS, error};
use super::seed::Seed;
use super::{pieces, redirects};
use sdk_parity_core::compare::finding::Rank::Likely;
use sdk_parity_core::fixture::{Content, Fault, Reply};
use sdk_parity_core::stream;
use std::time::{Duration, UNIX_EPOCH};

/// More failures in a row than a client is likely to sit through.
const OUTAGE: usize = 8;

/// With `is_alone`, also the statuses that are otherwise among the changes to replies.
pub fn changes(seed: &Seed, is_alone: bool) -> Vec<Change> {
    let mut all = Vec::new();
    for (exchange, own) in
        seed.operation.exchanges.iter().enumerate().filter(|(_, own)| own.reply.fault.is_none())
    {
        let mut before = |reply: Reply, times: usize, words: &str, family, rank| {
            let words = if times > 1 { format!("{words}, {times} times") } else { words.to_owned() };
            let edit = Edit::Before { exchange, replies: vec![reply; times], words };
            all.push(Change::new(
                edit,
                family,
                rank,
                if family == Family::Silence { 2 } else { u8::from(times > 1) },
            ));
        };
        let bare = |fault| Reply { fault: Some(fault), ..Reply::default() };
        let partial = |fault| Reply { fault: Some(fault), ..first_half(&own.reply) };
        before(bare(Fault::Reset), 1, "is a reset connection", Family::Connection, Likely);
        before(bare(Fault::Reset), OUTAGE, "is a reset connection", Family::Connection, Likely);
        before(bare(Fault::Refuse), 1, "is a refused connection", Family::Connection, Likely);
        before(bare(Fault::Hang), 1, "never comes", Family::Silence, Likely);
        if !matches!(own.reply.status, Some(204 | 304)) {
            before(partial(Fault::Truncate), 1, "is cut off halfway", Family::Broken, Likely);
            before(partial(Fault::Reset), 1, "is reset halfway", Family::Broken, Likely);
        }
        let is_new = |status: &u16| is_alone || ERRORS.iter().all(|(own, _)| own != status);
        for status in [503, 500, 429, 502, 504, 408, 409, 400].into_iter().filter(is_new) {
            before(error(status), 1, &format!("is a {status}"), Family::Status, Likely);
        }
        before(error(503), OUTAGE, "is a 503", Family::Status, Likely);
        let later = Duration::from_millis(seed.operation.setting.clock.unwrap_or(CLOCK_MS) + 20_000);
        for seconds in ["0", "2", "30", &httpdate::fmt_http_date(UNIX_EPOCH + later)] {
            let words = format!("is a 429 with Retry-After: {seconds}");
            before(
                with_headers(&error(429), &[("retry-after", seconds)]),
                1,
                &words,
                Family::RetryAfter,
                Likely,
            );
        }
        all.extend(redirects::changes(seed, exchange));
    }
    all
}

fn first_half(reply: &Reply) -> Reply {
    let mut reply = match &reply.content {
        Content::Json(body) => {
            let text = super::replies::with_text(200, "application/json", &body.to_json().to_string());
            Reply { status: reply.status, ..text }
        }
        _ => reply.clone(),
    };
    reply.headers.retain(|(name, _)| !name.eq_ignore_ascii_case("content-length"));
    pieces::splice(&reply, stream::bytes(&reply).len() / 2..usize::MAX, b"")
}
