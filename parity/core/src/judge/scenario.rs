//! Judges steps and fakes.

use super::Comparison;
use super::ending::{self, Ending};
use crate::fixture::{Call, InterruptionKind, Moment, Operation, Step};
use crate::json::{Json, pointer};
use crate::observation::{ScenarioLog, Traffic};
use crate::report::{Code, Mismatch};
use crate::text::count;

/// A call that goes on longer has ignored its cancellation, even if its own timeout then makes it throw.
const CANCELLATION_MS: u64 = 100;

/// Refuses to judge what the half did not play: whatever it answered, that is no pass.
pub(super) fn lacking(operation: &Operation, traffic: &Traffic) -> Option<Mismatch> {
    let is_interrupted = operation.calls().any(|call| call.interruption.is_some());
    let (capability, what) = match traffic.scenario {
        None if !operation.steps.is_empty() => ("steps", "run `steps`"),
        None if !operation.setting.fakes.is_empty() => ("fakes", "play `fakes`"),
        _ if is_interrupted && !traffic.virtual_clock && !traffic.cancels_in_real_time => {
            ("clock", "be cancelled or crashed with no virtual clock")
        }
        _ => return None,
    };
    Some(incapable(capability, what))
}

pub(super) fn incapable(capability: &str, what: &str) -> Mismatch {
    let message = format!("this half cannot {what}; to be excused, it lists `{capability}` as unsupported");
    Mismatch::new(Code::Capability, "", message)
}

pub(super) fn compare_steps(
    operation: &Operation,
    endings: &Json,
    log: &ScenarioLog,
    is_virtual: bool,
    comparison: &mut Comparison,
) {
    let allowed_ms = CANCELLATION_MS + if is_virtual { 0 } else { 2 * super::wait::LATE_MS };
    let endings = endings.as_array().unwrap_or_default();
    if endings.len() > operation.steps.len() {
        comparison.report(Mismatch::new(Code::Step, "/steps", "more steps ended than there are"));
    }
    for (index, step) in operation.steps.iter().enumerate() {
        let at = format!("/steps/{index}");
        let Some(ending) = endings.get(index) else {
            let message =
                "this step did not run: its input, or an earlier one, needs a value that was not captured";
            comparison.report(Mismatch::new(Code::Step, at, message));
            continue;
        };
        match (step, outcome_of(ending, log.stacks.get(&index))) {
            (Step::Call(call), _) if let Some(missed) = missed_moment(call, ending, &at) => {
                comparison.report(missed)
            }
            (Step::Call(call), Some(outcome)) if !call.is_interrupted_by(InterruptionKind::Crash) => {
                ending::compare(operation, &at, &call.expect, outcome, comparison);
                if let Some(overrun) = log.overruns.get(&index).filter(|time| **time > allowed_ms) {
                    let message = format!("the call went on for {overrun} ms after it was cancelled");
                    comparison.report(Mismatch::new(Code::Step, format!("{at}/cancel"), message));
                }
                // Each other key of the ending counts too.
                if let Some(key) = stray_key(call, ending) {
                    comparison.report(Mismatch::new(Code::Step, pointer::join(&at, key), "not expected"));
                }
            }
            _ => comparison.check(Code::Step, &at, &step.ending(), Some(ending)),
        }
    }
}

fn outcome_of<'a>(ending: &'a Json, stack: Option<&'a String>) -> Option<Ending<'a>> {
    let threw = |error| Ending::Threw { error, items: ending.get("items"), stack };
    ending.get("error").map(threw).or_else(|| ending.get("result").map(Ending::Returned))
}

fn stray_key<'a>(call: &Call, ending: &'a Json) -> Option<&'a str> {
    let own: &[&str] = if ending.get("error").is_some() { &["error", "items"] } else { &["result"] };
    let is_mark = |key: &str| {
        key == InterruptionKind::Cancel.mark() && call.is_interrupted_by(InterruptionKind::Cancel)
    };
    ending.as_object()?.keys().map(String::as_str).find(|key| !own.contains(key) && !is_mark(key))
}

fn missed_moment(call: &Call, ending: &Json, at: &str) -> Option<Mismatch> {
    let interruption = call.interruption.as_ref()?;
    let moment = match &interruption.moment {
        _ if ending.get(interruption.kind.mark()) == Some(&true.into()) => return None,
        Moment::Boundary { name, nth: 1 } => format!("it reached `{name}`"),
        Moment::Boundary { name, nth } => format!("it reached `{name}` {nth} times"),
        Moment::AfterMs(time) => format!("{time} ms had passed"),
    };
    let key = interruption.kind.key();
    let message = format!("the call ended before {moment}, so there was nothing to {key}");
    Some(Mismatch::new(Code::Step, format!("{at}/{key}"), message).between(None, Some(ending.clone())))
}

pub(super) fn compare_fakes(operation: &Operation, log: &ScenarioLog, comparison: &mut Comparison) {
    let fakes = &operation.setting.fakes;
    for name in fakes.keys().chain(log.calls.keys().filter(|name| !fakes.contains_key(*name))) {
        let at = pointer::join("/fakes", name);
        let turns = fakes.get(name).map_or(&[][..], Vec::as_slice);
        let calls = log.calls.get(name).map_or(&[][..], Vec::as_slice);
        if turns.len() != calls.len() {
            let message =
                format!("expected {} of this fake, and {} came", count(turns.len(), "call"), calls.len());
            let mismatch = Mismatch::new(Code::Fake, &at, message);
            comparison.report(mismatch.between(Some(turns.len().into()), Some(calls.len().into())));
        }
        for (index, (turn, args)) in turns.iter().zip(calls).enumerate() {
            comparison.check(Code::Fake, format!("{at}/{index}/args"), &turn.args, Some(args));
        }
    }
}
