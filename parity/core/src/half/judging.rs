//! The loop that runs operations in one half and judges them, whatever carries the half.

use super::Profile;
use crate::fixture::{Fixtures, Operation};
use crate::judge::{self, Unchecked};
use crate::mask::Mask;
use crate::observation::{Late, Observation, Request};
use crate::report::transcript::{PASSES_KEPT, transcript};
use crate::report::{Code, Mismatch, Row, Status};
use std::collections::{BTreeSet, HashMap};

pub trait RunningHalf {
    fn profile(&self) -> &Profile;

    /// The verdict on an operation that is unsupported or has no handler.
    fn preempt(&self, fixtures: &Fixtures, index: usize) -> Option<Row> {
        self.profile().preempt(fixtures, index)
    }

    /// Runs one operation. The id is the one that a [`Late`] of this run will carry.
    fn observe(&mut self, operation: &Operation) -> (u64, Observation);

    /// Whether a report is to show each run in full.
    fn keeps_transcripts(&self) -> bool {
        false
    }

    /// Waits for late requests, and gives all that its operations did late. The next operation starts
    /// the half anew.
    fn finish(&mut self) -> Vec<Late>;
}

/// A row for each of these operations, each run `repeat` times, and for each fault of the half as a whole.
pub fn judge_half(
    fixtures: &Fixtures,
    selected: impl Iterator<Item = usize>,
    half: &mut impl RunningHalf,
    repeat: u64,
) -> Vec<Row> {
    let name = half.profile().name.clone();
    let (mut rows, mut row_of_run) = (Vec::new(), HashMap::new());
    for index in selected {
        let (operation, at) = (&*fixtures.operations[index].briefly(), rows.len());
        rows.push(half.preempt(fixtures, index).unwrap_or_else(|| {
            let mut observe = || {
                let (id, observation) = half.observe(operation);
                row_of_run.insert(id, at);
                observation
            };
            let observation = observe();
            let mut row = judge::verdict(fixtures, index, &name, &observation);
            if repeat > 1 && row.status != Status::Fail {
                let first = Unchecked::of(operation, &name, &observation);
                let differs = |run| first.variation(&Unchecked::of(operation, &name, &observe()), run);
                row.extend(fixtures, (2..=repeat).find_map(differs).into_iter().collect());
            }
            if half.keeps_transcripts() && (row.status != Status::Pass || at < PASSES_KEPT) {
                row.transcript = Some(transcript(operation, &observation));
            }
            if row.status != Status::Pass {
                let mask = Mask::for_operation(operation);
                row.requests = observation.traffic.requests.iter().map(Request::line).collect();
                row.requests.iter_mut().for_each(|line| mask.text(line));
            }
            row
        }));
    }
    rows.extend(half.profile().audit(fixtures));
    for late in half.finish() {
        let at = row_of_run.get(&late.id).copied().unwrap_or_else(|| {
            rows.push(Row::apart("(the half itself)", &name, Vec::new()));
            rows.len() - 1
        });
        rows[at].extend(fixtures, vec![late.into()]);
    }
    rows
}

/// Takes the rows of all halves.
pub fn fail_what_no_half_runs(rows: &mut [Row]) {
    let ran: BTreeSet<_> =
        rows.iter().filter(|row| row.status != Status::Unsupported).map(|row| row.index).collect();
    for row in rows.iter_mut().filter(|row| !ran.contains(&row.index)) {
        let message =
            format!("no half runs this operation; this one lacks {}", row.reason.take().unwrap_or_default());
        row.mismatches.push(Mismatch::new(Code::Capability, "", message));
        row.status = Status::Fail;
    }
}
