//! What the rules ask of a wire.

use sdk_parity_core::fixture::expected::{named, query, segments};
use sdk_parity_core::fixture::{Body, Target, Wire};
use sdk_parity_core::json::Map;
use sdk_parity_core::json::tree::as_text;
use sdk_parity_core::observation::body::Written;
use sdk_parity_core::pattern::Pattern;

/// The byte-exact path, with any query, if it is a literal.
pub fn exact_target(wire: &Wire) -> Option<&str> {
    match &wire.target {
        Target::Whole(pattern) | Target::Path(pattern) => pattern.as_str(),
        Target::Segments(_) => None,
    }
}

/// The query's names, and the top-level names of a JSON or form body.
pub fn parameters(wire: &Wire) -> Map<Pattern> {
    let query = query(wire, "");
    let body = match &wire.body {
        Body::Given(format, body)
            if matches!(
                format.written,
                Written::Value | Written::Keys | Written::Pairs | Written::Graphql
            ) =>
        {
            Some(body)
        }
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
                all.extend(as_text(value));
            }
        });
    }
    all
}
