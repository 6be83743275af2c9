//! One changed operation, and the signs that running it shows.

use super::change::{Change, Family};
use super::property::{Slot, breach};
use super::seed::Seed;
use crate::compare::Difference;
use crate::contrast::{COUNT, Viewed, contrast};
use crate::ending::ENDING;
use crate::finding::{Rank, code_at};
use crate::halves::{Half, Observed};
use crate::spelling::{manner, spellings};
use crate::view::{Failure, View};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Outcome;
use sdk_parity_core::report::Code;

#[derive(Clone, Debug)]
pub struct Trial {
    pub seed: usize,
    pub changes: Vec<Change>,
    /// Of trials that show the same, the lowest is the plainest.
    pub order: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Divergence,
    Violation,
    Spelling,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sign {
    pub kind: Kind,
    /// What went wrong, without the place and the values: the same for two signs of one cause.
    pub effect: String,
    /// Has an empty path if a half failed.
    pub evidence: Difference,
    /// The halves that broke a property.
    pub culprits: Vec<usize>,
    /// The best rank that it can have, whatever the change.
    pub floor: Rank,
    /// How far into the path the changed input goes.
    pub depth: usize,
}

pub struct Examined {
    pub operation: Operation,
    pub views: Vec<(usize, View)>,
    /// At most one of each kind.
    pub signs: Vec<Sign>,
    /// A half had to be started again.
    pub is_costly: bool,
    /// A handler could not pass the input on, so its SDK was not asked.
    pub is_outside: bool,
}

impl Examined {
    pub fn of(
        seed: &Seed,
        changes: &[Change],
        operation: Operation,
        halves: &[Half],
        observed: &Observed,
    ) -> Examined {
        let view = |(side, own): &(usize, _)| (*side, View::of(&operation, &halves[*side], own));
        let views: Vec<(usize, View)> = observed.iter().map(view).collect();
        let failures = || views.iter().filter_map(|(_, view)| view.failure.as_ref());
        let is_outside = changes.iter().any(breaks_the_form) && failures().any(Failure::is_handlers_own);
        let has_hung = observed.iter().any(|(_, own)| matches!(own.outcome, Outcome::Timeout { .. }));
        let is_costly = has_hung || failures().any(Failure::has_ended_process);
        let mut examined = Examined { operation, views, signs: Vec::new(), is_costly, is_outside };
        examined.read_signs(seed, changes);
        examined
    }

    pub fn read_signs(&mut self, seed: &Seed, changes: &[Change]) {
        self.signs = if self.is_outside { Vec::new() } else { signs(seed, changes, &self.viewed()) };
    }

    pub fn viewed(&self) -> Vec<Viewed<'_>> {
        self.views.iter().map(|(side, view)| (*side, view)).collect()
    }

    pub fn is_refused(&self) -> bool {
        self.views.iter().any(|(_, view)| view.is_refusal())
    }

    pub fn sign_like(&self, model: &Sign) -> Option<&Sign> {
        self.signs.iter().find(|sign| (sign.kind, &sign.effect) == (model.kind, &model.effect))
    }
}

/// A handler is written for the keys and types of its fixtures, and need not take others.
fn breaks_the_form(change: &Change) -> bool {
    let is_emptied = change.value().is_some_and(|value| value.as_object().is_some());
    change.is_to_input()
        && (is_emptied || matches!(change.family, Family::Absent | Family::WrongType | Family::UnknownKey))
}

fn signs(seed: &Seed, changes: &[Change], views: &[Viewed]) -> Vec<Sign> {
    if views.iter().any(|(_, view)| view.failure.is_some()) {
        return Vec::from_iter(failure(changes, views));
    }
    let is_changed =
        |slot: &&Slot| changes.iter().any(|own| own.place().strip_prefix("/input") == Some(&slot.input));
    let depth = seed.slots.iter().filter(is_changed).map(Slot::depth).max().unwrap_or(0);
    let sign = |kind, effect, evidence| Sign {
        kind,
        effect,
        evidence,
        culprits: Vec::new(),
        floor: Rank::Likely,
        depth,
    };
    let is_new = |each: &Difference| !seed.differs_at(&each.path) && !seed.is_chance(each);
    let differences: Vec<Difference> = contrast(views).into_iter().filter(is_new).collect();
    // The first is the nearest to the cause: a request that differs explains a result that does.
    let mut all = Vec::from_iter(differences.first().map(|first| Sign {
        floor: floor(&differences, views),
        ..sign(Kind::Divergence, effect(first, changes, views), first.clone())
    }));
    if let [change] = changes
        && let Some(breach) = breach(&seed.slots, change, views).filter(|own| own.is_shared || all.is_empty())
    {
        let effect = format!("{} {:?}", code_at(&breach.sent.path), breach.sides);
        all.push(Sign { culprits: breach.sides, ..sign(Kind::Violation, effect, breach.sent) });
    }
    let is_new = |each: &Difference| !seed.is_respelt_at(&each.path) && !seed.is_unstable_at(&each.path);
    if let Some(first) = spellings(views).into_iter().find(is_new) {
        all.push(sign(Kind::Spelling, format!("{} {}", code_at(&first.path), manner(&first)), first));
    }
    all
}

