//! The flags that make a report stricter, for `run` and `report` alike.

use crate::Unusable;
use sdk_parity_core::report::saved::Saved;
use sdk_parity_core::report::{Report, Row};
use std::path::PathBuf;

#[derive(Clone, clap::Args)]
pub struct Gate {
    /// Also refuse `known` and `unsupported`
    #[arg(long)]
    pub strict: bool,
    /// Also fail on whatever is worse than in this saved JSON report, or gone from it
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
}

impl Gate {
    /// Read before anything runs, so that a bad path costs no time.
    pub fn baseline(&self) -> Result<Option<Report>, Unusable> {
        let whole = |path: &PathBuf| sdk_parity_core::report::saved::merge(Saved::read(path)?, Vec::new());
        Ok(self.baseline.as_ref().map(whole).transpose()?)
    }

    pub fn apply(&self, report: &mut Report, baseline: Option<&Report>, was_left_out: impl Fn(&Row) -> bool) {
        report.strict |= self.strict;
        match baseline {
            Some(baseline) => report.hold_to(baseline, was_left_out),
            None => report.tally(),
        }
    }
}
