//! `parity coverage`.

use crate::percentage::percentage;
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;
use crate::{Finished, Unusable};
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::report::Status;
use sdk_parity_openapi::{Description, Observed, Options};
use std::path::PathBuf;

/// Hold the fixtures, and what the halves send, to an OpenAPI description
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity coverage --openapi openapi.yaml
  parity coverage fixtures.json --openapi openapi.json --no-halves --min 80")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// OpenAPI 3.0 to 3.2 or Swagger 2.0, in JSON or YAML
    #[arg(long, value_name = "FILE")]
    openapi: PathBuf,
    /// Fail unless this percentage of the described operations is covered
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min: Option<f64>,
    /// Check the fixtures alone, though parity.toml names halves
    #[arg(long, conflicts_with_all = ["halves", "all_halves"])]
    no_halves: bool,
    /// Also count the findings that the fixtures accept
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let inputs = [arguments.selection.files(), vec![arguments.openapi.clone()]].concat();
    let reports = arguments.reports.prepare(&inputs, None)?;
    let project = Project::open(&arguments.selection)?;
    sdk_parity_core::report::rule_findings::require_known_rules(&project.fixtures)?;
    let description = Description::read(&arguments.openapi)?;
    let observed =
        if arguments.no_halves || project.halves.is_empty() { Vec::new() } else { observe(&project)? };
    let options = Options {
        min: arguments.min,
        strict: arguments.strict,
        has_all_halves: !arguments.no_halves && !project.is_narrowed,
    };
    let report =
        sdk_parity_openapi::coverage(&description, &project.fixtures, &project.selected, &observed, &options);
    reports.emit(&report)?;
    Ok(report.findings.ok)
}

fn observe(project: &Project) -> Result<Vec<Observed>, Unusable> {
    Ok(project.launch()?.each_half(&project.selected, |session, selected| {
        let mut all = Vec::new();
        for index in selected {
            let operation = &project.fixtures.operations[index];
            let observation = match session.preempt(&project.fixtures, index) {
                // A draft may be waiting for its handler.
                Some(row) if row.status == Status::Unsupported || !operation.is_judgeable() => continue,

                _ => session.observe(operation).1,
            };
            all.push(Observed { index, half: session.profile.name.clone(), observation });
        }
        all
    }))
}
