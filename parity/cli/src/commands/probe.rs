//! `parity probe`: varies each operation, and reports the changes that make the halves differ.

use crate::output::{require_editable, rewrite};
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;
use crate::{Finished, Unusable, output};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::text::{count, printable};
use sdk_parity_probe::{Budget, Options, Probed, probe, save};

/// Vary each operation's input, base URL, replies, faults and calls, to find where the halves differ
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity probe
  parity probe --only get_document --budget 10s --verbose
  parity probe --seed 7 --budget 20000 --output findings.json
  parity probe --openapi openapi.yaml
  parity probe --faults
  parity probe --save")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// How much to try: a number of inputs, or a time such as 30s or 5m [default: 5000 inputs or 50s]
    #[arg(long, value_name = "N|TIME")]
    budget: Option<Budget>,
    /// Chooses the order and the combinations; with a budget in inputs, it repeats a run
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// Keep inputs within this description's schemas, and try the values that it names
    #[arg(long, value_name = "FILE", conflicts_with = "faults")]
    openapi: Option<std::path::PathBuf>,
    /// Try only the faults: resets, refusals, cut replies, 429s, 5xx and redirects
    #[arg(long)]
    faults: bool,
    /// How many processes of each half run at once [default: enough to fill the cores]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: Option<u16>,
    /// Add each finding to its operation's file, as an operation with no expectation
    #[arg(long)]
    save: bool,
    /// Also fail on differences of spelling
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let inputs = [arguments.selection.files(), Vec::from_iter(arguments.openapi.clone())].concat();
    let reports = arguments.reports.prepare(&inputs, None)?;
    let mut project = Project::open(&arguments.selection)?;
    if arguments.save {
        require_editable(project.operations())?;
    }
    if let Some(description) = &arguments.openapi {
        super::bounds::take_from(description, &mut project)?;
    }
    let options = Options {
        seed: arguments.seed,
        budget: arguments.budget.unwrap_or_default(),
        only_faults: arguments.faults,
    };
    let cores = std::thread::available_parallelism().map_or(1, usize::from);
    let jobs = arguments.jobs.map_or(cores.div_ceil(project.halves.len().max(1)), usize::from);
    let mut pool =
        project.launch_two_or_more()?.keeping_transcripts(reports.shows_transcripts()).with_jobs(jobs);
    let Probed { mut findings, operations } =
        probe(&project.fixtures, &project.selected, &mut pool, options)?;
    drop(pool);
    findings.conclude(arguments.strict);
    reports.emit(&findings)?;
    if arguments.save {
        save_operations(&project.fixtures, &operations)?;
    }
    Ok(findings.ok)
}

fn save_operations(fixtures: &Fixtures, operations: &[(Operation, String)]) -> Result<(), Unusable> {
    let saved = save::add(fixtures, operations)?;
    rewrite(&saved.edits)?;
    let files = Vec::from_iter(saved.edits.iter().map(|edit| edit.new.name.as_str())).join(", ");
    output::note(&format!(
        "added {} to {}",
        count(saved.names.len(), "operation"),
        printable(if files.is_empty() { &fixtures.name } else { &files })
    ));
    if saved.unsaved > 0 {
        output::note(&format!(
            "left out {} whose replies need a `$$capture`",
            count(saved.unsaved, "finding")
        ));
    }
    if !saved.names.is_empty() {
        output::note(
            "`parity diff` shows them. Once the halves agree, `parity record` writes their expectations.",
        );
    }
    Ok(())
}
