//! The judge: compares an observation with its operation, and reports every mismatch.

mod body;
mod checks;
pub(crate) mod count;
mod ending;
pub(crate) mod frames;
pub mod known;
mod large;
mod leaks;
pub mod near_miss;
mod repeat;
mod request;
mod scenario;
mod tables;
mod unordered;
mod value;
pub mod wait;

pub use checks::passed_checks;
pub use repeat::Unchecked;
pub use value::Comparison;

use crate::fixture::{Fixtures, Ignore, Operation, Wire};
use crate::json::{Json, Map};
use crate::limits::EXTRA_REQUESTS;
use crate::mask::Mask;
use crate::observation::special::{Special, SpecialKind};
use crate::observation::{CrashKind, Observation, Outcome, Request, Traffic};
use crate::pattern::{ambiguity, entry_for};
use crate::report::{Code, Mismatch, Row};
use ending::Ending;
use std::collections::HashSet;

/// The verdict on one operation in one half, with `known` applied.
pub fn verdict(fixtures: &Fixtures, index: usize, half: &str, observation: &Observation) -> Row {
    let operation = &*fixtures.operations[index].briefly();
    let mut found = mismatches(operation, half, observation);
    let known = entry_for(&operation.known, half);
    if let Some(known) = known {
        known::excuse(known, &mut found);
    }
    found.extend(ambiguity(&operation.known, half).map(|why| Mismatch::new(Code::StaleKnown, "", why)));
    if !found.is_empty() {
        let mask = Mask::for_run(operation, &observation.traffic.requests);
        found.iter_mut().for_each(|mismatch| mask.mismatch(mismatch));
    }
    Row { reason: known.map(|known| known.reason.clone()), ..Row::of(fixtures, index, half, found) }
}

/// Every way in which the observation differs from the operation, before `known`.
pub fn mismatches(operation: &Operation, half: &str, observation: &Observation) -> Vec<Mismatch> {
    let has_ended = matches!(observation.outcome, Outcome::Result(_) | Outcome::Error { .. });
    if let Some(lack) = scenario::lacking(operation, &observation.traffic).filter(|_| has_ended) {
        return vec![lack];
    }
    let mut captures = Map::default();
    let mut comparison = Comparison::binding(half, &mut captures).with_dates_of(observation);
    compare(operation, observation, &mut comparison);
    // That reading has only bound the captures, so that a `$$ref` may stand before its `$$capture`.
    if comparison.has_met_a_name() {
        comparison = Comparison::new(half, &mut captures).with_dates_of(observation);
        compare(operation, observation, &mut comparison);
    }
    let mut found = comparison.into_mismatches();
    if operation.has_times() {
        let mut seen = HashSet::new();
        found.retain(|own| seen.insert((own.path.clone(), own.message.clone(), own.actual.to_string())));
    }
    // The null that stands in for such a value is ours, and not the SDK's.
    let not_json: Vec<Mismatch> = not_json(observation).filter(|_| !operation.is_request_only).collect();
    let paths: HashSet<&String> = not_json.iter().map(|mismatch| &mismatch.path).collect();
    found.retain(|other| !paths.contains(&other.path));
    found.extend(not_json);
    found.extend(leaks::find(operation, observation));
    found
}

/// A mismatch for each value of a result or an error that has no JSON form.
pub fn not_json(observation: &Observation) -> impl Iterator<Item = Mismatch> {
    let mismatch = |Special { path, kind }: &Special| {
        let SpecialKind::NotJson(what) = kind else { return None };
        let root = path.split('/').find(|step| matches!(*step, "result" | "error"));
        let code = if root == Some("error") { Code::Error } else { Code::Result };
        Some(Mismatch::new(code, path, format!("{what} has no JSON form")))
    };
    observation.traffic.special.iter().filter_map(mismatch)
}

/// Binds what a request captures, and tells how far it is from the wire: 0 if it matches.
pub(crate) fn try_request(
    wire: &Wire,
    request: &Request,
    ignore: &Ignore,
    half: &str,
    captures: &mut Map<Json>,
) -> usize {
    let mut comparison = Comparison::binding(half, captures);
    request::compare(&mut comparison, 0, wire, request, ignore);
    // The endpoint says more about which exchange was meant than any number of details.
    let weight =
        |mismatch: &Mismatch| if matches!(mismatch.code, Code::Method | Code::Url) { 1000 } else { 1 };
    comparison.into_mismatches().iter().map(weight).sum()
}

