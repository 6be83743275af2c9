//! One changed operation, and the symptoms that running it shows.

use super::change::{Change, Edit, Family};
use super::property::{Slot, violation};
use super::redirects;
use super::seed::Seed;
use sdk_parity_core::compare::contrast::{Viewed, contrast};
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::compare::halves::{Half, Observed};
use sdk_parity_core::compare::harm::Harm;
use sdk_parity_core::compare::spelling::{manner, spellings};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::compare::view::{Failure, View};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{CrashKind, Outcome};
use sdk_parity_core::report::Code;

#[derive(Clone, Debug)]
pub struct Trial {
    pub seed: usize,
    pub changes: Vec<Change>,
    /// Of trials that show the same, the lowest is the simplest.
    pub order: usize,
}

impl Trial {
    /// Whether it was planned by itself, and is no combination.
    pub fn is_single(&self) -> bool {
        self.changes.len() == 1 || self.changes[0].family == Family::Environment
    }

    /// Its kind of change, and its field if it has one.
    pub fn topics(&self, seeds: &[Seed]) -> Vec<String> {
        let first = &self.changes[0];
        [first.kind()].into_iter().chain(first.field(seeds[self.seed].operation)).collect()
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Divergence,
    Violation,
    Spelling,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Symptom {
    pub kind: Kind,
    /// What went wrong, without the place and the values: the same for two symptoms of one cause.
    pub effect: String,
    /// Has an empty path if a half failed.
    pub evidence: Difference,
    /// The halves that broke a property.
    pub violators: Vec<usize>,
    /// The best rank that it can have, whatever the change.
    pub best_rank: Rank,
    pub harm: Harm,
    /// How far into the path the changed input goes.
    pub depth: usize,
}

impl Symptom {
    /// Whether a credential followed a redirect.
    pub fn is_leak(&self) -> bool {
        self.harm == Harm::Credential && !self.violators.is_empty()
    }

    fn of_leak(evidence: Difference) -> Symptom {
        let violators =
            Vec::from_iter(evidence.values.iter().filter_map(|(side, own)| own.as_ref().and(Some(*side))));
        Symptom {
            kind: if violators.len() == evidence.values.len() { Kind::Violation } else { Kind::Divergence },
            effect: format!("leak {violators:?}"),
            evidence,
            violators,
            best_rank: Rank::Likely,
            harm: Harm::Credential,
            depth: 0,
        }
    }
}

pub struct TrialResult {
    pub operation: Operation,
    pub views: Vec<(usize, View)>,
    /// At most one of each kind.
    pub symptoms: Vec<Symptom>,
    /// A half had to be started again.
    pub has_restarted: bool,
    /// A handler could not pass the input on, so its SDK was not asked.
    pub is_handler_error: bool,
    leak: Option<Symptom>,
}

impl TrialResult {
    pub fn of(
        seed: &Seed,
        changes: &[Change],
        operation: Operation,
        halves: &[Half],
        observed: &Observed,
    ) -> TrialResult {
        let view = |(side, own): &(usize, _)| (*side, View::of(&operation, &halves[*side], own));
        let views: Vec<(usize, View)> = observed.iter().map(view).collect();
        let failures = || views.iter().filter_map(|(_, view)| view.failure.as_ref());
        // An argument that cannot be built is our own failure, whatever the change.
        let is_handler_error = failures().any(|own| own.crash == Some(CrashKind::Argument))
            || (changes.iter().any(breaks_the_form) && failures().any(Failure::is_handlers_own));
        let has_hung = observed.iter().any(|(_, own)| matches!(own.outcome, Outcome::Timeout { .. }));
        let has_restarted = has_hung || failures().any(Failure::has_ended_process);
        let leak = redirects::leak(&operation, observed).map(Symptom::of_leak);
        let mut result =
            TrialResult { operation, views, symptoms: Vec::new(), has_restarted, is_handler_error, leak };
        result.read_symptoms(seed, changes);
        result
    }

    pub fn read_symptoms(&mut self, seed: &Seed, changes: &[Change]) {
        self.symptoms = match &self.leak {
            Some(leak) => vec![leak.clone()],
            None if self.is_handler_error => Vec::new(),
            None => symptoms(seed, changes, &self.viewed()),
        };
    }

    pub fn viewed(&self) -> Vec<Viewed<'_>> {
        self.views.iter().map(|(side, view)| (*side, view)).collect()
    }

    pub fn is_refused(&self) -> bool {
        self.views.iter().any(|(_, view)| view.is_refusal())
    }

    pub fn symptom_like(&self, model: &Symptom) -> Option<&Symptom> {
        self.symptoms.iter().find(|symptom| (symptom.kind, &symptom.effect) == (model.kind, &model.effect))
    }
}

/// A handler is written for the keys and types of its fixtures, and need not take others.
fn breaks_the_form(change: &Change) -> bool {
    let is_emptied = change.value().is_some_and(|value| value.as_object().is_some());
    change.is_to_input()
        && (is_emptied || matches!(change.family, Family::Absent | Family::WrongType | Family::UnknownKey))
}

fn symptoms(seed: &Seed, changes: &[Change], views: &[Viewed]) -> Vec<Symptom> {
    if views.iter().any(|(_, view)| view.failure.is_some()) {
        return Vec::from_iter(failure(changes, views));
    }
    let is_changed =
        |slot: &&Slot| changes.iter().any(|own| own.place().strip_prefix("/input") == Some(&slot.input));
    let depth = seed.slots.iter().filter(is_changed).map(Slot::depth).max().unwrap_or(0);
    let symptom = |kind, effect, evidence: Difference| Symptom {
        kind,
        effect,
        harm: harm(&evidence, changes),
        evidence,
        violators: Vec::new(),
        best_rank: Rank::Likely,
        depth,
    };
    // A longer base path moves each segment, and so one that differs in the seed.
    let is_url_moved =
        seed.has_differing_url() && changes.iter().any(|own| matches!(own.edit, Edit::Config { .. }));
    let is_new = |each: &Difference| {
        !(seed.differs_at(each) || seed.is_chance(each) || (is_url_moved && each.subject == Subject::Url))
    };
    let differences: Vec<Difference> = contrast(views).into_iter().filter(is_new).collect();
    // The first is the nearest to the cause: a request that differs explains a result that does.
    let mut all = Vec::from_iter(differences.first().map(|first| Symptom {
        best_rank: best_rank(&differences, views),
        ..symptom(Kind::Divergence, effect(first, changes, views), first.clone())
    }));
    if let [change] = changes
        && let Some(violation) =
            violation(&seed.slots, change, views).filter(|own| own.is_shared || all.is_empty())
    {
        let effect = format!("{} {:?}", violation.sent.subject.code(), violation.sides);
        all.push(Symptom { violators: violation.sides, ..symptom(Kind::Violation, effect, violation.sent) });
    }
    let is_new = |each: &Difference| !seed.is_respelt_at(&each.path) && !seed.is_unstable_at(each);
    if let Some(first) = spellings(views).into_iter().find(is_new) {
        all.push(symptom(Kind::Spelling, format!("{} {}", first.subject.code(), manner(&first)), first));
    }
    all
}

fn harm(difference: &Difference, changes: &[Change]) -> Harm {
    let is_given =
        changes.iter().any(|own| own.is_to_input() && own.value().is_some_and(|own| *own != Json::Null));
    let breaks_a_reply = |own: &Change| {
        matches!(own.edit, Edit::Field { .. }) && own.rank != Rank::Likely && own.family != Family::LineBreak
    };
    match difference.subject {
        Subject::Ending if changes.iter().any(breaks_a_reply) => Harm::Validation,
        // The cookie is the server's, and goes back to it.
        Subject::Header if changes.iter().any(|own| own.family == Family::Cookie) => Harm::Header,
        _ => Harm::of(difference, is_given),
    }
}

fn failure(changes: &[Change], views: &[Viewed]) -> Option<Symptom> {
    let failures = || views.iter().map(|(side, view)| (*side, view.failure.as_ref()));
    // Halves that all throw, be it in their own code, or all return a NaN, agree.
    let is_mild =
        |own: &Failure| own.code.is_excusable() || (own.code == Code::Crash && !own.has_ended_process());
    let has_thrown = |view: &View| {
        view.failure
            .as_ref()
            .map_or(view.steps.iter().chain([&view.ending]).any(|own| own.error.is_some()), is_mild)
    };
    if views.iter().all(|(_, view)| has_thrown(view)) {
        return None;
    }
    let codes = failures().map(|(side, own)| (side, own.map(|own| own.code.to_string().into())));
    let evidence = Difference::new(Subject::Failure, "", codes.collect());
    // Waiting for ever for a reply that never comes is a choice, and a real time limit may be long.
    if changes.iter().any(|change| change.family == Family::Silence) && !evidence.remains_among(|_| true) {
        return None;
    }
    let is_handlers = failures().all(|(_, own)| own.is_none_or(Failure::is_handlers_own));
    Some(Symptom {
        kind: if evidence.remains_among(|_| true) { Kind::Divergence } else { Kind::Violation },
        effect: format!("failure {:?}", evidence.values),
        violators: Vec::new(),
        depth: 0,
        harm: match failures().find_map(|(_, own)| own).map(|own| own.code) {
            Some(Code::SecretLeak) => Harm::Credential,
            Some(Code::EscapedRequest) => Harm::WrongPlace,
            _ if is_handlers => Harm::Validation,
            _ => Harm::Failure,
        },
        best_rank: if is_handlers { Rank::Unusual } else { Rank::Likely },
        evidence,
    })
}

/// Halves that all throw, and differ only in their words, differ less than the rest.
fn best_rank(differences: &[Difference], views: &[Viewed]) -> Rank {
    let is_wording = |each: &Difference| {
        each.subject == Subject::Error
            && each.values.iter().all(|(_, own)| matches!(own, Some(Json::String(_))))
    };
    match differences.iter().all(is_wording) {
        _ if views.iter().all(|(_, view)| view.is_refusal()) => Rank::Invalid,
        true => Rank::Unusual,
        false => Rank::Likely,
    }
}

fn effect(difference: &Difference, changes: &[Change], views: &[Viewed]) -> String {
    let code = difference.subject.code();
    let given: Vec<&Json> = changes.iter().filter_map(Change::value).collect();
    let is_given = |value: &Json| {
        given.iter().any(|own| *own == value || value.as_str().is_some_and(|text| text == own.to_string()))
    };
    let size = |value: &Json| {
        value
            .as_u64()
            .filter(|_| difference.subject == Subject::Count)
            .or(value.as_array().map(|own| own.len() as u64))
    };
    let largest = difference.values.iter().filter_map(|(_, own)| size(own.as_ref()?)).max();
    let sketch = |(side, value): &(usize, Option<Json>)| {
        let view = views.iter().find(|(own, _)| own == side).map(|(_, view)| *view);
        match value {
            Some(value) if difference.subject == Subject::Ending || code == Code::Wait => value.to_string(),
            _ if code == Code::Error => {
                let keys = view
                    .and_then(|view| {
                        view.ending_of(difference.index().filter(|_| difference.path.starts_with("/steps")))
                            .error
                            .as_ref()?
                            .as_object()
                    })
                    .into_iter()
                    .flat_map(|own| own.keys());
                keys.cloned().collect::<Vec<_>>().join(",")
            }
            _ if code == Code::Url => {
                let mut segments = view
                    .into_iter()
                    .flat_map(|view| &view.requests)
                    .filter_map(|own| own.url.as_array())
                    .flatten();
                if segments.any(is_given) { "as given" } else { "changed" }.to_owned()
            }
            None => "absent".to_owned(),
            Some(value) if *value != Json::Null && difference.values.iter().any(|(_, own)| own.is_none()) => {
                "present".to_owned()
            }
            Some(value) if difference.subject != Subject::Count && is_given(value) => "as given".to_owned(),
            Some(value) => match size(value) {
                Some(0) if difference.subject == Subject::Count => "none",
                Some(size) if Some(size) == largest => "more",
                Some(_) => "fewer",
                None => value.kind(),
            }
            .to_owned(),
        }
    };
    let place = if matches!(difference.subject, Subject::Error | Subject::Header) {
        difference.path.rsplit('/').next()
    } else {
        None
    };
    format!(
        "{code} {} {:?}",
        place.unwrap_or_default(),
        difference.values.iter().map(sketch).collect::<Vec<_>>()
    )
}
