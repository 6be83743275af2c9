//! Ranks what the trials showed, and groups it by cause.

use super::apply::apply;
use super::change::{Change, Edit, Family};
use super::seed::Seed;
use super::trial::{Kind, Symptom, Trial};
use crate::bounds::Bounds;
use indexmap::IndexMap;
use sdk_parity_core::compare::finding::Rank;
use sdk_parity_core::compare::harm::Harm;
use sdk_parity_core::compare::values::Subject;
use sdk_parity_core::json::Json;
use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

#[derive(Clone)]
pub struct Hit {
    pub trial: Trial,
    pub symptom: Symptom,
}

/// Hits with one cause, the simplest first.
pub type Cause = Vec<(Rank, Hit)>;

/// A seed, and the place of a change in it.
type Place = (usize, String);

#[derive(Default)]
pub struct Evidence {
    pub hits: Vec<Hit>,
    /// A half refuses the call without it.
    pub required: HashSet<Place>,
}

/// Hits with equal keys have one cause: the kind, whether the input was changed, the effect, and how.
type Key<'a> = (Kind, bool, &'a str, Vec<Family>);

/// By place and kind, what the simplest change there does.
type Controls<'a> = HashMap<(Place, Kind), &'a Hit>;

impl Hit {
    fn only_change(&self) -> Option<&Change> {
        if let [only] = &self.trial.changes[..] { Some(only) } else { None }
    }

    fn place_and_kind(&self) -> (Place, Kind) {
        let first = &self.trial.changes[0];
        let end = if matches!(first.edit, Edit::End { .. }) { "/end" } else { "" };
        ((self.trial.seed, first.place() + end), self.symptom.kind)
    }

    fn is_control(&self) -> bool {
        self.only_change().is_some_and(|only| match only.family {
            Family::Ordinary | Family::UnknownKey => only.value().is_some_and(|own| own.as_array().is_none()),
            family => family == Family::EndsEarly,
        })
    }

    fn is_violation(&self) -> bool {
        !self.symptom.violators.is_empty() && !self.symptom.is_leak()
    }

    /// What the halves made of the change, if that is text which not all of them were given.
    fn own_text(&self) -> Option<String> {
        let Symptom { kind, evidence, .. } = &self.symptom;
        let values = || evidence.values.iter().filter_map(|(_, own)| own.as_ref());
        let is_given = |value: &Json| self.trial.changes.iter().any(|own| own.value() == Some(value));
        let is_text = values().all(|own| own.as_str().is_some()) && !values().all(is_given);
        let is_placed = !matches!(evidence.subject, Subject::Failure | Subject::Wait | Subject::Url);
        (is_text && is_placed).then(|| format!("{kind:?} {:?} {:?}", evidence.subject, evidence.values))
    }

    /// The family that stands for all changes which reach the same code of an SDK, given what they did.
    fn family_of(&self, change: &Change) -> Family {
        use Family::{
            ContentType, LetterCase, LineBreak, OtherOrigin, Percent, RateLimit, RetryAfter, Unicode,
        };
        let Symptom { evidence, harm, best_rank, .. } = &self.symptom;
        let is_error = matches!(change.edit, Edit::Before { .. });
        match (change.family, evidence.subject) {
            (Percent | Unicode | LineBreak | LetterCase, Subject::Url) => Family::UrlCharacters,
            (OtherOrigin, _) => Family::Redirect,
            // One half holds replies to a model.
            (_, Subject::Ending) if *harm == Harm::Validation => Family::WrongType,
            // The errors differ only in their words.
            (_, Subject::Error) if *best_rank != Rank::Likely => Family::Status,
            (RetryAfter | RateLimit | ContentType, Subject::Error | Subject::Ending) if is_error => {
                Family::Status
            }
            (RateLimit, Subject::Count) if is_error => RetryAfter,
            (own, _) => own,
        }
    }

    fn simplicity(&self) -> impl Ord + use<> {
        let Trial { seed, changes, order } = &self.trial;
        // Of the strings in a path, the last is the id, which is the one that callers do not choose.
        let slot = (self.symptom.evidence.subject == Subject::Url).then_some(Reverse(self.symptom.depth));
        (changes.len(), !self.is_control(), changes[0].tier, *seed, slot, *order)
    }
}

