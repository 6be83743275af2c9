//! What a wire says about a request, whichever of its keys says it.

use sdk_parity_core::fixture::{Body, Exchange, Target, Wire};
use sdk_parity_core::json::{Json, Map};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::url;

/// A pointer from the operation to the body of this exchange's reply, as it is written.
pub fn reply_place(exchange: &Exchange) -> String {
    match exchange.place.strip_suffix("/expect") {
        Some(call) => format!("{call}/response"),
        None => format!("{}/reply/body", exchange.place),
    }
}

/// The byte-exact path, with any query, if it is a literal.
pub fn exact_target(wire: &Wire) -> Option<&str> {
    match &wire.target {
        Target::Whole(pattern) | Target::Path(pattern) => pattern.as_str(),
        Target::Segments(_) => None,
    }
}

/// The decoded segments after the base URL, or the matcher that stands for them.
pub fn segments(wire: &Wire, half: &str) -> Pattern {
    let (Target::Whole(pattern) | Target::Path(pattern) | Target::Segments(pattern)) = &wire.target;
    match pattern.for_half(half) {
        Pattern::Scalar(Json::String(target)) => {
            Pattern::literal(&Json::Array(url::segments(url::split_target(target).0)))
        }
        other => other.clone(),
    }
}

/// The query by name, from `query` or from the path.
pub fn query(wire: &Wire, half: &str) -> Pattern {
    let (Target::Whole(path) | Target::Path(path) | Target::Segments(path)) = &wire.target;
    match &wire.query {
        Some(query) => present(query, half).clone(),
        None => Pattern::literal(&query_of(path.for_half(half).as_str().unwrap_or_default())),
    }
}

/// The query of a request target, by name.
pub fn query_of(target: &str) -> Json {
    pairs_of(url::split_target(target).1.unwrap_or_default().as_bytes())
}

pub fn pairs_of(encoded: &[u8]) -> Json {
    Json::Object(url::group(url::pairs(encoded), |_| false))
}

/// What a pattern asks of a value that is there, in this half or else in the first that it names.
pub fn present<'a>(pattern: &'a Pattern, half: &str) -> &'a Pattern {
    match pattern.for_half(half) {
        Pattern::Optional(inner) => present(inner, half),
        Pattern::ByHalf(choice) => present(&choice.halves[0], half),
        own => own,
    }
}

/// The names that a table of names and values may send.
pub fn named<'a>(table: &'a Pattern, half: &str) -> impl Iterator<Item = (&'a String, &'a Pattern)> {
    let fields = present(table, half).fields().into_iter().flatten();
    let fields = fields.map(move |(name, field)| (name, present(field, half)));
    fields.filter(|(_, field)| !matches!(field, Pattern::Absent))
}

/// The query's names, and the top-level names of a JSON or form body.
pub fn parameters(wire: &Wire) -> Map<Pattern> {
    let query = query(wire, "");
    let body = match &wire.body {
        Body::Json(body) | Body::Keys(body) | Body::Form(body) => Some(body),
        _ => None,
    };
    let all = [&query].into_iter().chain(body).flat_map(|table| named(table, ""));
    all.map(|(name, field)| (name.clone(), field.clone())).collect()
}

/// Whether two wires have the same method and path, whatever the host.
pub fn is_same_endpoint(one: &Wire, other: &Wire) -> bool {
    let endpoint = |wire: &Wire| (wire.method.to_json(), segments(wire, "").to_json());
    endpoint(one) == endpoint(other)
}

/// The text of every literal in a wire, with its path and query decoded.
pub fn literals(wire: &Wire) -> Vec<String> {
    let mut all = Vec::new();
    let (path, query) = (segments(wire, ""), query(wire, ""));
    for pattern in [&path, &query, &wire.headers].into_iter().chain(wire.body.keyed().map(|(_, body)| body)) {
        pattern.walk(&mut |inner| {
            if let Pattern::Scalar(value) = inner {
                all.extend(crate::tree::as_text(value));
            }
        });
    }
    all
}
