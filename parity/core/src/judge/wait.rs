//! Judges `after_ms`: exactly under a virtual clock, and with a tolerance in real time.

use super::Comparison;
use crate::json::{Json, Number};
use crate::observation::Request;
use crate::pattern::Pattern;
use crate::report::{Code, Mismatch};

/// In real time a wait may be this much shorter than expected: timers round.
pub const EARLY_MS: u64 = 20;
/// It may be longer by this much and a tenth: machines are busy.
pub const LATE_MS: u64 = 250;

pub(super) fn compare(
    comparison: &mut Comparison,
    index: usize,
    expected: &Pattern,
    request: &Request,
    is_virtual: bool,
) {
    let Some(waited) = request.waited_ms() else {
        return comparison.report(super::scenario::incapable("clock", "time its requests"));
    };
    let at = format!("/requests/{index}/after_ms");
    let actual = Json::Number(Number::from(waited));
    let window = match expected.for_half(comparison.half) {
        Pattern::Scalar(Json::Number(exact)) => (exact, exact),
        Pattern::Range(low, high) => (low, high),
        _ => return comparison.check(Code::Wait, &at, expected, Some(&actual)),
    };
    let (shortest, longest) = match is_virtual {
        true => (waited, waited),
        false => (waited.saturating_sub(LATE_MS) * 10 / 11, waited + EARLY_MS),
    };
    let how = match window {
        (low, _) if Number::from(longest) < *low => "too soon",
        (_, high) if Number::from(shortest) > *high => "too late",
        _ => return,
    };
    let clock = if is_virtual { "" } else { ", in real time" };
    let mismatch = Mismatch::new(Code::Wait, at, format!("the request came {how}{clock}"));
    comparison.report(mismatch.between(Some(expected.for_half(comparison.half).to_json()), Some(actual)));
}
