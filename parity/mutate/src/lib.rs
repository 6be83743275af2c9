//! Mutation: breaks one thing at a time, and sees whether anything notices.

mod change;
mod fields;
mod listing;
mod observed;
mod remedy;
mod report;
mod rerun;

pub use change::Change;
pub use report::{Options, Report, Stale, Summary, Survivor, Unrepeatable};

use sdk_parity_core::fixture::Operation;
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::judge;
use sdk_parity_core::observation::Observation;
use sdk_parity_core::pattern::entry_for;
use sdk_parity_core::report::Mismatch;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Kind {
    /// What was sent or returned is broken, and judged again.
    Observation,
    /// The handler runs again with one field of its input changed.
    Input,
    /// The handler runs again with one field of a reply changed.
    Response,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    Killed,
    Survived,
    TimedOut,
    /// Beyond `--max-mutants`.
    Skipped,
}

#[derive(Clone, Debug)]
pub struct Mutant {
    pub path: String,
    pub change: Change,
    /// A pointer into the operation as it is written.
    pub place: String,
    pub verdict: Verdict,
}

/// What became of one operation in one half.
pub struct Trial {
    pub index: usize,
    /// The name that `$$by_half` uses, and the one in reports.
    pub half: String,
    pub label: String,
    pub mutants: Result<Vec<Mutant>, Untried>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Untried {
    /// It is unsupported or made by a contract, or `known` excuses all of it.
    Excused,
    /// It passed once, and not when it ran again.
    Unrepeatable,
}

impl Kind {
    pub const ALL: [Kind; 3] = [Kind::Observation, Kind::Input, Kind::Response];

    pub fn of(path: &str) -> Kind {
        match path.split('/').nth(if path.starts_with("/steps/") { 3 } else { 1 }) {
            Some("input") => Kind::Input,
            Some("response") => Kind::Response,
            _ => Kind::Observation,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Kind::Observation => "observation",
            Kind::Input => "input",
            Kind::Response => "response",
        }
    }
}

/// Tries every mutant of one operation, which has passed in this half.
pub fn try_operation(
    operation: &Operation,
    half: &mut impl RunningHalf,
    options: &Options,
) -> Result<Vec<Mutant>, Untried> {
    let name = half.profile().name.clone();
    if operation.contract.is_some()
        || entry_for(&operation.known, &name).is_some_and(|known| known.at.is_empty())
    {
        return Err(Untried::Excused);
    }
    let baseline = rerun::Baseline::take(operation, half)?;
    let mut mutants = Vec::new();
    if options.kinds.contains(&Kind::Observation) {
        mutants = observed::mutants(operation, &name, &baseline.observation, options.max_mutants);
    }
    let fields = fields::fields(operation, &options.kinds);
    mutants.extend(baseline.try_fields(&fields, half, options.max_mutants)?);
    Ok(mutants)
}

/// The mismatches that would fail the operation.
fn failures(operation: &Operation, half: &str, observation: &Observation) -> Vec<Mismatch> {
    let mut found = judge::mismatches(operation, half, observation);
    if let Some(known) = entry_for(&operation.known, half) {
        judge::known::excuse(known, &mut found);
    }
    found.retain(|mismatch| !mismatch.known);
    found
}

/// Whether item `index` of `count` is among `most` that are spread evenly.
fn is_sampled(index: usize, count: usize, most: usize) -> bool {
    count <= most || index * most % count < most
}
