//! `parity mutate`: breaks one thing at a time, and reports what nothing noticed.

use super::run;
use crate::audit::{percentage, survivors};
use crate::explore::Printing;
use crate::half::{Session, side_by_side};
use crate::project::{Project, Selection};
use crate::{Finished, Unusable, output};
use sdk_parity_audit::mutate::{self, Kind, Options, Report, Trial, Untried};
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::observation::Observation;
use sdk_parity_core::report::Status;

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
    printing: Printing,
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

impl mutate::Half for Session {
    fn name(&self) -> &str {
        &self.profile.name
    }

    fn observe(&mut self, operation: &Operation) -> Observation {
        Session::observe(self, operation).1
    }

    fn restart(&mut self) {
        self.finish();
    }
}

pub fn execute(arguments: &Arguments) -> Finished {
    let project = Project::open(&arguments.selection)?;
    let mut failures = run::run(&project, 1)?.results;
    failures.retain(|row| row.status == Status::Fail);
    let report = if failures.is_empty() {
        mutants(&project, arguments)?
    } else {
        Report::of_failed_baseline(&project.fixtures, failures)
    };
    arguments.printing.emit(&report, survivors::render)?;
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
    let sessions = project.launch()?;
    let progress = output::progress(project.selected.len() * sessions.len());
    let trials = side_by_side(sessions, |mut session| {
        let mut trials = Vec::new();
        for (index, operation) in project.operations() {
            let mutants = match session.preempt(&project.fixtures, index) {
                Some(_) => Err(Untried::Excused),
                None => mutate::try_operation(operation, &mut session, &options),
            };
            trials.push(Trial {
                index,
                half: session.profile.name.clone(),
                label: session.label.clone(),
                mutants,
            });
            progress.inc(1);
        }
        session.finish();
        trials
    });
    progress.finish_and_clear();
    Ok(Report::new(&project.fixtures, trials.into_iter().flatten().collect(), &options))
}
