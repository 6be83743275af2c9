//! Spends the budget on trials, and keeps what they show.

use super::Budget;
use super::cause::{Evidence, Hit};
use super::change::{Change, Family, environment};
use super::plan::Plan;
use super::prober::Prober;
use super::seed::general;
use super::trial::{Kind, Trial, TrialResult};
use indexmap::IndexSet;
use sdk_parity_core::compare::finding::Search;
use sdk_parity_core::compare::halves::Call;
use std::collections::{HashMap, HashSet, VecDeque};
use std::time::Instant;

/// The halves wait for each other only at the end of a batch.
const BATCH: usize = 64;
/// Once the likeliest single changes are through, this many of a batch are combinations.
const COMBINED: usize = 16;
/// Hangs and crashes of one kind of change, in one seed and in all, after which no more are tried.
const RESTARTS_IN_SEED: usize = 2;
const RESTARTS_IN_ALL: usize = 6;

#[derive(Default)]
pub struct Searched {
    pub evidence: Evidence,
    pub tried: usize,
    pub summary: Search,
    /// By seed, the paths at which a difference has been run a second time.
    repeated_at: HashSet<(usize, String)>,
    restarts: HashMap<(Option<usize>, Family), usize>,
    /// Trials that were left out, since others like them hung or crashed.
    given_up: Vec<Trial>,
    topics_tried: HashSet<String>,
}

pub fn search(prober: &mut Prober, mut plan: Plan, budget: Budget, until: Option<Instant>) -> Searched {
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
        let (trials, calls) = searched.next_batch(prober, &mut waiting, most - searched.tried);
        let result = prober.run(&trials, calls, until);
        trials[result.len()..].iter().rev().for_each(|trial| waiting.push_front(trial.clone()));
        for (trial, result) in trials.into_iter().zip(result) {
            searched.note(prober, &mut plan, trial, result);
        }
        let left = (plan.singles.len() + waiting.len()).saturating_add(combinations);
        let by_count = searched.tried.saturating_add(left).min(most);
        let share = until.map_or(0.0, |until| {
            started.elapsed().div_duration_f64(until.saturating_duration_since(started))
        });
        prober.halves.progress(
            "probing",
            searched.tried,
            by_count.min((searched.tried as f64 / share.min(1.0)) as usize),
        );
    }
    let left = searched.given_up.iter().chain(&waiting).filter(|own| own.is_single()).chain(&plan.singles);
    let mut never_varied = IndexSet::new();
    for trial in left {
        searched.summary.untried += 1;
        *searched.summary.untried_by_part.entry(trial.changes[0].part()).or_default() += 1;
        never_varied.extend(
            trial.topics(prober.seeds).into_iter().filter(|own| !searched.topics_tried.contains(own)),
        );
    }
    searched.summary.untried_by_part.sort_by(|_, one, _, other| other.cmp(one));
    (searched.summary.never_varied, searched.summary.unsupported) =
        (Vec::from_iter(never_varied), plan.unsupported);
    searched
}

fn refill(waiting: &mut VecDeque<Trial>, plan: &mut Plan, combinations: &mut usize) {
    let room = match plan.singles.len() {
        _ if plan.foremost > 0 => 0,
        0 => BATCH,
        _ => COMBINED,
    };
    plan.foremost = plan.foremost.saturating_sub(BATCH);
    waiting.extend(plan.singles.drain(..plan.singles.len().min(BATCH - room)));
    let before = waiting.len();
    waiting.extend(std::iter::from_fn(|| plan.combination()).take(room.min(*combinations)));
    *combinations -= waiting.len() - before;
}

impl Searched {
    /// The next trials that share an environment, and are worth running.
    fn next_batch(
        &mut self,
        prober: &Prober,
        waiting: &mut VecDeque<Trial>,
        most: usize,
    ) -> (Vec<Trial>, Vec<Call>) {
        let shared = waiting.front().map(|trial| environment(&trial.changes));
        let (mut trials, mut calls) = (Vec::new(), Vec::new());
        while let Some(trial) =
            waiting.pop_front_if(|own| trials.len() < most && Some(environment(&own.changes)) == shared)
        {
            let is_given_up = |change: &Change| {
                let count = |seed| self.restarts.get(&(seed, change.family)).copied().unwrap_or(0);
                count(Some(trial.seed)) >= RESTARTS_IN_SEED || count(None) >= RESTARTS_IN_ALL
            };
            if trial.changes.iter().any(is_given_up) {
                self.given_up.push(trial);
            } else if let Ok(call) = prober.call(&trial, false) {
                trials.push(trial);
                calls.push(call);
            }
        }
        (trials, calls)
    }

    /// An id that only a changed call sends would otherwise hide every difference behind it.
    fn rule_out_chance(&mut self, prober: &mut Prober, trial: &Trial, result: &mut TrialResult) {
        let seed = &prober.seeds[trial.seed];
        // Earlier trials of this batch may have taught something.
        if !result.symptoms.is_empty() {
            result.read_symptoms(seed, &trial.changes);
        }
        let first =
            result.symptoms.first().filter(|own| own.kind == Kind::Divergence && !result.has_restarted);
        if first.is_some_and(|own| self.repeated_at.insert((trial.seed, general(&own.evidence.path))))
            && let Some(again) = prober.run_one(trial, false)
        {
            seed.note_unstable(&result.viewed(), &again.viewed());
            result.read_symptoms(seed, &trial.changes);
        }
    }

    fn note(&mut self, prober: &mut Prober, plan: &mut Plan, trial: Trial, mut result: TrialResult) {
        self.rule_out_chance(prober, &trial, &mut result);
        self.tried += 1;
        self.topics_tried.extend(trial.topics(prober.seeds));
        self.summary.outside_handlers += usize::from(result.is_handler_error);
        let first = &trial.changes[0];
        if result.has_restarted {
            [Some(trial.seed), None]
                .into_iter()
                .for_each(|seed| *self.restarts.entry((seed, first.family)).or_default() += 1);
        }
        if result.is_refused() || result.is_handler_error {
            self.evidence.required.extend(
                (first.family == Family::Absent && trial.changes.len() == 1)
                    .then(|| (trial.seed, first.place())),
            );
        } else if result.symptoms.iter().all(|symptom| symptom.kind == Kind::Spelling) {
            plan.note_harmless(&prober.seeds[trial.seed], &trial);
        }
        for mut symptom in result.symptoms {
            let mut trial = trial.clone();
            if trial.changes.len() > 1 && symptom.kind == Kind::Spelling {
                continue;
            }
            // Before grouping, since a change that plays no part would set it apart.
            prober.drop_changes(&mut trial, &mut symptom);
            self.evidence.hits.push(Hit { trial, symptom });
        }
    }
}
