//! `parity run`: every operation in every half, judged against the fixtures.

use crate::gate::Gate;
use crate::half::{HalfSpec, Session, side_by_side};
use crate::project::{Project, Selection};
use crate::render::Rendering;
use crate::{Finished, Unusable, output, watch};
use indicatif::ProgressBar;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::judge::{self, Residue};
use sdk_parity_core::mask::Mask;
use sdk_parity_core::observation::{Observation, Request};
use sdk_parity_core::report::{Code, HalfSummary, Mismatch, Report, Row, Shard, Status};
use std::collections::{BTreeSet, HashMap, HashSet};

/// Run every operation in every half, and judge what each sent and returned
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity run
  parity run fixtures.json --half half.ts --half half.py
  parity run --only 'search*' --half python --watch
  parity run --strict --baseline released.json --output report.html
  parity run --repeat 200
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
    /// Run again whenever the fixtures or a source file change
    #[arg(long)]
    watch: bool,
    #[command(flatten)]
    rendering: Rendering,
}

pub fn execute(arguments: &Arguments) -> Finished {
    if arguments.watch {
        watch::forever(&arguments.selection, &arguments.rendering.files(), || execute_once(arguments));
    }
    execute_once(arguments)
}

fn execute_once(arguments: &Arguments) -> Finished {
    let mut project = Project::open(&arguments.selection)?;
    let baseline = arguments.gate.baseline()?;
    if let Some(shard) = arguments.shard {
        project.selected = shard.share(project.selected);
    }
    let mut report = Report { shard: arguments.shard, ..run(&project, arguments.repeat)? };
    let in_file: HashSet<&String> =
        project.fixtures.operations.iter().map(|operation| &operation.name).collect();
    let picked: HashSet<&String> = project.operations().map(|(_, operation)| &operation.name).collect();
    arguments.gate.apply(&mut report, baseline.as_ref(), |row| {
        project.left_out.contains(&row.half)
            || (in_file.contains(&row.operation) && !picked.contains(&row.operation))
    });
    arguments.rendering.emit(&report)?;
    Ok(report.ok)
}

/// Runs the selected operations in the project's halves.
pub fn run(project: &Project, repeat: u64) -> Result<Report, Unusable> {
    let fixtures = &project.fixtures;
    project.operations().try_for_each(|(_, operation)| fixtures.require_judgeable(operation))?;
    let sessions = project.launch()?;
    let progress = output::progress(project.selected.len() * sessions.len());
    let (halves, rows): (Vec<_>, Vec<_>) =
        side_by_side(sessions, |session| run_half(project, session, repeat, &progress)).into_iter().unzip();
    progress.finish_and_clear();
    let mut rows: Vec<Row> = rows.into_iter().flatten().collect();
    // A half that was not picked may well run what these do not.
    if !project.is_narrowed {
        fail_what_no_half_runs(&mut rows);
    }
    Ok(Report { only: project.only.clone(), ..Report::new(fixtures, halves, rows) })
}

fn run_half(
    project: &Project,
    mut session: Session,
    repeat: u64,
    progress: &ProgressBar,
) -> (HalfSummary, Vec<Row>) {
    let fixtures = &project.fixtures;
    let summary = HalfSummary { name: session.label.clone(), guarded: session.profile.guarded };
    let (mut rows, mut row_of_run) = (Vec::new(), HashMap::new());
    for (index, operation) in project.operations() {
        rows.push(session.preempt(fixtures, index).unwrap_or_else(|| {
            let (id, observation) = session.observe(operation);
            row_of_run.insert(id, rows.len());
            let mut row = judge::verdict(fixtures, index, &session.profile.name, &observation);
            if repeat > 1 && row.status != Status::Fail {
                let first = Residue::of(operation, &session.profile.name, &observation);
                let variation = (2..=repeat).find_map(|run| {
                    let (id, again) = session.observe(operation);
                    row_of_run.insert(id, rows.len());
                    first.variation(&Residue::of(operation, &session.profile.name, &again), run)
                });
                row.extend(fixtures, variation.into_iter().collect());
            }
            let requests =
                if row.status == Status::Pass { Vec::new() } else { request_lines(operation, &observation) };
            Row { requests, ..row }
        }));
        progress.inc(1);
    }
    rows.extend(session.profile.audit(fixtures));
    for late in session.finish() {
        match row_of_run.get(&late.id) {
            Some(row) => rows[*row].extend(fixtures, vec![late.into()]),
            None => {
                let mut row = Row::apart("(the half itself)", "", Vec::new());
                row.extend(fixtures, vec![late.into()]);
                rows.push(row);
            }
        }
    }
    label(&mut rows, project, &session.spec, &summary.name);
    (summary, rows)
}

fn request_lines(operation: &Operation, observation: &Observation) -> Vec<String> {
    let mask = Mask::for_operation(operation);
    let mut lines: Vec<String> = observation.traffic.requests.iter().map(Request::line).collect();
    lines.iter_mut().for_each(|line| mask.text(line));
    lines
}

fn label(rows: &mut [Row], project: &Project, spec: &HalfSpec, name: &str) {
    for row in rows {
        name.clone_into(&mut row.half);
        if row.status != Status::Pass && row.index.is_some() {
            row.rerun = Some(project.rerun("run", &[spec], &row.operation));
        }
    }
}

pub fn fail_what_no_half_runs(rows: &mut [Row]) {
    let ran: BTreeSet<_> =
        rows.iter().filter(|row| row.status != Status::Unsupported).map(|row| row.index).collect();
    for row in rows.iter_mut().filter(|row| !ran.contains(&row.index)) {
        let reason = row.reason.take().unwrap_or_default();
        row.mismatches.push(Mismatch::new(
            Code::Capability,
            "",
            format!("no half runs this operation; this one lacks {reason}"),
        ));
        row.status = Status::Fail;
    }
}
