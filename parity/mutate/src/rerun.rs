//! Runs the real handler again with one field changed, and tells whether that showed.

use crate::fields::Field;
use crate::{Change, Mutant, Untried, Verdict, failures, is_sampled, observed};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::json::Json;
use sdk_parity_core::json::tree::places;
use sdk_parity_core::observation::{Observation, Outcome};
use std::collections::{BTreeMap, BTreeSet};
use std::time::Instant;

/// How often a difference that the fixture does not pin must show again, so that a clock or a random
/// id is not taken for the field's doing.
const CONFIRMATIONS: usize = 2;
/// A mutant may take this long, and `SLOWDOWN` times its baseline on top.
const TIME_LIMIT_MS: u64 = 3000;
const SLOWDOWN: u64 = 10;

pub(crate) struct Baseline<'a> {
    operation: &'a Operation,
    pub observation: Observation,
    view: View,
    mutant_timeout_ms: u64,
}

/// Every value of an observation that holds no other, by path.
type View = BTreeMap<String, Json>;

impl<'a> Baseline<'a> {
    pub fn take(operation: &'a Operation, half: &mut impl RunningHalf) -> Result<Baseline<'a>, Untried> {
        Baseline::attempt(operation, half)
            .or_else(|| {
                half.finish();
                Baseline::attempt(operation, half)
            })
            .ok_or(Untried::Unrepeatable)
    }

    fn attempt(operation: &'a Operation, half: &mut impl RunningHalf) -> Option<Baseline<'a>> {
        let started = Instant::now();
        let observation = half.observe(operation).1;
        let time_limit = TIME_LIMIT_MS + SLOWDOWN * started.elapsed().as_millis() as u64;
        failures(operation, &half.profile().name, &observation).is_empty().then(|| Baseline {
            operation,
            view: view(operation, &half.profile().name, &observation),
            observation,
            mutant_timeout_ms: operation.timeout_ms.min(time_limit),
        })
    }

    pub fn try_fields(
        &self,
        fields: &[Field],
        half: &mut impl RunningHalf,
        most: usize,
    ) -> Result<Vec<Mutant>, Untried> {
        let shared = self.try_each(fields, half, most, false);
        if fields.is_empty() || Baseline::attempt(self.operation, half).is_some() {
            return Ok(shared);
        }
        // The SDK keeps state between runs, so any of those failures may have been an earlier run's.
        half.finish();
        Baseline::attempt(self.operation, half).ok_or(Untried::Unrepeatable)?;
        let isolated = self.try_each(fields, half, most, true);
        half.finish();
        Ok(isolated)
    }

    fn try_each(
        &self,
        fields: &[Field],
        half: &mut impl RunningHalf,
        most: usize,
        isolated: bool,
    ) -> Vec<Mutant> {
        let name = half.profile().name.clone();
        let mut run = |operation: &Operation| {
            if isolated {
                half.finish();
            }
            half.observe(operation).1
        };
        let mutant = |(number, field): (usize, &Field)| {
            let mut verdicts =
                field.variants(self.operation).map(|variant| self.verdict(variant, &name, &mut run));
            let verdict = match is_sampled(number, fields.len(), most) {
                true => verdicts.find(|verdict| *verdict != Verdict::Survived).unwrap_or(Verdict::Survived),
                false => Verdict::Skipped,
            };
            Mutant { path: field.path.clone(), change: Change::Change, place: field.place.clone(), verdict }
        };
        fields.iter().enumerate().map(mutant).collect()
    }

    fn verdict(
        &self,
        mut variant: Operation,
        half: &str,
        run: &mut impl FnMut(&Operation) -> Observation,
    ) -> Verdict {
        variant.timeout_ms = self.mutant_timeout_ms;
        let observation = run(&variant);
        if matches!(observation.outcome, Outcome::Timeout { .. }) {
            return Verdict::TimedOut;
        }
        if !failures(self.operation, half, &observation).is_empty() {
            return Verdict::Killed;
        }
        let moved =
            |observation: &Observation| differences(&self.view, &view(self.operation, half, observation));
        let mut showing = moved(&observation);
        for _ in 0..CONFIRMATIONS {
            if !showing.is_empty() {
                showing = &showing - &moved(&run(self.operation));
            }
            if !showing.is_empty() {
                showing = &showing & &moved(&run(&variant));
            }
        }
        if showing.is_empty() { Verdict::Survived } else { Verdict::Killed }
    }
}

fn view(operation: &Operation, half: &str, observation: &Observation) -> View {
    let mut view = View::new();
    for part in observed::parts(operation, half, observation) {
        let leaves = places(&part.value).into_iter().filter(|(_, inner)| is_leaf(inner));
        view.extend(leaves.map(|(at, inner)| (format!("{}{at}", part.path), inner.clone())));
    }
    view
}

fn is_leaf(value: &Json) -> bool {
    value.as_array().is_none_or(<[Json]>::is_empty)
        && value.as_object().is_none_or(|entries| entries.is_empty())
}

fn differences(one: &View, other: &View) -> BTreeSet<String> {
    one.keys().chain(other.keys()).filter(|path| one.get(*path) != other.get(*path)).cloned().collect()
}