fn failure(changes: &[Change], views: &[Viewed]) -> Option<Sign> {
    let failures = || views.iter().map(|(side, view)| (*side, view.failure.as_ref()));
    // Halves that all throw, be it in their own code, or all return a NaN, agree.
    let is_mild =
        |own: &Failure| own.code.is_excusable() || (own.code == Code::Crash && !own.has_ended_process());
    let stumbles = |view: &View| view.failure.as_ref().map_or(view.ending.error.is_some(), is_mild);
    if views.iter().all(|(_, view)| stumbles(view)) {
        return None;
    }
    let codes = failures().map(|(side, own)| (side, own.map(|own| own.code.to_string().into())));
    let evidence = Difference { path: String::new(), values: codes.collect() };
    // Waiting for ever for a reply that never comes is a choice, and a real time limit may be long.
    if changes.iter().any(|change| change.family == Family::Silence) && !evidence.remains_among(|_| true) {
        return None;
    }
    let is_handlers = failures().all(|(_, own)| own.is_none_or(Failure::is_handlers_own));
    Some(Sign {
        kind: if evidence.remains_among(|_| true) { Kind::Divergence } else { Kind::Violation },
        effect: format!("failure {:?}", evidence.values),
        culprits: Vec::new(),
        depth: 0,
        floor: if is_handlers { Rank::Unusual } else { Rank::Likely },
        evidence,
    })
}

/// Halves that all throw, and differ only in their words, differ less than the rest.
fn floor(differences: &[Difference], views: &[Viewed]) -> Rank {
    let is_wording = |each: &Difference| {
        each.path.starts_with("/error")
            && each.values.iter().all(|(_, own)| matches!(own, Some(Json::String(_))))
    };
    match differences.iter().all(is_wording) {
        _ if views.iter().all(|(_, view)| view.is_refusal()) => Rank::Invalid,
        true => Rank::Unusual,
        false => Rank::Likely,
    }
}

fn effect(difference: &Difference, changes: &[Change], views: &[Viewed]) -> String {
    let code = code_at(&difference.path);
    let given: Vec<&Json> = changes.iter().filter_map(Change::value).collect();
    let is_given = |value: &Json| {
        given.iter().any(|own| *own == value || value.as_str().is_some_and(|text| text == own.to_string()))
    };
    let size = |value: &Json| {
        value.as_u64().filter(|_| difference.path == COUNT).or(value.as_array().map(|own| own.len() as u64))
    };
    let largest = difference.values.iter().filter_map(|(_, own)| size(own.as_ref()?)).max();
    let sketch = |(side, value): &(usize, Option<Json>)| {
        let view = views.iter().find(|(own, _)| own == side).map(|(_, view)| *view);
        match value {
            Some(value) if difference.path == ENDING || code == Code::Wait => value.to_string(),
            _ if code == Code::Error => {
                let keys = view
                    .and_then(|view| view.ending.error.as_ref()?.as_object())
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
            Some(value) if difference.path != COUNT && is_given(value) => "as given".to_owned(),
            Some(value) => match size(value) {
                Some(0) if difference.path == COUNT => "none",
                Some(size) if Some(size) == largest => "more",
                Some(_) => "fewer",
                None => value.kind(),
            }
            .to_owned(),
        }
    };
    let place =
        if matches!(code, Code::Error | Code::Header) { difference.path.rsplit('/').next() } else { None };
    format!(
        "{code} {} {:?}",
        place.unwrap_or_default(),
        difference.values.iter().map(sketch).collect::<Vec<_>>()
    )
}
