//! `parity coverage`: every wire, scripted reply and observed request, held to a description.

use crate::description::Description;
use crate::drift::{Check, Drift};
use crate::route::Router;
use crate::schema::Validators;
use crate::sent::Sent;
use crate::uncovered::{Count, Usage};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::fixture::expected::reply_place;
use sdk_parity_core::fixture::{Exchange, Fixtures, Operation};
use sdk_parity_core::observation::{Observation, Outcome};
use sdk_parity_core::report::finding::Finding;
use sdk_parity_core::report::listing::{Listed, Listing};
use sdk_parity_core::report::rule_findings::Findings;
use sdk_parity_core::report::rules::{COVERAGE, HALF_FAILED, NOT_ENFORCED, Rule};
use sdk_parity_core::text::count;
use serde::Serialize;

pub struct Options {
    /// A percentage of the described operations.
    pub min: Option<f64>,
    pub strict: bool,
    /// Whether every half ran, so that an acceptance that none needs is stale.
    pub has_all_halves: bool,
}

/// One operation, as one half ran it.
pub struct Observed {
    pub index: usize,
    pub half: String,
    pub observation: Observation,
}

#[derive(Debug, Serialize)]
pub struct Coverage {
    #[serde(flatten)]
    pub findings: Findings,
    pub summary: Summary,
}

#[derive(Debug, Serialize)]
pub struct Summary {
    /// Of operations.
    pub described: usize,
    pub covered: usize,
    pub percent: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min: Option<f64>,
    pub parameters: Count,
    pub fields: Count,
}

struct Checker<'a> {
    description: &'a Description,
    fixtures: &'a Fixtures,
    router: Router<'a>,
    validators: Validators<'a>,
    usage: Usage,
    /// By operation, rule and message, so that what the halves repeat is said once.
    found: IndexMap<(usize, &'static str, String), Finding>,
}

pub fn coverage(
    description: &Description,
    fixtures: &Fixtures,
    selected: &[usize],
    observed: &[Observed],
    options: &Options,
) -> Coverage {
    let mut checker = Checker {
        description,
        fixtures,
        router: Router::new(description, Some(fixtures)),
        validators: Validators::new(description),
        usage: Usage::default(),
        found: IndexMap::new(),
    };
    for index in selected.iter().filter(|index| fixtures.operations[**index].contract.is_none()) {
        let halves: IndexSet<&str> = fixtures.operations[*index].named_halves().into_iter().collect();
        let halves = if halves.is_empty() { IndexSet::from([""]) } else { halves };
        halves.into_iter().for_each(|half| checker.written(*index, half));
    }
    observed.iter().for_each(|each| checker.observed(each));
    let tally = checker.usage.tally(description, &checker.router);
    let unenforced = checker.validators.unenforced.iter();
    let unenforced = unenforced
        .map(|what| Finding::about(&description.name, NOT_ENFORCED, format!("not enforced: {what}")));
    let found = checker.found.into_values().chain(unenforced).chain(tally.findings).collect();
    let checked = if options.has_all_halves { COVERAGE } else { &[] };
    let mut findings = Findings::new(fixtures, selected, checked, options.strict, found);
    let Count { described, covered } = tally.operations;
    let percent = sdk_parity_core::report::percentage(covered, described);
    findings.ok &= options.min.is_none_or(|min| covered as f64 * 100.0 >= min * described as f64);
    let summary = Summary {
        described,
        covered,
        percent,
        min: options.min,
        parameters: tally.parameters,
        fields: tally.fields,
    };
    Coverage { findings, summary }
}

impl Listed for Coverage {
    fn listing(&self) -> Listing {
        let Summary { described, covered, percent, min, parameters, fields } = self.summary;
        let share = |Count { covered, described }, noun| format!("{covered} of {}", count(described, noun));
        let listing = self.findings.listing();
        let summary = format!(
            "{} covered ({percent}%{}); in those, {} and {}\n{}",
            share(Count { covered, described }, "operation"),
            min.map(|min| format!("; `--min` is {min}%")).unwrap_or_default(),
            share(parameters, "parameter"),
            share(fields, "body field"),
            listing.summary
        );
        Listing { summary, ..listing }
    }
}

