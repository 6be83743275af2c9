//! Runs operations as they are written, often enough to learn what changes by itself.

use crate::compare::Unstable;
use crate::contrast::{Viewed, contrast};
use crate::halves::{Batch, Call, Halves};
use crate::view::{Failure, View};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::observation::Observation;
use sdk_parity_core::report::{Mismatch, Status};

/// Calls between two steps of the progress bar.
const STRIDE: usize = 16;

pub struct Surveyed<'a> {
    pub operation: &'a Operation,
    /// One for each half that supports the operation.
    pub runs: Vec<Runs>,
    pub unstable: Unstable,
}

pub struct Runs {
    pub side: usize,
    pub observations: Vec<Observation>,
    /// One for each observation. If any run failed, the first says so.
    pub views: Vec<View>,
}

/// Each operation runs once, and then twice in a new process, a second or more later. Between them the
/// runs show what is drawn at random, counted, fixed at start-up, or read from a clock.
pub fn survey<'a>(fixtures: &'a Fixtures, selected: &[usize], halves: &mut dyn Halves) -> Vec<Surveyed<'a>> {
    survey_as(fixtures, selected.iter().map(|index| (*index, &fixtures.operations[*index])), halves)
}

/// The same, with each operation of the file in the form that is given for it.
pub fn survey_as<'a>(
    fixtures: &Fixtures,
    selected: impl Iterator<Item = (usize, &'a Operation)>,
    halves: &mut dyn Halves,
) -> Vec<Surveyed<'a>> {
    let start = |(index, operation)| {
        let supports = |side: &usize| {
            let verdict = halves.halves()[*side].profile.preempt(fixtures, index);
            verdict.is_none_or(|row| row.status != Status::Unsupported)
        };
        let runs = (0..halves.halves().len()).filter(supports);
        let runs = runs.map(|side| Runs { side, observations: Vec::new(), views: Vec::new() }).collect();
        Surveyed { operation, runs, unstable: Unstable::default() }
    };
    let mut all: Vec<Surveyed> = selected.map(start).collect();
    run_once(&mut all, halves, 0);
    for (side, name, late) in halves.restart() {
        let Mismatch { code, message, detail, .. } = late.into();
        let own = all.iter().position(|each| each.operation.name == name).unwrap_or(0);
        if let Some(runs) = all[own].runs.iter_mut().find(|runs| runs.side == side) {
            runs.views[0].failure.get_or_insert(Failure { code, message, detail });
        }
    }
    (1..3).for_each(|round| run_once(&mut all, halves, round));
    for each in &mut all {
        for runs in &mut each.runs {
            runs.views[0].failure = runs.views.iter().find_map(|view| view.failure.clone());
            each.unstable.note(runs.side, &contrast(&runs.views.iter().enumerate().collect::<Vec<_>>()));
        }
    }
    all
}

fn run_once(all: &mut [Surveyed], halves: &mut dyn Halves, round: usize) {
    let total = all.len();
    for (stride, some) in all.chunks_mut(STRIDE).enumerate() {
        halves.progress("running", round * total + stride * STRIDE, 3 * total);
        let call = |each: &Surveyed| {
            let sound = each.runs.iter().filter(|runs| runs.views.iter().all(|view| view.failure.is_none()));
            Call { operation: each.operation.clone(), sides: sound.map(|runs| runs.side).collect() }
        };
        let calls: Vec<Call> = some.iter().map(call).collect();
        for (each, observed) in some.iter_mut().zip(halves.observe(&calls, Batch::default())) {
            for (side, observation) in observed {
                let Some(runs) = each.runs.iter_mut().find(|runs| runs.side == side) else { continue };
                runs.views.push(View::of(each.operation, &halves.halves()[side], &observation));
                runs.observations.push(observation);
            }
        }
    }
}

impl Surveyed<'_> {
    /// The first run of each half.
    pub fn views(&self) -> Vec<Viewed<'_>> {
        self.runs.iter().map(|runs| (runs.side, &runs.views[0])).collect()
    }
}