impl Evidence {
    /// The most harmful cause first.
    pub fn causes(self, seeds: &[Seed]) -> Vec<Cause> {
        let controls: Controls =
            self.hits.iter().filter(|hit| hit.is_control()).map(|hit| (hit.place_and_kind(), hit)).collect();
        let mut by_family = IndexMap::<Key, Cause>::new();
        // If even a plain string does not arrive whole, the SDK is not meant to pass it on.
        for hit in self
            .hits
            .iter()
            .filter(|hit| !(hit.is_violation() && controls.contains_key(&hit.place_and_kind())))
        {
            let (key, rank) = self.classify(hit, &seeds[hit.trial.seed], &controls);
            by_family.entry(key).or_default().push((rank, hit.clone()));
        }
        // Which invalid value it was matters little: the cause is that one half checks and another does not.
        let mut causes = IndexMap::<Key, Cause>::new();
        for (mut key, hits) in by_family {
            if hits.iter().all(|(rank, _)| *rank == Rank::Invalid) {
                key.3 = vec![Family::WrongType];
            }
            causes.entry(key).or_default().extend(hits);
        }
        let simplest_first = |cause: &mut Cause| cause.sort_by_key(|(rank, hit)| (*rank, hit.simplicity()));
        // Unlike changes that end in the very same text, such as `None` or one error message, have one cause.
        let mut by_text = IndexMap::<Result<String, usize>, Cause>::new();
        for (number, mut cause) in causes.into_values().enumerate() {
            simplest_first(&mut cause);
            by_text.entry(cause[0].1.own_text().ok_or(number)).or_default().extend(cause);
        }
        let mut causes: Vec<Cause> = by_text.into_values().collect();
        causes.iter_mut().for_each(simplest_first);
        causes.sort_by_key(|cause| (importance(&cause[0]), cause[0].1.simplicity()));
        causes
    }

    fn classify<'a>(&self, hit: &'a Hit, seed: &Seed, controls: &Controls) -> (Key<'a>, Rank) {
        let Hit { trial, symptom } = hit;
        // Where the simplest change does the same, what is awkward about this one is beside the point.
        let control = controls.get(&hit.place_and_kind()).filter(|own| own.symptom.effect == symptom.effect);
        let control = control.and_then(|own| own.only_change()).filter(|_| trial.changes.len() == 1);
        let families = match control {
            _ if symptom.kind == Kind::Spelling => Vec::new(),
            Some(control) => vec![control.family],
            None if hit.is_violation() && trial.changes[0].family != Family::Dots => Vec::new(),
            None => trial.changes.iter().map(|change| hit.family_of(change)).collect(),
        };
        // A place that takes no other string holds an enum, and callers keep to its members.
        let is_enum = control.is_some_and(|own| {
            own.family == Family::Ordinary && own.value().and_then(Json::as_str).is_some()
        }) && matches!(symptom.evidence.subject, Subject::Count | Subject::Ending);
        let ranks = trial.changes.iter().map(|change| self.rank(seed, trial.seed, change));
        let rank = ranks.chain(is_enum.then_some(Rank::Unusual)).fold(symptom.best_rank, Rank::max);
        ((symptom.kind, trial.changes.iter().any(Change::is_to_input), &symptom.effect, families), rank)
    }

    fn rank(&self, seed: &Seed, index: usize, change: &Change) -> Rank {
        let (Edit::Input { at, .. }, None) = (&change.edit, change.step) else { return change.rank };
        let is_in_path = seed.slots.iter().any(|slot| slot.is_in_path() && slot.input == *at);
        let is_refused = |bounds: &&Bounds| {
            apply(seed.operation, std::slice::from_ref(change)).is_some_and(|own| !bounds.allows(&own.input))
        };
        match change.family {
            _ if seed.bounds.as_ref().is_some_and(is_refused) => Rank::Invalid,
            Family::Null | Family::Absent | Family::WrongType
                if seed.bounds.is_some_and(|own| own.speaks_of(at)) =>
            {
                Rank::Likely
            }
            Family::Null | Family::Absent
                if is_in_path || self.required.contains(&(index, change.place())) =>
            {
                Rank::Invalid
            }
            _ => change.rank,
        }
    }
}

/// Legal changes come first, by harm. Of those that lose data or hang, the likely ones come first.
fn importance((rank, Hit { symptom, trial }): &(Rank, Hit)) -> impl Ord + use<> {
    let level =
        if matches!(symptom.harm, Harm::WrongPlace | Harm::Failure) { Harm::DataLost } else { symptom.harm };
    let is_detail = symptom.evidence.subject == Subject::Error;
    (
        *rank == Rank::Invalid,
        level,
        *rank,
        symptom.harm,
        is_detail,
        !trial.changes.iter().any(Change::is_to_input),
    )
}
