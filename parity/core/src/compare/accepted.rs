//! The differences that a fixture has already accepted, through `known` or `$$by_half`.

use crate::compare::contrast::step_path;
use crate::compare::halves::Half;
use crate::compare::sampling::Sampled;
use crate::compare::values::Difference;
use crate::fixture::{Expectation, FrameStep, Known, Operation, Target};
use crate::json::pointer::join;
use crate::judge;
use crate::pattern::{Pattern, entry_for};

pub struct Accepted<'a> {
    /// By half.
    known: Vec<Option<&'a Known>>,
    /// Each `$$by_half` that every half keeps to: its path, in which `*` is any index, and its reason.
    pins: Vec<(String, &'a str)>,
}

impl<'a> Accepted<'a> {
    pub fn of(sampled: &Sampled<'a>, halves: &[Half]) -> Accepted<'a> {
        let operation = sampled.operation;
        let known: Vec<_> =
            halves.iter().map(|half| entry_for(&operation.known, &half.profile.name)).collect();
        let mut pins = pins(operation);
        for runs in sampled.runs.iter().filter(|_| !operation.named_halves().is_empty()) {
            let found = judge::mismatches(operation, &halves[runs.side].profile.name, &runs.observations[0]);
            let is_known = |path: &str| known[runs.side].is_some_and(|known| known.covers(path));
            pins.retain(|(pin, _)| {
                found.iter().all(|wrong| !is_under(pin, &wrong.path) || is_known(&wrong.path))
            });
        }
        Accepted { known, pins }
    }

    pub fn is_known(&self, side: usize, path: &str) -> bool {
        self.known[side].is_some_and(|known| known.covers(path))
    }

    /// Why this difference, which a report gives at `path`, is no finding.
    pub fn reason(&self, difference: &Difference, path: &str) -> Option<&'a str> {
        if let Some((_, reason)) = self.pins.iter().find(|(pin, _)| is_under(pin, path)) {
            return Some(reason);
        }
        let excuse = |side: usize| self.known[side].filter(|known| known.covers(path));
        let known = difference.values.iter().find_map(|(side, _)| excuse(*side))?;
        (!difference.remains_among(|side| excuse(side).is_none())).then_some(known.reason.as_str())
    }
}

/// Whether a path lies under a pin, in which `*` is any index.
pub fn is_under(pin: &str, path: &str) -> bool {
    let mut steps = path.split('/');
    pin.split('/').all(|wanted| steps.next().is_some_and(|step| wanted == "*" || wanted == step))
}

fn pins(operation: &Operation) -> Vec<(String, &str)> {
    let mut pins = Vec::new();
    for (index, exchange) in operation.answered().enumerate() {
        let Some(wire) = &exchange.wire else { continue };
        let at = |part: &str| format!("/requests/{index}/{part}");
        for (number, (_, frame)) in exchange.expected_frames().enumerate() {
            collect_pins(frame, at(&format!("frames/{number}")), &mut pins);
        }
        if let Some(FrameStep::Closed(how)) = exchange.frame_steps().last() {
            collect_pins(how, at("closed"), &mut pins);
        }
        wire.host.iter().for_each(|host| collect_pins(host, at("url"), &mut pins));
        wire.signature.iter().for_each(|own| collect_pins(&own.scope, at("signature"), &mut pins));
        let (Target::Whole(target) | Target::Path(target) | Target::Segments(target)) = &wire.target;
        target.walk(&mut |inner| {
            if let Pattern::ByHalf(choice) = inner {
                pins.push((at("url"), choice.reason.as_str()));
                let has_query =
                    choice.halves.values().any(|own| own.as_str().is_some_and(|own| own.contains('?')));
                pins.extend(has_query.then(|| (at("query"), choice.reason.as_str())));
            }
        });
        collect_pins(&wire.method, at("method"), &mut pins);
        wire.after_ms.iter().for_each(|wait| collect_pins(wait, at("after_ms"), &mut pins));
        collect_pins(&wire.headers, at("headers"), &mut pins);
        wire.query.iter().for_each(|query| collect_pins(query, at("query"), &mut pins));
        wire.body.keyed().iter().for_each(|(_, body)| collect_pins(body, at("body"), &mut pins));
    }
    let steps = operation
        .steps
        .iter()
        .enumerate()
        .filter_map(|(index, step)| Some((Some(index), &step.call()?.expect)));
    for (step, expect) in
        steps.chain(operation.expect.iter().filter(|_| operation.steps.is_empty()).map(|own| (None, own)))
    {
        let at = step_path(step);
        let (result, error) = match expect {
            Expectation::Result(result) => (Some(result), None),
            Expectation::Error { error, items } => (items.as_ref(), Some(error)),
        };
        result.iter().for_each(|result| collect_pins(result, format!("{at}/result"), &mut pins));
        error.iter().for_each(|error| collect_pins(error, format!("{at}/error"), &mut pins));
    }
    for (name, turns) in &operation.setting.fakes {
        let at = |index| format!("{}/{index}/args", join("/fakes", name));
        turns.iter().enumerate().for_each(|(index, turn)| collect_pins(&turn.args, at(index), &mut pins));
    }
    pins
}

/// Adds the path and the reason of each `$$by_half` in a pattern that stands at `at`.
pub fn collect_pins<'a>(pattern: &'a Pattern, at: String, pins: &mut Vec<(String, &'a str)>) {
    match pattern {
        Pattern::ByHalf(choice) => pins.push((at, &choice.reason)),
        Pattern::Object(fields) | Pattern::Partial(fields) => {
            fields.iter().for_each(|(key, field)| collect_pins(field, join(&at, key), pins))
        }
        Pattern::Array(items) => items
            .iter()
            .enumerate()
            .for_each(|(index, item)| collect_pins(item, format!("{at}/{index}"), pins)),
        Pattern::Unordered(items) => {
            items.iter().for_each(|item| collect_pins(item, format!("{at}/*"), pins))
        }
        Pattern::Each(item) => collect_pins(item, format!("{at}/*"), pins),
        Pattern::Optional(inner) => collect_pins(inner, at, pins),
        Pattern::Encoded(inner) => inner.walk(&mut |inner| {
            if let Pattern::ByHalf(choice) = inner {
                pins.push((at.clone(), &choice.reason));
            }
        }),
        _ => {}
    }
}
