//! The judge: compares an observation with its operation, and reports every mismatch.

pub mod body;
mod checks;
pub mod headers;
pub mod known;
mod leaks;
pub mod multipart;
pub mod near_miss;
mod repeat;
mod request;
mod scenario;
mod tables;
mod unordered;
mod value;
mod verbatim;
pub mod wait;

pub use checks::passed_checks;
pub use repeat::Residue;
pub use value::Comparison;

use crate::fixture::{Expectation, Fixtures, Ignore, Operation, Wire};
use crate::json::{Json, Map};
use crate::limits::EXTRA_REQUESTS;
use crate::observation::{Observation, Outcome, Request, Traffic};
use crate::pattern::entry_for;
use crate::report::{Code, Mismatch, Row};
use crate::text::count;

/// The verdict on one operation in one half, with `known` applied.
pub fn verdict(fixtures: &Fixtures, index: usize, half: &str, observation: &Observation) -> Row {
    let operation = &fixtures.operations[index];
    let mut found = mismatches(operation, half, observation);
    let known = entry_for(&operation.known, half);
    if let Some(known) = known {
        known::excuse(known, &mut found);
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
    let mut comparison = Comparison::binding(half, &mut captures);
    compare(operation, observation, &mut comparison);
    // That reading has only bound the captures, so that a `$$ref` may stand before its `$$capture`.
    if comparison.has_met_a_name() {
        comparison = Comparison::new(half, &mut captures);
        compare(operation, observation, &mut comparison);
    }
    let mut found = comparison.into_mismatches();
    found.extend(leaks::find(operation, observation));
    found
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
    if !matches!(outcome, Outcome::Crash(_) | Outcome::MissingHandler) {
        compare_traffic(operation, traffic, outcome, comparison);
        traffic.stage.iter().for_each(|stage| scenario::compare_fakes(operation, stage, comparison));
    }
    match (outcome, &traffic.stage, &operation.expect) {
        (Outcome::Result(endings), Some(stage), _) if !operation.steps.is_empty() => {
            scenario::compare_steps(operation, endings, stage, comparison)
        }
        (Outcome::Result(_) | Outcome::Error { .. }, _, Some(expect)) => {
            compare_ending(operation, "", expect, outcome, comparison)
        }
        _ => breakdown(operation, outcome).into_iter().for_each(|mismatch| comparison.report(mismatch)),
    }
}

fn compare_traffic(operation: &Operation, traffic: &Traffic, outcome: &Outcome, comparison: &mut Comparison) {
    let refusals = operation.exchanges.iter().filter(|exchange| exchange.is_refused()).count();
    let (expected, sent) = (operation.exchanges.len() - refusals, traffic.requests.len());
    if sent != expected {
        let mut message = format!("expected {}, and {sent} came", count(expected, "request"));
        if sent == 0 && traffic.escaped.is_empty() && matches!(outcome, Outcome::Error { .. }) {
            message
                .push_str("; if the client has sockets of its own, its half needs `urls` set to \"rewrite\"");
        }
        let lines: Vec<String> = traffic.requests.iter().map(Request::line).collect();
        let mismatch =
            Mismatch::new(Code::RequestCount, "/requests", message).with_detail(Some(lines.join("\n")));
        comparison.report(mismatch.between(Some(expected.into()), Some(sent.into())));
    }
    if traffic.refused != refusals {
        let message =
            format!("expected {} to be refused, and {} came", count(refusals, "connection"), traffic.refused);
        let mismatch = Mismatch::new(Code::RequestCount, "/requests", message);
        comparison.report(mismatch.between(Some(refusals.into()), Some(traffic.refused.into())));
    }
    for (index, request) in traffic.requests.iter().enumerate() {
        match request.exchange.and_then(|exchange| operation.exchanges.get(exchange)) {
            Some(exchange) => {
                if let Some(wire) = &exchange.wire {
                    request::compare(comparison, index, wire, request, &operation.ignore);
                    if let Some(expected) = &wire.after_ms {
                        wait::compare(comparison, index, expected, request, traffic.virtual_clock);
                    }
                }
            }
            None if sent == expected => {
                let mismatch = Mismatch::new(
                    Code::RequestCount,
                    format!("/requests/{index}"),
                    "the script had no place for this request",
                );
                comparison.report(mismatch.between(None, Some(request.line().into())));
            }
            None => {}
        }
    }
}

/// What a handler returned or threw. `at` is the path of its step, if it has one.
fn compare_ending(
    operation: &Operation,
    at: &str,
    expect: &Expectation,
    outcome: &Outcome,
    comparison: &mut Comparison,
) {
    let (at_result, at_error) = (format_args!("{at}/result"), format_args!("{at}/error"));
    match (outcome, expect) {
        (Outcome::Result(result), Expectation::Result(expected)) => {
            comparison.check(Code::Result, at_result, expected, Some(result))
        }
        (
            Outcome::Error { error, items, .. },
            Expectation::Error { error: expected, items: expected_items },
        ) => {
            if let Some(expected_items) = expected_items {
                let none = Json::Array(Vec::new());
                comparison.check(
                    Code::Result,
                    at_result,
                    expected_items,
                    Some(items.as_ref().unwrap_or(&none)),
                );
            }
            comparison.check(Code::Error, at_error, expected, Some(error))
        }
        (Outcome::Result(result), Expectation::Error { error, .. }) => comparison.report(
            Mismatch::new(Code::Error, at_error.to_string(), "the handler returned, and should have thrown")
                .between(Some(error.to_json()), None)
                .with_detail(Some(format!("it returned {}", masked(operation, result)))),
        ),
        (Outcome::Error { error, stack, .. }, Expectation::Result(_)) => comparison.report(
            Mismatch::new(Code::Error, at_error.to_string(), "the handler threw, and should have returned")
                .between(None, Some(error.clone()))
                .with_detail(stack.clone()),
        ),
        _ => {}
    }
}

/// Why a handler gave neither a result nor an error.
fn breakdown(operation: &Operation, outcome: &Outcome) -> Option<Mismatch> {
    Some(match outcome {
        Outcome::Result(_) | Outcome::Error { .. } => return None,
        Outcome::Unplain(unplain) => {
            let root = unplain.path.split('/').find(|step| matches!(*step, "result" | "error"));
            let code = if root == Some("error") { Code::Error } else { Code::Result };
            Mismatch::new(code, &unplain.path, format!("{} has no faithful JSON form", unplain.found))
        }
        Outcome::Crash(crash) => {
            Mismatch::new(Code::Crash, "", &crash.message).with_detail(crash.stack.clone())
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
        Outcome::MissingHandler => crate::half::missing_handler(&operation.handler, None),
    })
}

fn masked(operation: &Operation, result: &Json) -> String {
    let mut result = result.clone();
    crate::mask::Mask::for_operation(operation).value_at("/result", &mut result);
    crate::text::shorten(&result.to_string(), 300).into_owned()
}
