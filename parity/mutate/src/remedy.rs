//! Why a mutant survived, and what to do about it.

use crate::Kind;
use sdk_parity_core::fixture::expected::query;
use sdk_parity_core::fixture::{Body, Expectation, Operation, Target, Wire};
use sdk_parity_core::json::pointer;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::text::glob;

pub(crate) fn remedy(operation: &Operation, half: &str, path: &str) -> String {
    match Kind::of(path) {
        Kind::Input => {
            "the handler or the SDK discards this field: pass it on, or remove it from `input`".into()
        }
        Kind::Response => {
            "nothing depends on this field: the SDK drops it, or the handler hard-codes its answer".into()
        }
        Kind::Observation => observed(operation, half, &pointer::steps(path))
            .unwrap_or_else(|| "the fixture does not pin this: write the value".into()),
    }
}

fn observed(operation: &Operation, half: &str, steps: &[String]) -> Option<String> {
    let (expect, steps) = match steps {
        [root, index, rest @ ..] if root == "steps" => {
            (&operation.steps.get(index.parse::<usize>().ok()?)?.call()?.expect, rest)
        }
        [root, name, turn, _, rest @ ..] if root == "fakes" => {
            return matcher_at(
                &operation.setting.fakes.get(name)?.get(turn.parse::<usize>().ok()?)?.args,
                half,
                rest,
            );
        }
        _ => (operation.expect.as_ref()?, steps),
    };
    let (root, rest) = steps.split_first()?;
    match (root.as_str(), expect) {
        ("result", Expectation::Result(pattern) | Expectation::Error { items: Some(pattern), .. })
        | ("error", Expectation::Error { error: pattern, .. }) => matcher_at(pattern, half, rest),
        ("result", _) => Some("the items before the error are unchecked: list them under `result`".into()),
        _ => {
            let [index, part, rest @ ..] = rest else { return None };
            let exchange = operation.answered().nth(index.parse().ok()?)?;
            if let ("frames", [number, rest @ ..]) = (part.as_str(), rest) {
                return matcher_at(exchange.expected_frames().nth(number.parse().ok()?)?.1, half, rest);
            }
            in_request(operation, exchange.wire.as_ref()?, half, part, rest)
        }
    }
}

fn in_request(operation: &Operation, wire: &Wire, half: &str, part: &str, rest: &[String]) -> Option<String> {
    let table = |key: &str, ignored: &[String], pattern: &Pattern| {
        let is_ignored = ignored.iter().any(|ignored| rest.first().is_some_and(|name| glob(ignored, name)));
        matcher_at(pattern, half, rest)
            .or(is_ignored.then(|| format!("`{key}` hides this: name it in the wire")))
    };
    let (Target::Whole(target) | Target::Path(target) | Target::Segments(target)) = &wire.target;
    match (part, &wire.body) {
        ("method", _) => matcher_at(&wire.method, half, &[]),
        ("url", _) => match target.for_half(half) {
            Pattern::Array(segments) => segments.iter().find_map(|segment| matcher_at(segment, half, &[])),
            whole => matcher_at(whole, half, &[]),
        },
        ("headers", _) => table("ignore_headers", &operation.ignore.headers, &wire.headers),
        ("query", _) => table("ignore_query", &operation.ignore.query, &query(wire, half)),
        (_, Body::Unchecked) => {
            Some("the body is unchecked: write `body`, or `\"body_keys\": []` for none".into())
        }
        (_, Body::Given(format, _)) if format.key == "body_keys" => {
            Some("`body_keys` pins names and no values: write `body`".into())
        }
        (_, body) => matcher_at(body.keyed()?.1, half, rest),
    }
}

/// The matcher that answers for the value at these steps.
fn matcher_at(pattern: &Pattern, half: &str, steps: &[String]) -> Option<String> {
    let pattern = pattern.for_half(half);
    let inner = steps.split_first().and_then(|(step, rest)| match pattern {
        Pattern::Object(fields) | Pattern::Partial(fields) => matcher_at(fields.get(step)?, half, rest),
        Pattern::Array(items) => matcher_at(items.get(step.parse::<usize>().ok()?)?, half, rest),
        _ => None,
    });
    inner.or_else(|| match pattern {
        Pattern::Scalar(_) | Pattern::Array(_) | Pattern::Object(_) => None,
        Pattern::Partial(_) => {
            Some("`$$partial` leaves other keys free: name this one, or make the object exact".into())
        }
        Pattern::Capture(name) => {
            Some(format!("nothing refers to the capture `{name}`: add a `$$ref`, or write the value"))
        }
        matcher => {
            let name = matcher.to_json().as_object()?.keys().next()?.clone();
            Some(format!("`{name}` lets this vary: write the value, or a narrower matcher"))
        }
    })
}
