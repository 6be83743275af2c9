//! An operation as the starting point of a probe, with what it shows before anything is changed.

use super::apply::apply;
use super::calls;
use super::change::{CLOCK_MS, Change, Edit, Family};
use super::property::{Slot, slots};
use crate::bounds::Bounds;
use sdk_parity_core::compare::contrast::{Viewed, contrast};
use sdk_parity_core::compare::halves::{Call, Half};
use sdk_parity_core::compare::sampling::Sampled;
use sdk_parity_core::compare::spelling::spellings;
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::variation::{Variation, Variations};
use sdk_parity_core::fixture::{Exchange, Operation};
use sdk_parity_core::observation::Request;
use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;
use std::rc::Rc;

/// The least time that a call gets before it is suspected of hanging.
const SEARCH_TIMEOUT_MS: u64 = 2000;

pub struct Seed<'a> {
    pub operation: &'a Operation,
    sampled: &'a Sampled<'a>,
    pub bounds: Option<&'a Bounds>,
    pub slots: Vec<Slot>,
    pub as_other_call: Option<Rc<Operation>>,
    /// A time limit for the search, which cannot afford the operation's own on every hang.
    pub search_timeout_ms: u64,
    /// By paths in which every request is the first. It grows, since a change can bring out a new id.
    unstable: RefCell<Variations>,
    differing: HashSet<(Subject, String)>,
    respelt: HashSet<String>,
}

/// Why changes are not tried.
pub enum Obstacle {
    /// They do not fit the seed, or its `input_schema` rules them out.
    Unfit,
    /// Fewer than two halves have this.
    Needs(&'static str),
}

fn without_step(path: &str) -> &str {
    path.strip_prefix("/steps/").and_then(|rest| Some(&rest[rest.find('/')?..])).unwrap_or(path)
}

/// The path with every index as `*`: what differs in one element, attempt or step would differ in all.
pub fn general(path: &str) -> String {
    let path = without_step(path);
    let is_url = path.split('/').nth(3) == Some("url");
    let steps = path.split('/').enumerate().map(|(depth, step)| {
        if step.parse::<usize>().is_ok() && !(is_url && depth > 3) { "*" } else { step }
    });
    steps.collect::<Vec<_>>().join("/")
}

/// What is drawn anew for one request is drawn anew for its retries.
fn as_first_request(place: &Difference) -> Difference {
    let inside = place.path.strip_prefix("/requests/").and_then(|rest| rest.split_once('/'));
    let path = inside
        .map_or_else(|| without_step(&place.path).to_owned(), |(_, rest)| format!("/requests/0/{rest}"));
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
            as_other_call: calls::as_other_call(operation, &sampled.runs[0].observations[0].traffic.requests),
            search_timeout_ms: operation.timeout_ms.min(SEARCH_TIMEOUT_MS + 2 * slowest_ms),
            differing: differing.iter().map(|each| (each.subject, general(&each.path))).collect(),
            respelt: spellings(&views).iter().map(|each| general(&each.path)).collect(),
            operation,
            sampled,
            bounds,
        }
    }

    /// Those of the first half.
    pub fn requests(&self) -> &'a [Request] {
        &self.sampled.runs[0].observations[0].traffic.requests
    }

    pub fn request_for(&self, exchange: usize) -> Option<&'a Request> {
        self.requests().iter().find(|own| own.exchange == Some(exchange))
    }

    /// Whether the other seed can run on this one's client, and shows no difference that this one lacks.
    pub fn can_follow(&self, other: &Seed) -> bool {
        let sides = |seed: &Seed| Vec::from_iter(seed.sampled.runs.iter().map(|own| own.side));
        let (own, theirs) = (self.operation, other.operation);
        (&own.config, &own.setting.env, own.is_request_only)
            == (&theirs.config, &theirs.setting.env, theirs.is_request_only)
            && std::sync::Arc::ptr_eq(&own.file, &theirs.file)
            && sides(self) == sides(other)
            && other.differing.is_subset(&self.differing)
    }

    pub fn has_differing_url(&self) -> bool {
        self.differing.iter().any(|(subject, _)| *subject == Subject::Url)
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

    pub fn call(&self, changes: &[Change], halves: &[Half], timeout_ms: u64) -> Result<Call, Obstacle> {
        // As another call, it has the wires by which a second call's replies are chosen.
        let is_paired = changes.iter().any(|own| own.place() == "/calls");
        let original = self.as_other_call.as_deref().filter(|_| is_paired).unwrap_or(self.operation);
        let operation = Operation { timeout_ms, ..apply(original, changes).ok_or(Obstacle::Unfit)? };
        let is_to_first_input = |own: &Change| own.is_to_input() && own.step.is_none();
        let is_bounded =
            self.bounds.filter(|own| own.is_limit && !is_paired && changes.iter().any(is_to_first_input));
        if is_bounded.is_some_and(|bounds| !bounds.allows(&operation.input)) {
            return Err(Obstacle::Unfit);
        }
        let mut sides: Vec<usize> = self.sampled.runs.iter().map(|runs| runs.side).collect();
        for (what, has) in changes.iter().flat_map(needs) {
            sides.retain(|side| has(&halves[*side]));
            if sides.len() < 2 {
                return Err(Obstacle::Needs(what));
            }
        }
        Ok(Call { operation, sides })
    }
}

/// What a half must have, in words, and the test for it.
type Need = (&'static str, fn(&Half) -> bool);

fn needs(change: &Change) -> impl Iterator<Item = Need> + use<> {
    fn supports(half: &Half, capability: &str) -> bool {
        !half.profile.unsupported.contains_key(capability)
    }
    let replies = if let Edit::Before { replies, .. } = &change.edit { &replies[..] } else { &[] };
    let has_backslash = change.value().is_some_and(|own| own.as_str().is_some_and(|own| own.contains('\\')));
    // With no virtual clock it would seem to hang.
    let must_wait = replies.len() > 1
        || matches!(change.family, Family::RetryAfter | Family::RateLimit | Family::Silence | Family::Expiry);
    let all: [(bool, Need); 5] = [
        (replies.iter().any(|own| own.fault.is_some()), ("`faults`", |half| supports(half, "faults"))),
        (
            change.is_to_input() && (change.family == Family::Dots || has_backslash),
            ("`raw_target`", |half| supports(half, "raw_target")),
        ),
        (change.place() == "/calls", ("`steps`", |half| half.profile.plays_steps && supports(half, "steps"))),
        (must_wait, ("a virtual clock", Half::has_clock)),
        // Any other half would look the host up.
        (
            change.family == Family::OtherOrigin,
            ("the guard or the proxy", |half| half.profile.guarded || half.profile.is_proxied),
        ),
    ];
    all.into_iter().filter_map(|(is_needed, need)| is_needed.then_some(need))
}
