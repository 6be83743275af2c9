//! `parity report`.

use crate::gate::Gate;
use crate::reports::ReportFlags;
use crate::{Finished, Unusable};
use sdk_parity_core::report::saved::{self, Saved};
use std::path::PathBuf;

/// Merge the shards of a run, and render a saved report in any format
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity report shard-*.json --output merged.json --output report.html
  parity report saved.json --format markdown")]
pub struct Arguments {
    /// One saved JSON report, or every shard of one run
    #[arg(required = true, value_name = "REPORT")]
    saved: Vec<PathBuf>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let reports = arguments.reports.prepare(&arguments.saved, arguments.gate.baseline.as_deref())?;
    let mut parts = arguments.saved.iter().map(|path| Saved::read(path));
    let first = parts.next().ok_or_else(|| Unusable::new("no report was given"))??;
    let report = saved::merge(first, parts.collect::<Result<_, _>>()?)?;
    arguments.gate.conclude(report, arguments.gate.baseline()?.as_ref(), |_| false, &reports)
}
