//! `parity run`: every operation in every half, judged against the fixtures.

use crate::gate::Gate;
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;
use crate::{Finished, Unusable, watch};
use sdk_parity_core::half::fail_what_no_half_runs;
use sdk_parity_core::report::{Report, Row, Shard};
use std::collections::HashSet;

/// Run every operation in every half, and judge what each sent and returned
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity run
  parity run fixtures.json --half half.ts --half half.py
  parity run --only 'search*' --half python --watch
  parity run --strict --baseline released.json --output report.html
  parity run --repeat 200
  parity run --jobs 4
  parity run --shard 2/3 --output shard-2.json")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    gate: Gate,
    /// Run part I of N, for `parity report` to merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    /// Run each operation N times, and fail one that varies outside its matchers
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u64).range(1..=1_000_000))]
    repeat: u64,
    /// Share the operations among N processes of each half; the report is the same
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = clap::value_parser!(u16).range(1..=256))]
    jobs: u16,
    /// Run again whenever the fixtures or a source file change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    if arguments.watch {
        watch::forever(&arguments.selection, &arguments.reports.files(), || execute_once(arguments));
    }
    execute_once(arguments)
}

fn execute_once(arguments: &Arguments) -> Finished {
    let reports =
        arguments.reports.prepare(&arguments.selection.files(), arguments.gate.baseline.as_deref())?;
    let mut project = Project::open(&arguments.selection)?;
    let baseline = arguments.gate.baseline()?;
    if let Some(shard) = arguments.shard {
        project.selected = shard.share(project.selected);
    }
    let report = Report {
        shard: arguments.shard,
        ..run(&project, arguments.repeat, arguments.jobs.into(), reports.shows_transcripts())?
    };
    let in_file: HashSet<&String> =
        project.fixtures.operations.iter().map(|operation| &operation.name).collect();
    let picked: HashSet<&String> = project.operations().map(|(_, operation)| &operation.name).collect();
    let was_left_out = |row: &Row| {
        (project.is_narrowed && project.left_out.contains(&row.half))
            || (in_file.contains(&row.operation) && !picked.contains(&row.operation))
    };
    arguments.gate.conclude(report, baseline.as_ref(), was_left_out, &reports)
}

/// Runs the selected operations in the project's halves.
pub fn run(project: &Project, repeat: u64, jobs: usize, keeps_transcripts: bool) -> Result<Report, Unusable> {
    let fixtures = &project.fixtures;
    project.operations().try_for_each(|(_, operation)| fixtures.require_judgeable(operation))?;
    let mut pool = project.launch()?.keeping_transcripts(keeps_transcripts).with_jobs(jobs);
    let mut rows =
        pool.judge(fixtures, &project.selected, repeat, |half, name| project.rerun("run", &[half], name));
    // A half that was not picked may well run what these do not.
    if !project.is_narrowed {
        fail_what_no_half_runs(&mut rows);
    }
    Ok(Report { only: project.only.clone(), ..Report::new(fixtures, pool.summaries(), rows) })
}
