//! `parity mutate`: breaks one thing at a time, and reports what nothing noticed.

use super::run;
use crate::percentage::percentage;
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;
use crate::{Finished, Unusable};
use sdk_parity_core::half::RunningHalf;
use sdk_parity_core::report::Status;
use sdk_parity_mutate::{self as mutate, Kind, Options, Report, Trial, Untried};

/// Find what the fixtures do not pin, and the fields that handlers discard
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity mutate
  parity mutate fixtures.json --half half.py --kind input
  parity mutate --min-score 95 --output mutants.json")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Only mutants of these kinds. Repeatable [default: all]
    #[arg(long = "kind", value_enum, value_delimiter = ',', value_name = "KIND")]
    kinds: Vec<KindArgument>,
    /// Pass with survivors, if this percentage of the mutants is killed
    #[arg(long, value_name = "PERCENT", value_parser = percentage)]
    min_score: Option<f64>,
    /// In each operation and half, try at most this many broken observations, and as many fields
    #[arg(long, value_name = "N", default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..))]
    max_mutants: u32,
    /// Also count the survivors that the fixtures accept
    #[arg(long)]
    strict: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum KindArgument {
    /// Break what was sent or returned, and judge it again
    Observation,
    /// Change a field of the input, and run the handler again
    Input,
    /// Change a field of a reply, and run the handler again
    Response,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let reports = arguments.reports.prepare(&arguments.selection.files(), None)?;
    let project = Project::open(&arguments.selection)?;
    let mut failures = run::run(&project, 1, 1, false)?.results;
    failures.retain(|row| row.status == Status::Fail);
    let report = if failures.is_empty() {
        mutants(&project, arguments)?
    } else {
        Report::of_failed_baseline(&project.fixtures, failures)
    };
    reports.emit(&report)?;
    Ok(report.ok)
}

fn mutants(project: &Project, arguments: &Arguments) -> Result<Report, Unusable> {
    let kind = |kind: &KindArgument| match kind {
        KindArgument::Observation => Kind::Observation,
        KindArgument::Input => Kind::Input,
        KindArgument::Response => Kind::Response,
    };
    let options = Options {
        kinds: if arguments.kinds.is_empty() {
            Kind::ALL.into()
        } else {
            arguments.kinds.iter().map(kind).collect()
        },
        max_mutants: arguments.max_mutants as usize,
        min_score: arguments.min_score,
        strict: arguments.strict,
        has_all_halves: !project.is_narrowed,
    };
    let trials = project.launch()?.each_half(&project.selected, |session, selected| {
        let mut trials = Vec::new();
        for index in selected {
            let mutants = match session.preempt(&project.fixtures, index) {
                Some(_) => Err(Untried::Excused),
                None => mutate::try_operation(&project.fixtures.operations[index], session, &options),
            };
            trials.push(Trial {
                index,
                half: session.profile.name.clone(),
                label: session.label.clone(),
                mutants,
            });
        }

        trials
    });

    Ok(Report::new(&project.fixtures, trials, &options))
}
