//! The flags that make a report stricter, for `run` and `report` alike.

use crate::reports::Reports;
use crate::{Finished, Unusable};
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
    pub baseline: Option<PathBuf>,
}

impl Gate {
    /// Read before anything runs, so that a bad path costs no time.
    pub fn baseline(&self) -> Result<Option<Report>, Unusable> {
        let whole = |path: &PathBuf| sdk_parity_core::report::saved::merge(Saved::read(path)?, Vec::new());
        Ok(self.baseline.as_ref().map(whole).transpose()?)
    }

    /// Holds the report to these flags, and writes it.
    pub fn conclude(
        &self,
        mut report: Report,
        baseline: Option<&Report>,
        was_left_out: impl Fn(&Row) -> bool,
        reports: &Reports,
    ) -> Finished {
        report.strict |= self.strict;
        match baseline {
            Some(baseline) => report.hold_to(baseline, &was_left_out),
            None => report.tally(),
        }
        // As the next baseline, a part of a run would no longer guard the rest.
        let is_whole =
            report.shard.is_none() && !baseline.iter().flat_map(|own| &own.results).any(was_left_out);
        reports.emit_with(&report, report.ok && is_whole)?;
        Ok(report.ok)
    }
}
