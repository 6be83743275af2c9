//! Lint: properties that hold for every operation of any API.

mod across;
mod blanket;
mod looseness;
mod paging;
mod retries;
mod values;
mod wire;

use sdk_parity_core::fixture::calls::{calls, wires, written};
use sdk_parity_core::fixture::{Exchange, Expectation, File, Fixtures, Operation, Target};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::finding::Finding;
use sdk_parity_core::report::rule_findings::{Findings, require_known_rules};
use sdk_parity_core::report::rules::{LINT, Rule};
use sdk_parity_core::source::LoadError;

/// The findings so far.
struct Lint<'a> {
    fixtures: &'a Fixtures,
    found: Vec<Finding>,
}

/// The whole suite is read in any case, since some rules compare operations.
pub fn lint(fixtures: &Fixtures, selected: &[usize], strict: bool) -> Result<Findings, LoadError> {
    require_known_rules(fixtures)?;
    let mut lint = Lint { fixtures, found: Vec::new() };
    for (index, operation) in written(&fixtures.operations) {
        looseness::check(&mut lint, index, operation);
        blanket::check(&mut lint, index, operation);
        for call in calls(operation) {
            paging::check(&mut lint, index, &call);
            retries::check(&mut lint, index, &call);
        }
    }
    for operations in fixtures.operations.chunk_by(|one, next| std::sync::Arc::ptr_eq(&one.file, &next.file))
    {
        blanket::check_file(&mut lint, &operations[0]);
    }
    values::check(&mut lint);
    across::check(&mut lint)?;
    Ok(Findings::new(fixtures, selected, LINT, strict, lint.found))
}

impl Lint<'_> {
    fn report(&mut self, index: usize, rule: &Rule, place: &str, message: String) {
        self.found.push(Finding::in_operation(self.fixtures, index, rule, place, message));
    }

    fn report_at_top(&mut self, file: &File, rule: &Rule, steps: &[&str], message: String) {
        self.found.push(Finding::at_top_level(file, rule, steps, message));
    }
}

/// Each pattern that the operation expects, with the place of its key.
fn expectations(operation: &Operation) -> Vec<(String, &Pattern)> {
    let mut all = Vec::new();
    for (exchange, wire) in wires(&operation.exchanges) {
        let target = match &wire.target {
            Target::Whole(path) | Target::Path(path) => ("path", path),
            Target::Segments(segments) => ("segments", segments),
        };
        let keyed = [("method", &wire.method), target, ("headers", &wire.headers)];
        let keyed =
            keyed.into_iter().chain(wire.query.iter().map(|query| ("query", query))).chain(wire.body.keyed());
        let keyed = keyed.chain(wire.host.iter().map(|host| ("host", host)));
        let frame = |(step, pattern)| (format!("{}/websocket/{step}/expect", exchange.place), pattern);
        all.extend(exchange.expected_frames().map(frame));
        all.extend(keyed.map(|(key, pattern)| (format!("{}/wire/{key}", exchange.place), pattern)));
    }
    for call in calls(operation) {
        match call.expect {
            Some(Expectation::Result(result)) => all.push((call.at("/expect/result"), result)),
            // That is the default of a cancelled step, since every language has its own such error.
            Some(Expectation::Error { error: Pattern::Any, items: None }) if call.is_interrupted => {}
            Some(Expectation::Error { error, items }) => {
                all.push((call.at("/expect/error"), error));
                all.extend(items.iter().map(|items| (call.at("/expect/result"), items)));
            }
            None => {}
        }
    }
    all
}

/// The key that a place ends with.
fn last_key(place: &str) -> &str {
    place.rsplit('/').next().unwrap_or_default()
}

fn has_failed(exchange: &Exchange) -> bool {
    exchange.reply.status.is_some_and(|status| status >= 400)
}
