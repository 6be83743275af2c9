//! What has got worse since a saved report.

use super::{Code, Mismatch, Report, Row, Status};
use std::collections::{HashMap, HashSet};

impl Report {
    /// Fails each row that is worse than in `baseline`, and adds a failure for each that is gone,
    /// unless `was_left_out` says that this run did not ask for it. A baseline excuses nothing.
    pub fn hold_to(&mut self, baseline: &Report, was_left_out: impl Fn(&Row) -> bool) {
        let key = |row: &Row| (row.operation.clone(), row.half.clone());
        let of_operations = baseline.results.iter().filter(|row| row.index.is_some());
        let mut earlier: HashMap<_, &Row> = of_operations.map(|row| (key(row), row)).collect();
        for row in self.results.iter_mut().filter(|row| row.index.is_some()) {
            if let Some(regression) = earlier.remove(&key(row)).and_then(|before| regression(before, row)) {
                row.mismatches.push(regression);
                row.status = Status::Fail;
            }
        }
        let mut gone: Vec<&Row> = earlier.into_values().filter(|row| !was_left_out(row)).collect();
        gone.sort_by_key(|row| (row.index, &row.half));
        self.results.extend(gone.into_iter().map(|before| {
            let mismatch = Mismatch::new(Code::Regression, "", "this is in the baseline, and no longer runs");
            Row::apart(&before.operation, &before.half, vec![mismatch.between(Some(word(before)), None)])
        }));
        self.tally();
    }
}

fn regression(before: &Row, now: &Row) -> Option<Mismatch> {
    if now.status > before.status {
        let mismatch = Mismatch::new(Code::Regression, "", "worse than in the baseline");
        return Some(mismatch.between(Some(word(before)), Some(word(now))));
    }
    // One `known` entry may cover any number of mismatches, so it can grow with no change of status.
    let listed: HashSet<_> =
        before.mismatches.iter().map(|mismatch| (mismatch.code, &mismatch.path)).collect();
    let new = now.mismatches.iter().find(|mismatch| !listed.contains(&(mismatch.code, &mismatch.path)));
    new.filter(|_| (before.status, now.status) == (Status::Known, Status::Known)).map(|new| {
        Mismatch::new(Code::Regression, &new.path, "a known failure has spread here since the baseline")
    })
}

fn word(row: &Row) -> crate::json::Json {
    row.status.to_string().into()
}
