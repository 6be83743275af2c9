//! Whether a client waited as long as `Retry-After` asked. Other waits are not compared: they hold
//! jitter, which no two languages draw alike.

use crate::fixture::Operation;
use crate::observation::Traffic;
use std::time::UNIX_EPOCH;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub waited_ms: u64,
    /// "early", "on time" or "late".
    pub verdict: &'static str,
}

/// Of the request at `index`; none unless time was virtual, and the reply before it asked for a wait.
pub fn of(operation: &Operation, traffic: &Traffic, index: usize) -> Option<Pace> {
    let previous = &traffic.requests[index.checked_sub(1).filter(|_| traffic.virtual_clock)?];
    let headers = &operation.exchanges.get(previous.exchange?)?.reply.headers;
    let asked = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?.1.as_str()?;
    let until_date = || {
        let date = httpdate::parse_http_date(asked).ok()?.duration_since(UNIX_EPOCH).ok()?;
        Some((date.as_millis() as u64).saturating_sub(operation.setting.clock? + previous.replied_us? / 1000))
    };
    let asked_ms = asked.parse::<u32>().ok().map(|seconds| u64::from(seconds) * 1000).or_else(until_date)?;
    let waited_ms = traffic.requests[index].waited_ms()?;
    let verdict = match waited_ms.checked_sub(asked_ms) {
        None => "early",
        Some(excess) if excess > asked_ms / 4 + 100 => "late",
        Some(_) => "on time",
    };
    Some(Pace { waited_ms, verdict })
}
