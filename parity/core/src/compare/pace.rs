//! Whether a client waited as long as `Retry-After` asked. Other waits are not compared: they hold
//! jitter, which no two languages draw alike.

use crate::fixture::Operation;
use crate::judge::wait::EARLY_MS;
use crate::observation::Traffic;
use std::time::UNIX_EPOCH;

#[derive(Clone, Copy, Debug)]
pub struct Pace {
    pub waited_ms: u64,
    pub asked_ms: u64,
    pub is_virtual: bool,
}

impl Pace {
    /// The longest wait that is on time.
    pub fn longest_ms(self) -> u64 {
        self.asked_ms + self.asked_ms / 4 + 100
    }

    pub fn is_early(self) -> bool {
        self.waited_ms + if self.is_virtual { 0 } else { EARLY_MS } < self.asked_ms
    }

    /// In real time none is late: the machine may have been busy.
    pub fn verdict(self) -> &'static str {
        match self.is_early() {
            true => "early",
            false if self.is_virtual && self.waited_ms > self.longest_ms() => "late",
            false => "on time",
        }
    }
}

/// Of the request at `index`; none unless the reply before it asked for a wait.
pub fn of(operation: &Operation, traffic: &Traffic, index: usize) -> Option<Pace> {
    let previous = &traffic.requests[index.checked_sub(1)?];
    let (exchange, is_virtual) = (previous.exchange?, traffic.virtual_clock);
    // The next step is a new call, and owes no wait.
    if operation.calls().any(|call| call.exchanges.end == exchange + 1) {
        return None;
    }
    let headers = &operation.exchanges.get(exchange)?.reply.headers;
    let asked = headers.iter().find(|(name, _)| name.eq_ignore_ascii_case("retry-after"))?.1.as_str()?;
    let until_date = || {
        let date = httpdate::parse_http_date(asked).ok()?.duration_since(UNIX_EPOCH).ok()?;
        let now = operation.setting.clock.filter(|_| is_virtual)? + previous.replied_us? / 1000;
        Some((date.as_millis() as u64).saturating_sub(now))
    };
    let asked_ms = asked.parse::<u32>().ok().map(|seconds| u64::from(seconds) * 1000).or_else(until_date)?;
    Some(Pace { waited_ms: traffic.requests[index].waited_ms()?, asked_ms, is_virtual })
}
