//! Spends the budget on trials, and keeps what they show.

use super::Budget;
use super::cause::{Evidence, Hit};
use super::change::{Change, Family, environment};
use super::lab::Lab;
use super::plan::Plan;
use super::seed::general;
use super::trial::{Examined, Kind, Trial};
use crate::finding::Search;
use crate::halves::Call;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Instant;

/// The halves wait for each other only at the end of a batch.
const BATCH: usize = 64;
/// Once the sharpest single changes are through, this many of a batch are combinations.
const COMBINED: usize = 16;
/// Hangs and crashes of one kind of change, in one seed and in all, after which no more are tried.
const COSTLY_IN_SEED: usize = 2;
const COSTLY_IN_ALL: usize = 6;

#[derive(Default)]
pub struct Searched {
    pub evidence: Evidence,
    pub tried: usize,
    pub summary: Search,
    /// By seed, the paths at which a difference has been run a second time.
    vetted: HashSet<(usize, String)>,
    costly: HashMap<(Option<usize>, Family), usize>,
}

pub fn search(lab: &mut Lab, mut plan: Plan, budget: Budget, until: Option<Instant>) -> Searched {
    let (mut searched, mut waiting) = (Searched::default(), VecDeque::new());
    let (most, started) = (budget.inputs.unwrap_or(usize::MAX), Instant::now());
    let mut combinations = budget.combinations.unwrap_or(usize::MAX);
    while searched.tried < most {
        if until.is_some_and(|until| Instant::now() >= until) {
            searched.summary.out_of_time = true;
            break;
        }
        if waiting.is_empty() {
            refill(&mut waiting, &mut plan, &mut combinations);
        }
        if waiting.is_empty() {
            break;
        }
        let (trials, calls) = searched.next_batch(lab, &mut waiting, most - searched.tried);
        let examined = lab.run(&trials, calls, until);
        trials[examined.len()..].iter().rev().for_each(|trial| waiting.push_front(trial.clone()));
        for (trial, examined) in trials.into_iter().zip(examined) {
            searched.note(lab, &mut plan, trial, examined);
        }
        let left = (plan.singles.len() + waiting.len()).saturating_add(combinations);
        let by_count = searched.tried.saturating_add(left).min(most);
        let share = until.map_or(0.0, |until| {
            started.elapsed().div_duration_f64(until.saturating_duration_since(started))
        });
        lab.halves.progress(
            "probing",
            searched.tried,
            by_count.min((searched.tried as f64 / share.min(1.0)) as usize),
        );
    }
    searched.summary.untried +=
        plan.singles.len() + waiting.iter().filter(|own| own.changes.len() == 1).count();
    searched
}

fn refill(waiting: &mut VecDeque<Trial>, plan: &mut Plan, combinations: &mut usize) {
    let room = match plan.singles.front() {
        Some(next) if next.changes[0].tier == 0 => 0,
        Some(_) => COMBINED,
        None => BATCH,
    };
    waiting.extend(plan.singles.drain(..plan.singles.len().min(BATCH - room)));
    let before = waiting.len();
    waiting.extend(std::iter::from_fn(|| plan.combination()).take(room.min(*combinations)));
    *combinations -= waiting.len() - before;
}

impl Searched {
    /// The next trials that share an environment, and are worth running.
    fn next_batch(
        &mut self,
        lab: &Lab,
        waiting: &mut VecDeque<Trial>,
        most: usize,
    ) -> (Vec<Trial>, Vec<Call>) {
        let shared = waiting.front().map(|trial| environment(&trial.changes));
        let (mut trials, mut calls) = (Vec::new(), Vec::new());
        while let Some(trial) =
            waiting.pop_front_if(|own| trials.len() < most && Some(environment(&own.changes)) == shared)
        {
            let is_spent = |change: &Change| {
                let count = |seed| self.costly.get(&(seed, change.family)).copied().unwrap_or(0);
                count(Some(trial.seed)) >= COSTLY_IN_SEED || count(None) >= COSTLY_IN_ALL
            };
            if trial.changes.iter().any(is_spent) {
                self.summary.untried += usize::from(trial.changes.len() == 1);
            } else if let Some(call) = lab.call(&trial, false) {
                trials.push(trial);
                calls.push(call);
            }
        }
        (trials, calls)
    }

    /// An id that only a changed call sends would otherwise hide every difference behind it.
    fn rule_out_chance(&mut self, lab: &mut Lab, trial: &Trial, examined: &mut Examined) {
        let seed = &lab.seeds[trial.seed];
        // Earlier trials of this batch may have taught something.
        if !examined.signs.is_empty() {
            examined.read_signs(seed, &trial.changes);
        }
        let first = examined.signs.first().filter(|own| own.kind == Kind::Divergence && !examined.is_costly);
        if first.is_some_and(|own| self.vetted.insert((trial.seed, general(&own.evidence.path))))
            && let Some(again) = lab.run_one(trial, false)
        {
            seed.note_unstable(&examined.viewed(), &again.viewed());
            examined.read_signs(seed, &trial.changes);
        }
    }

    fn note(&mut self, lab: &mut Lab, plan: &mut Plan, trial: Trial, mut examined: Examined) {
        self.rule_out_chance(lab, &trial, &mut examined);
        self.tried += 1;
        self.summary.outside_handlers += usize::from(examined.is_outside);
        let first = &trial.changes[0];
        if examined.is_costly {
            [Some(trial.seed), None]
                .into_iter()
                .for_each(|seed| *self.costly.entry((seed, first.family)).or_default() += 1);
        }
        if examined.is_refused() || examined.is_outside {
            self.evidence.required.extend(
                (first.family == Family::Absent && trial.changes.len() == 1)
                    .then(|| (trial.seed, first.place())),
            );
        } else if examined.signs.iter().all(|sign| sign.kind == Kind::Spelling) {
            plan.note_quiet(&trial);
        }
        for mut sign in examined.signs {
            let mut trial = trial.clone();
            if trial.changes.len() > 1 && sign.kind == Kind::Spelling {
                continue;
            }
            // Before grouping, since a change that plays no part would set it apart.
            lab.drop_changes(&mut trial, &mut sign);
            self.evidence.hits.push(Hit { trial, sign });
        }
    }
}
