//! `parity lint`.

use crate::Finished;
use crate::audit::findings;
use crate::explore::Printing;
use crate::project::{Project, Selection};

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
    printing: Printing,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    let report = sdk_parity_audit::lint::lint(&project.fixtures, &project.selected, arguments.strict)?;
    arguments.printing.emit(&report, findings::render)?;
    Ok(report.ok)
}
