//! What this crate asks of whoever runs the halves.

use crate::fixture::Operation;
use crate::half::Profile;
use crate::json::Json;
use crate::observation::{Late, Observation};
use std::time::Instant;

/// Environment variables, laid over a half's own.
pub type Environment = Vec<(&'static str, &'static str)>;

#[derive(Clone, Debug)]
pub struct Half {
    /// Its name in reports, which tells two versions of one SDK apart.
    pub label: String,
    pub profile: Profile,
}

impl Half {
    /// Only a half that the packages steer has a virtual clock.
    pub fn has_clock(&self) -> bool {
        self.profile.guarded && !self.profile.unsupported.contains_key("clock")
    }
}

/// An operation, and the halves that are to run it, by number.
#[derive(Clone, Debug)]
pub struct Call {
    pub operation: Operation,
    pub sides: Vec<usize>,
}

/// What each half of a call did.
pub type Observed = Vec<(usize, Observation)>;

#[derive(Clone, Copy, Debug, Default)]
pub struct Batch<'a> {
    pub environment: &'a [(&'static str, &'static str)],
    /// No call starts after this.
    pub until: Option<Instant>,
    /// A call that hangs is the last.
    pub ends_at_hang: bool,
    /// The calls may be shared among several processes of each half.
    pub may_spread: bool,
}

pub trait Halves {
    fn halves(&self) -> &[Half];

    /// Runs the calls in order, each half at its own pace. If the batch ends early, so does the list.
    fn observe(&mut self, calls: &[Call], batch: Batch) -> Vec<Observed>;

    /// Ends every half's process, so that the next call starts a new one. If it `waits`, that call comes at
    /// least a second after the last. Gives what was done late: by which half, in which operation.
    fn restart(&mut self, waits: bool) -> Vec<(usize, String, Late)>;

    /// A JSON Schema of the operation's input, if it calls a method whose types a half knows.
    fn input_types(&mut self, _operation: &Operation) -> Option<Json> {
        None
    }

    /// Whether a report is to show each run in full.
    fn keeps_transcripts(&self) -> bool {
        false
    }

    /// For a progress bar: the stage, and how far it has come.
    fn progress(&mut self, _stage: &'static str, _done: usize, _total: usize) {}
}