impl<'a> Checker<'a> {
    fn written(&mut self, index: usize, half: &str) {
        let operation = &self.fixtures.operations[index];
        for (number, exchange) in operation.answered().enumerate() {
            let Some(wire) = &exchange.wire else { continue };
            let sent = Sent::of_wire(wire, half);
            let has_written_reply = self.has_written_reply(operation, exchange);
            let mut check = Check {
                description: self.description,
                validators: &mut self.validators,
                operation,
                half,
                found: Vec::new(),
            };
            let route = check.request(&self.router, &sent);
            let in_request = std::mem::take(&mut check.found);
            if let Some(route) = &route {
                if has_written_reply {
                    check.reply(&self.router.endpoints[route.endpoint], &exchange.reply);
                }
                self.usage.note(self.description, &self.router, route, &sent);
            }
            let in_reply = check.found;
            let assumed = route.and_then(|route| route.assumed_prefix);
            self.validators.unenforced.extend(assumed.map(|prefix| {
                format!(
                    "the server's path `{prefix}`: no wire has it, so `{}` is taken to stand for it",
                    sent.origin
                )
            }));
            self.add_all(index, in_request, None, |at| {
                operation.place_of(&format!("/requests/{number}{at}"))
            });
            self.add_all(index, in_reply, None, |at| format!("{}{at}", reply_place(exchange)));
        }
    }

    /// The `{}` of a `response` that was left out says nothing about the API.
    fn has_written_reply(&self, operation: &Operation, exchange: &Exchange) -> bool {
        let offset = self.fixtures.offset_in(operation, &reply_place(exchange));
        !exchange.place.ends_with("/expect")
            || operation.file.source.text[offset..].starts_with("\"response\"")
    }

    fn observed(&mut self, Observed { index, half, observation }: &Observed) {
        let operation = &self.fixtures.operations[*index];
        let failure = match &observation.outcome {
            Outcome::Crash(crash) => Some(crash.message.clone()),
            Outcome::Timeout { .. } | Outcome::Stopped => Some("the handler did not finish".to_owned()),

            _ => observation.traffic.escaped.first().cloned(),
        };
        if let Some(why) = failure {
            self.add(
                *index,
                HALF_FAILED,
                "/name",
                format!("its requests could not be observed: {why}"),
                Some(half),
            );
        }
        for (number, request) in observation.traffic.requests.iter().enumerate() {
            let mut check = Check {
                description: self.description,
                validators: &mut self.validators,
                operation,
                half,
                found: Vec::new(),
            };
            check.request(&self.router, &Sent::of_request(request, operation));
            let found = check.found;
            self.add_all(*index, found, Some(half), |at| {
                operation.place_of(&format!("/requests/{number}{at}"))
            });
        }
    }

    fn add_all(
        &mut self,
        index: usize,
        found: Vec<Drift>,
        half: Option<&str>,
        place: impl Fn(&str) -> String,
    ) {
        found
            .into_iter()
            .for_each(|drift| self.add(index, drift.rule, &place(&drift.at), drift.message, half));
    }

    fn add(&mut self, index: usize, rule: &'static Rule, place: &str, message: String, half: Option<&str>) {
        let key = (index, rule.name, message.clone());
        let is_the_fixtures = self.found.get(&key).is_some_and(|finding| finding.halves.is_empty());
        let finding = self
            .found
            .entry(key)
            .or_insert_with(|| Finding::in_operation(self.fixtures, index, rule, place, message));
        let half = half.filter(|half| !is_the_fixtures && finding.halves.iter().all(|own| own != half));
        finding.halves.extend(half.map(str::to_owned));
    }
}
