//! Expectations that check less than they seem to, or more than languages agree on.

use crate::wire::exact_target;
use crate::{Lint, expectations, wires};
use indexmap::{IndexMap, IndexSet};
use regex::Regex;
use sdk_parity_core::fixture::{Body, Exchange, Operation};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::rules::{AMBIGUOUS_ESCAPE, NO_EXPECTATION, UNCHECKED_BODY, UNUSED_CAPTURE};
use sdk_parity_core::url::split_target;
use std::sync::LazyLock;

/// What `encodeURIComponent`, Python's `quote` and Go's `PathEscape` do not all write alike.
static AMBIGUOUS: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"[!'()*\[\] ]|[^\x00-\x7f]|%(?i:2[1789a]|5[bd]|7e)|%[0-9A-F][a-f]|%[a-f][0-9a-fA-F]")
        .expect("a fixed regex")
});
/// In a query, `URLSearchParams` and `urlencode` add these.
const AMBIGUOUS_IN_QUERY: [&str; 3] = ["%20", "+", "~"];

pub(crate) fn check(lint: &mut Lint, index: usize, operation: &Operation) {
    if !operation.is_judgeable() {
        lint.report(
            index,
            NO_EXPECTATION,
            "/name",
            "it does not say what should happen, so `run` refuses it".into(),
        );
    }
    for (exchange, wire) in wires(&operation.exchanges) {
        if matches!(wire.body, Body::Unchecked) && !wire.aborted {
            let message = "the wire has neither `body` nor `body_keys`, so any body passes unchecked";
            lint.report(index, UNCHECKED_BODY, &format!("{}/wire", exchange.place), message.into());
        }
        let ambiguous = ambiguous(exact_target(wire).unwrap_or_default());
        if !ambiguous.is_empty() {
            let message =
                format!("`path` compares byte for byte, and languages escape `{ambiguous}` differently");
            lint.report(index, AMBIGUOUS_ESCAPE, &format!("{}/wire/path", exchange.place), message);
        }
    }
    unused_captures(lint, index, operation);
}

fn ambiguous(target: &str) -> String {
    let query = split_target(target).1.unwrap_or_default();
    let anywhere = AMBIGUOUS.find_iter(target).map(|found| found.as_str());
    let all: IndexSet<&str> =
        anywhere.chain(AMBIGUOUS_IN_QUERY.into_iter().filter(|text| query.contains(text))).collect();
    Vec::from_iter(all).join("`, `")
}

fn unused_captures(lint: &mut Lint, index: usize, operation: &Operation) {
    let replies = operation.exchanges.iter().flat_map(Exchange::sent);
    let mut uses: IndexMap<&str, Vec<String>> = IndexMap::new();
    for (place, pattern) in
        expectations(operation).into_iter().chain(replies.map(|reply| (String::new(), reply)))
    {
        let mut note = |inner| {
            if let &(Pattern::Capture(ref name) | Pattern::Ref(ref name)) = inner {
                uses.entry(name).or_default().push(place.clone());
            }
        };
        pattern.walk(&mut |inner| match inner {
            // Under `$$each`, a capture holds the elements to one value.
            Pattern::Each(element) => element.walk(&mut note),
            _ => note(inner),
        });
    }
    let mut elsewhere: Vec<&str> =
        operation.calls().flat_map(|call| call.references.values()).map(String::as_str).collect();
    for turn in operation.setting.fakes.values().flatten() {
        turn.args.walk(&mut |inner| {
            if let Pattern::Capture(name) | Pattern::Ref(name) = inner {
                elsewhere.push(name);
            }
        });
    }
    for (name, places) in uses.iter().filter(|(name, places)| places.len() == 1 && !elsewhere.contains(name))
    {
        let message = format!("nothing refers to the capture `{name}`, so it accepts any value");
        lint.report(index, UNUSED_CAPTURE, &places[0], message);
    }
}
