//! `parity report`.

use crate::gate::Gate;
use crate::render::Rendering;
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
    reports: Vec<PathBuf>,
    #[command(flatten)]
    gate: Gate,
    #[command(flatten)]
    rendering: Rendering,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let mut parts = arguments.reports.iter().map(|path| Saved::read(path));
    let first = parts.next().ok_or_else(|| Unusable::new("no report was given"))??;
    let mut report = saved::merge(first, parts.collect::<Result<_, _>>()?)?;
    arguments.gate.apply(&mut report, arguments.gate.baseline()?.as_ref(), |_| false);
    arguments.rendering.emit(&report)?;
    Ok(report.ok)
}
