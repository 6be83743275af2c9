//! `parity lint`.

use crate::Finished;
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;

/// Find weak or mistaken operations in the fixtures; no half is run
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  parity lint\n  parity lint fixtures.json --only 'search*' --format json"
)]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Also count the findings that the fixtures accept
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let reports = arguments.reports.prepare(&arguments.selection.files(), None)?;
    let project = Project::open(&arguments.selection)?;
    let report = sdk_parity_lint::lint(&project.fixtures, &project.selected, arguments.strict)?;
    reports.emit(&report)?;
    Ok(report.ok)
}
