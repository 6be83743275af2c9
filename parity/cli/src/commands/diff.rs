//! `parity diff`: every operation in every half, and the halves compared with each other.

use crate::Finished;
use crate::explore::{Printing, Team, text};
use crate::project::{Project, Selection};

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
    printing: Printing,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    let mut team = Team::launch_two_or_more(&project)?;
    let mut findings = sdk_parity_explore::diff::diff(&project.fixtures, &project.selected, &mut team);
    drop(team);
    findings.conclude(arguments.strict);
    arguments.printing.emit(&findings, text::render)?;
    Ok(findings.ok)
}
