//! The `after_ms` of a request that follows a `Retry-After`.

use super::generalise::matcher;
use sdk_parity_core::compare::pace::Pace;
use sdk_parity_core::json::{Json, Number};
use sdk_parity_core::limits::WAIT_MS;

/// The wait itself if a virtual clock shows no jitter, and otherwise the span in which all runs lie: before,
/// at or after the time that was asked. None if that would allow any wait.
pub fn pinned(paces: &[Pace]) -> Option<Json> {
    let (first, number) = (*paces.first()?, |time: u64| Json::Number(Number::from(time)));
    if paces.iter().all(|own| own.is_virtual && own.waited_ms == first.waited_ms) {
        return Some(number(first.waited_ms));
    }
    let shortest = if paces.iter().any(|own| own.is_early()) { 0 } else { first.asked_ms };
    let longest = match paces {
        all if all.iter().all(|own| own.is_early()) => first.asked_ms.saturating_sub(1),
        all if all.iter().all(|own| own.waited_ms <= first.longest_ms()) => first.longest_ms(),
        _ if shortest == 0 => return None,
        _ => WAIT_MS.max(shortest),
    };
    Some(matcher("$$range", Json::from_iter([shortest, longest].map(number))))
}
