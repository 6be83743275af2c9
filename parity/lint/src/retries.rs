//! Failures, and what follows them.

use crate::wire::{is_same_endpoint, parameters};
use crate::{Lint, has_failed, wires};
use sdk_parity_core::fixture::calls::Call;
use sdk_parity_core::fixture::expected::named;
use sdk_parity_core::fixture::{Exchange, Expectation, Wire};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{IGNORED_FAILURE, UNPINNED_IDEMPOTENCY_KEY};

pub(crate) fn check(lint: &mut Lint, index: usize, call: &Call) {
    let all: Vec<_> = wires(call.exchanges).collect();
    let expects_success = matches!(call.expect, Some(Expectation::Result(_)));
    for (number, (exchange, wire)) in all.iter().enumerate() {
        if !has_failed(exchange) && exchange.reply.fault.is_none() {
            continue;
        }
        match all[number + 1..].iter().find(|(_, later)| is_same_endpoint(wire, later)) {
            None if expects_success && has_failed(exchange) => {
                let status = exchange.reply.status.unwrap_or_default();
                let message =
                    format!("the reply is a {status} that nothing retries, and yet a result is expected");
                lint.report(index, IGNORED_FAILURE, &format!("{}/reply/status", exchange.place), message);
            }
            Some((retry, again)) if is_risky(exchange, wire) && !repeats_its_key(wire, again) => {
                let message = "a POST is retried, and nothing pins that it repeats its idempotency key";
                let place = format!("{}/wire/headers", retry.place);
                lint.report(index, UNPINNED_IDEMPOTENCY_KEY, &place, message.into());
            }
            _ => {}
        }
    }
}

/// A 401 is answered before the server acts, and what follows it has new credentials.
fn is_risky(exchange: &Exchange, wire: &Wire) -> bool {
    wire.method.as_str() == Some("POST") && exchange.reply.status != Some(401)
}

fn repeats_its_key(first: &Wire, retry: &Wire) -> bool {
    let fields = |wire: &Wire| {
        let mut all = parameters(wire);
        all.extend(named(&wire.headers, "").map(|(name, field)| (name.clone(), field.clone())));
        all
    };
    let (first, retry) = (fields(first), fields(retry));
    let is_key = |name: &str| name.to_ascii_lowercase().contains("idempoten");
    // An API may call its key anything, so any captured value will do where none is named so.
    let has_named_key = first.keys().chain(retry.keys()).any(|name| is_key(name));
    first.iter().any(|(name, field)| match (field, retry.get(name)) {
        (Pattern::Capture(one) | Pattern::Ref(one), Some(Pattern::Capture(other) | Pattern::Ref(other))) => {
            one == other && (is_key(name) || !has_named_key)
        }
        (Pattern::Scalar(one), Some(Pattern::Scalar(other))) => one == other && is_key(name),
        _ => false,
    })
}
