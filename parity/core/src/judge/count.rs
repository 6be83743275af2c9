//! Compares the number of requests and refused connections with the script.

use crate::fixture::{Operation, Times};
use crate::observation::{Request, Traffic};
use crate::report::{Code, Mismatch};

pub fn mismatches(operation: &Operation, traffic: &Traffic) -> Vec<Mismatch> {
    let differs = |message: String, expected: Times, actual: usize| {
        Mismatch::new(Code::RequestCount, "/requests", message)
            .between(Some(expected.to_json()), Some(actual.into()))
    };
    let lines = || Some(Vec::from_iter(traffic.requests.iter().map(Request::line)).join("\n"));
    let mut found = Vec::new();
    let (expected, sent) = (Times::total(operation.answered()), traffic.requests.len());
    if !expected.allows(sent) {
        let message = format!("expected {}, and {sent} came", expected.in_words("request"));
        found.push(differs(message, expected, sent).with_detail(lines()));
    } else if operation.has_times() || traffic.requests.iter().any(|own| own.exchange.is_none()) {
        let mut counts = vec![0; operation.exchanges.len()];
        for (request, number) in traffic.requests.iter().zip(operation.request_numbers(&traffic.requests)) {
            match request.exchange.and_then(|index| counts.get_mut(index)) {
                Some(count) => *count += 1,
                None => {
                    let why = "the script had no place for this request";
                    let mismatch = Mismatch::new(Code::RequestCount, format!("/requests/{number}"), why);
                    found.push(mismatch.between(None, Some(request.line().into())));
                }
            }
        }
        let answered = operation.exchanges.iter().zip(counts).filter(|(own, _)| !own.is_refused());
        for (number, (own, count)) in answered.enumerate().filter(|_| operation.has_times()) {
            if !own.times.allows(count) {
                let message =
                    format!("expected request {number} {}, and it came {count}", own.times.in_words("time"));
                found.push(differs(message, own.times, count).with_detail(lines()));
            }
        }
    }
    let refusals = Times::total(operation.exchanges.iter().filter(|own| own.is_refused()));
    if !refusals.allows(traffic.refused) {
        let message = format!(
            "expected {} to be refused, and {} came",
            refusals.in_words("connection"),
            traffic.refused
        );
        found.push(differs(message, refusals, traffic.refused));
    }
    found
}
