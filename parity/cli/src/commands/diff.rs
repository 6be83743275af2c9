//! `parity diff`: every operation in every half, and the halves compared with each other.

use crate::Finished;
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;

/// Compare the halves with each other; no expectation is needed
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity diff
  parity diff seeds.json --half half.ts --half half.py
  parity diff --half old=v1/half.py --half new=v2/half.py --strict")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Also fail on differences of spelling
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let reports = arguments.reports.prepare(&arguments.selection.files(), None)?;
    let project = Project::open(&arguments.selection)?;
    let mut pool = project.launch_two_or_more()?.keeping_transcripts(reports.shows_transcripts());
    let mut findings = sdk_parity_core::compare::diff::diff(&project.fixtures, &project.selected, &mut pool);
    drop(pool);
    findings.conclude(arguments.strict);
    reports.emit(&findings)?;
    Ok(findings.ok)
}