fn compare(operation: &Operation, observation: &Observation, comparison: &mut Comparison) {
    let Observation { traffic, outcome } = observation;
    for escape in &traffic.escaped {
        comparison.report(Mismatch::new(Code::EscapedRequest, "/requests", escape));
    }
    // What a broken handler did not get round to sending is no finding of its own.
    if !matches!(outcome, Outcome::Crash(_)) {
        compare_traffic(operation, traffic, outcome, comparison);
        traffic.scenario.iter().for_each(|log| scenario::compare_fakes(operation, log, comparison));
    }
    match (outcome, &traffic.scenario, &operation.expect) {
        (Outcome::Result(_) | Outcome::Error { .. }, ..) if operation.is_request_only => {}
        (Outcome::Result(endings), Some(log), _) if !operation.steps.is_empty() => {
            scenario::compare_steps(operation, endings, log, !traffic.cancels_in_real_time, comparison)
        }
        (Outcome::Result(result), _, Some(expect)) => {
            ending::compare(operation, "", expect, Ending::Returned(result), comparison)
        }
        (Outcome::Error { error, items, stack }, _, Some(expect)) => {
            let ending = Ending::Threw { error, items: items.as_ref(), stack: stack.as_ref() };
            ending::compare(operation, "", expect, ending, comparison)
        }
        _ => breakdown(operation, outcome).into_iter().for_each(|mismatch| comparison.report(mismatch)),
    }
}

fn compare_traffic(operation: &Operation, traffic: &Traffic, outcome: &Outcome, comparison: &mut Comparison) {
    let has_sent_nothing = traffic.requests.is_empty() && traffic.escaped.is_empty();
    for mut mismatch in count::mismatches(operation, traffic) {
        match traffic.hint {
            _ if !has_sent_nothing || traffic.refused > 0 => {}
            Some(hint) => mismatch.message += &format!("; {hint}"),
            None if matches!(outcome, Outcome::Error { .. }) => {
                mismatch.message +=
                    "; if the client has sockets of its own, its half needs `urls` set to \"rewrite\""
            }
            None => {}
        }
        // Nothing else would show it, since the ending is not judged.
        if operation.is_request_only
            && has_sent_nothing
            && let Outcome::Error { error, stack, .. } = outcome
        {
            let mut shown = error.clone();
            Mask::for_operation(operation).value_at("/error", &mut shown);
            let said = shown.get("message").unwrap_or(&shown).to_string();
            mismatch.message =
                format!("the call threw {}: {}", crate::text::shorten(&said, 200), mismatch.message);
            mismatch = mismatch.with_detail(stack.clone());
        }
        comparison.report(mismatch);
    }
    for (request, number) in traffic.requests.iter().zip(operation.request_numbers(&traffic.requests)) {
        let Some(exchange) = request.exchange.and_then(|own| operation.exchanges.get(own)) else { continue };
        let Some(wire) = &exchange.wire else { continue };
        request::compare(comparison, number, wire, request, &operation.ignore);
        if let Some(expected) = &wire.after_ms {
            wait::compare(comparison, number, expected, request, traffic.virtual_clock);
        }
        if wire.upgrades {
            frames::compare(
                comparison,
                number,
                exchange,
                request.websocket.as_deref().unwrap_or(&Default::default()),
            );
        }
    }
}

/// Why a handler gave neither a result nor an error.
fn breakdown(operation: &Operation, outcome: &Outcome) -> Option<Mismatch> {
    Some(match outcome {
        Outcome::Result(_) | Outcome::Error { .. } => return None,

        Outcome::Crash(crash) => {
            let code = match crash.kind {
                CrashKind::MissingCallee => Code::MissingHandler,
                CrashKind::MissingParameter => Code::MissingParameter,
                _ => Code::Crash,
            };
            Mismatch::new(code, "", &crash.message).with_detail(crash.stack.clone())
        }
        Outcome::Timeout { log } => {
            let message = format!("the handler did not finish within {} ms", operation.timeout_ms);
            Mismatch::new(Code::Timeout, "", message).with_detail(log.clone())
        }
        Outcome::Stopped => {
            let message =
                format!("stopped as a retry loop, after {EXTRA_REQUESTS} requests beyond the script");
            Mismatch::new(Code::Timeout, "", message)
        }
    })
}
