//! Runs operations as they are written, often enough to learn what changes by itself.

use crate::compare::contrast::{Viewed, contrast};
use crate::compare::halves::{Batch, Call, Halves};
use crate::compare::signature;
use crate::compare::values::{Difference, Subject};
use crate::compare::variation::Variations;
use crate::compare::view::{Failure, Sent, View};
use crate::fixture::{Fixtures, Operation, written};
use crate::json::Json;
use crate::observation::Observation;
use crate::report::{Mismatch, Status};
use regex::Regex;
use std::sync::LazyLock;

/// Calls between two steps of the progress bar.
const STRIDE: usize = 16;

pub struct Sampled<'a> {
    pub operation: &'a Operation,
    /// One for each half that supports the operation.
    pub runs: Vec<Runs>,
    pub variations: Variations,
    /// Signatures that vary, and that differ between the halves when the clock is fixed.
    pub signatures: Vec<Difference>,
}

/// When to let a second pass between the runs.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Wait {
    Always,
    /// A value that is not seen to vary is compared in full, so leaving the wait out hides no difference.
    IfATimeMayShow,
}

pub struct Runs {
    pub side: usize,
    pub observations: Vec<Observation>,
    /// One for each observation. If any run failed, the first says so.
    pub views: Vec<View>,
}

/// Each operation runs once, and then twice in a new process, a second or more later. Between them the
/// runs show what is drawn at random, counted, fixed at start-up, or read from a clock.
pub fn sample<'a>(
    fixtures: &'a Fixtures,
    selected: &[usize],
    halves: &mut dyn Halves,
    wait: Wait,
) -> Vec<Sampled<'a>> {
    let mut all = sample_as(
        fixtures,
        selected.iter().map(|index| (*index, &fixtures.operations[*index])),
        halves,
        wait,
    );
    let varying: Vec<_> = all.iter().map(|each| (each.operation, &each.variations)).collect();
    let signatures = signature::differing(&varying, halves);
    all.iter_mut().zip(signatures).for_each(|(each, found)| each.signatures = found);
    all
}

/// The three runs alone, with each operation of the file in the form that is given for it.
pub fn sample_as<'a>(
    fixtures: &Fixtures,
    selected: impl Iterator<Item = (usize, &'a Operation)>,
    halves: &mut dyn Halves,
    wait: Wait,
) -> Vec<Sampled<'a>> {
    let start = |(index, operation)| {
        let supports = |side: &usize| {
            let verdict = halves.halves()[*side].profile.preempt(fixtures, index);
            verdict.is_none_or(|row| row.status != Status::Unsupported)
        };
        let runs = (0..halves.halves().len()).filter(supports);
        let runs = runs.map(|side| Runs { side, observations: Vec::new(), views: Vec::new() }).collect();
        Sampled { operation, runs, variations: Variations::default(), signatures: Vec::new() }
    };
    let mut all: Vec<Sampled> = selected.map(start).collect();
    run_once(&mut all, halves, 0);
    for (side, name, late) in halves.restart(wait == Wait::Always || all.iter().any(Sampled::may_show_a_time))
    {
        let Mismatch { code, message, detail, .. } = late.into();
        let own = all.iter().position(|each| each.operation.name == name).unwrap_or(0);
        if let Some(runs) = all[own].runs.iter_mut().find(|runs| runs.side == side) {
            runs.views[0].failure.get_or_insert(Failure { code, message, detail, crash: None });
        }
    }
    (1..3).for_each(|round| run_once(&mut all, halves, round));
    for each in &mut all {
        for runs in &mut each.runs {
            runs.views[0].failure = runs.views.iter().find_map(|view| view.failure.clone());
        }
        each.note_variations();
    }
    all
}

fn run_once(all: &mut [Sampled], halves: &mut dyn Halves, round: usize) {
    let total = all.len();
    for (stride, some) in all.chunks_mut(STRIDE).enumerate() {
        halves.progress("running", round * total + stride * STRIDE, 3 * total);
        let call = |each: &Sampled| {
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

impl Sampled<'_> {
    /// Whether the first runs show a time or a digest that the fixture does not hold, or differ in a number.
    fn may_show_a_time(&self) -> bool {
        static TIME: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[0-9]{2}:[0-9]{2}|[0-9]{9,}|[0-9A-Za-z+_-]{20,}").expect("a fixed regex")
        });
        let has_digit = |text: &str| text.contains(|own: char| own.is_ascii_digit());
        let (operation, views) = (self.operation, self.views());
        let given = format!("{} {} {}", operation.config, operation.input, written::exchanges(operation));
        let is_new = |value: &Json| {
            TIME.find_iter(&value.to_string())
                .any(|own| has_digit(own.as_str()) && !given.contains(own.as_str()))
        };
        let shows = |(_, view): &Viewed| {
            let is_in_request = |own: &Sent| {
                own.signature.is_some()
                    || own.websocket.is_some()
                    || !own.repeats.is_empty()
                    || [&own.url, &own.query, &own.headers].into_iter().chain(&own.body).any(is_new)
            };
            let endings =
                view.steps.iter().chain([&view.ending]).flat_map(|own| own.result.iter().chain(&own.error));
            view.requests.iter().any(is_in_request)
                || endings.chain(view.fakes.values().flatten()).any(is_new)
        };
        let is_in_a_number = |own: &Difference| {
            !matches!(own.subject, Subject::Header | Subject::Count)
                && own
                    .values
                    .iter()
                    .all(|(_, own)| own.as_ref().is_some_and(|own| has_digit(&own.to_string())))
        };
        views.iter().any(shows) || contrast(&views).iter().any(is_in_a_number)
    }

    fn note_variations(&mut self) {
        // With the first half's run in front, a place has the path that it has between the halves.
        const MODEL: usize = usize::MAX;
        let model =
            self.runs.iter().map(|runs| (MODEL, &runs.views[0])).find(|(_, view)| view.failure.is_none());
        for runs in &self.runs {
            let mut found = contrast(&Vec::from_iter(model.into_iter().chain(runs.views.iter().enumerate())));
            found.iter_mut().for_each(|each| each.values.retain(|(run, _)| *run != MODEL));
            found.retain(|each| each.remains_among(|_| true));
            self.variations.note(runs.side, found);
        }
    }

    /// The first run of each half.
    pub fn views(&self) -> Vec<Viewed<'_>> {
        self.runs.iter().map(|runs| (runs.side, &runs.views[0])).collect()
    }
}
