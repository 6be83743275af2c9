//! An operation as the starting point of a probe, with what it shows before anything is changed.

use super::change::{CLOCK_MS, Change, Edit, Family, apply};
use super::property::{Slot, slots};
use crate::bounds::Bounds;
use sdk_parity_core::compare::contrast::{Viewed, contrast};
use sdk_parity_core::compare::halves::{Call, Half};
use sdk_parity_core::compare::sampling::Sampled;
use sdk_parity_core::compare::spelling::spellings;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::variation::{Variation, Variations};
use sdk_parity_core::fixture::{Exchange, Operation};
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;

/// The least time that a call gets before it is suspected of hanging.
const SEARCH_TIMEOUT_MS: u64 = 2000;

pub struct Seed<'a> {
    pub operation: &'a Operation,
    sampled: &'a Sampled<'a>,
    pub bounds: Option<&'a Bounds>,
    pub slots: Vec<Slot>,
    /// A time limit for the search, which cannot afford the operation's own on every hang.
    pub search_timeout_ms: u64,
    /// By paths in which every request is the first. It grows, since a change can bring out a new id.
    unstable: RefCell<Variations>,
    differing: HashSet<(Subject, String)>,
    respelt: HashSet<String>,
}

/// The path with every index as `*`: what differs in one element or attempt would differ in all.
pub fn general(path: &str) -> String {
    let is_url = path.split('/').nth(3) == Some("url");
    let steps = path.split('/').enumerate().map(|(depth, step)| {
        if step.parse::<usize>().is_ok() && !(is_url && depth > 3) { "*" } else { step }
    });
    steps.collect::<Vec<_>>().join("/")
}

/// What is drawn anew for one request is drawn anew for its retries.
fn as_first_request(place: &Difference) -> Difference {
    let inside = place.path.strip_prefix("/requests/").and_then(|rest| rest.split_once('/'));
    let path = inside.map_or_else(|| place.path.clone(), |(_, rest)| format!("/requests/0/{rest}"));
    Difference { path, ..place.clone() }
}

/// The operation under a clock if a client may back off in it, or every trial would wait through that.
pub fn with_clock<'a>(operation: &'a Operation, halves: &[Half]) -> Cow<'a, Operation> {
    let is_retried = |Exchange { reply, .. }: &Exchange| {
        reply.fault.is_some() || matches!(reply.status, Some(408 | 409 | 429 | 500..600))
    };
    let mut operation = Cow::Borrowed(operation);
    if operation.exchanges.iter().any(is_retried) && halves.iter().all(Half::has_clock) {
        operation.to_mut().setting.clock.get_or_insert(CLOCK_MS);
    }
    operation
}

impl<'a> Seed<'a> {
    pub fn of(sampled: &'a Sampled<'a>, bounds: Option<&'a Bounds>) -> Seed<'a> {
        let (operation, views) = (sampled.operation, sampled.views());
        let requests =
            sampled.runs.iter().flat_map(|runs| &runs.observations).flat_map(|own| &own.traffic.requests);
        let slowest_ms = requests.filter_map(|request| request.replied_us).max().unwrap_or(0) / 1000;
        let differing = sampled.variations.remaining(contrast(&views));
        let variations = sampled
            .variations
            .0
            .iter()
            .map(|own| Variation { runs: as_first_request(&own.runs), side: own.side });
        Seed {
            unstable: RefCell::new(Variations(variations.collect())),
            slots: slots(operation, &views),
            search_timeout_ms: operation.timeout_ms.min(SEARCH_TIMEOUT_MS + 2 * slowest_ms),
            differing: differing.iter().map(|each| (each.subject, general(&each.path))).collect(),
            respelt: spellings(&views).iter().map(|each| general(&each.path)).collect(),
            operation,
            sampled,
            bounds,
        }
    }

    /// Whether the halves already differ at this path, or above it.
    pub fn differs_at(&self, place: &Difference) -> bool {
        let path = general(&place.path);
        let mut ends = path.match_indices('/').map(|(end, _)| end).chain([path.len()]);
        ends.any(|end| self.differing.contains(&(place.subject, path[..end].to_owned())))
    }

    pub fn is_chance(&self, difference: &Difference) -> bool {
        self.unstable.borrow().may_explain(&as_first_request(difference))
    }

    pub fn is_unstable_at(&self, place: &Difference) -> bool {
        self.unstable.borrow().touches(&as_first_request(place))
    }

    /// Learns from two runs of one trial. One odd run must not blind the probe to a whole result.
    pub fn note_unstable(&self, first: &[Viewed], second: &[Viewed]) {
        for ((side, one), (_, other)) in first.iter().zip(second) {
            let mut found = contrast(&[(0, one), (1, other)]);
            found.retain(|each| each.path.matches('/').count() > 1);
            self.unstable.borrow_mut().note(*side, found.iter().map(as_first_request).collect());
        }
    }

    pub fn is_respelt_at(&self, path: &str) -> bool {
        self.respelt.contains(&general(path))
    }

    /// None if the changes do not fit, or `input_schema` or the halves' capabilities rule them out.
    pub fn call(&self, changes: &[Change], halves: &[Half], timeout_ms: u64) -> Option<Call> {
        let operation = Operation { timeout_ms, ..apply(self.operation, changes)? };
        let is_bounded = self.bounds.filter(|own| own.is_limit && changes.iter().any(Change::is_to_input));
        if is_bounded.is_some_and(|bounds| !bounds.allows(&operation.input)) {
            return None;
        }
        let has_fault = operation.exchanges.iter().any(|exchange| exchange.reply.fault.is_some());
        let is_raw = |change: &Change| {
            change.is_to_input()
                && (change.family == Family::Dots
                    || change.value().is_some_and(|own| own.as_str().is_some_and(|own| own.contains('\\'))))
        };
        let needs = [("faults", has_fault), ("raw_target", changes.iter().any(is_raw))];
        let must_wait = |change: &Change| match &change.edit {
            Edit::Before { replies, .. } => {
                replies.len() > 1 || matches!(change.family, Family::RetryAfter | Family::Silence)
            }
            _ => false,
        };
        let can = |side: &usize| {
            // With no virtual clock it would seem to hang.
            (halves[*side].has_clock() || !changes.iter().any(must_wait))
                && needs.iter().all(|(name, is_needed)| {
                    !is_needed || !halves[*side].profile.unsupported.contains_key(*name)
                })
        };
        let sides: Vec<usize> = self.sampled.runs.iter().map(|runs| runs.side).filter(can).collect();
        (sides.len() > 1).then_some(Call { operation, sides })
    }
}
