//! Runs trials in the halves.

use super::change::environment;
use super::seed::{Obstacle, Seed};
use super::trial::{Trial, TrialResult};
use sdk_parity_core::compare::halves::{Batch, Call, Halves};
use std::time::Instant;

pub struct Prober<'a> {
    pub seeds: &'a [Seed<'a>],
    pub halves: &'a mut dyn Halves,
    /// After this, findings are still confirmed, but no longer shrunk.
    pub deadline: Option<Instant>,
}

impl Prober<'_> {
    /// With `has_full_timeout`, the call gets the operation's whole time limit.
    pub fn call(&self, trial: &Trial, has_full_timeout: bool) -> Result<Call, Obstacle> {
        let seed = &self.seeds[trial.seed];
        let limit = if has_full_timeout { seed.operation.timeout_ms } else { seed.search_timeout_ms };
        seed.call(&trial.changes, self.halves.halves(), limit)
    }

    /// The trials must share an environment. Fewer come back if a half hung, or time ran out.
    pub fn run(&mut self, trials: &[Trial], calls: Vec<Call>, until: Option<Instant>) -> Vec<TrialResult> {
        let environment = trials.first().map(|trial| environment(&trial.changes)).unwrap_or_default();
        let observed = self.halves.observe(
            &calls,
            Batch { environment: &environment, until, ends_at_hang: true, may_spread: true },
        );
        let examine = |((trial, call), observed): ((&Trial, Call), _)| {
            TrialResult::of(
                &self.seeds[trial.seed],
                &trial.changes,
                call.operation,
                self.halves.halves(),
                &observed,
            )
        };
        trials.iter().zip(calls).zip(observed).map(examine).collect()
    }

    pub fn run_one(&mut self, trial: &Trial, has_full_timeout: bool) -> Option<TrialResult> {
        let call = self.call(trial, has_full_timeout).ok()?;
        self.run(std::slice::from_ref(trial), vec![call], None).pop()
    }

    pub fn is_late(&self) -> bool {
        self.deadline.is_some_and(|deadline| Instant::now() >= deadline)
    }
}
