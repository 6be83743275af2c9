//! `parity run`: every operation in every half, judged against the fixtures.

use crate::half::{HalfSpec, Session, side_by_side};
use crate::project::{Project, Selection};
use crate::render::Rendering;
use crate::{Finished, Unusable, output};
use indicatif::ProgressBar;
use sdk_parity_core::judge;
use sdk_parity_core::report::{Code, HalfSummary, Mismatch, Report, Row, Status};
use std::collections::{BTreeSet, HashMap};

/// Run every operation in every half, and judge what each sent and returned
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity run
  parity run fixtures.json --half half.ts --half half.py
  parity run --only 'search*' --half python --format json")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    rendering: Rendering,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let report = run(&Project::open(&arguments.selection)?)?;
    arguments.rendering.emit(&report)?;
    Ok(report.ok)
}

/// Runs the selected operations in the project's halves.
pub fn run(project: &Project) -> Result<Report, Unusable> {
    let fixtures = &project.fixtures;
    project.operations().try_for_each(|(_, operation)| fixtures.require_judgeable(operation))?;
    let sessions = project.launch()?;
    let progress = output::progress(project.selected.len() * sessions.len());
    let (halves, rows): (Vec<_>, Vec<_>) =
        side_by_side(sessions, |session| run_half(project, session, &progress)).into_iter().unzip();
    progress.finish_and_clear();
    let mut rows: Vec<Row> = rows.into_iter().flatten().collect();
    if project.has_every_half {
        fail_what_no_half_runs(&mut rows);
    }
    Ok(Report { only: project.only.clone(), ..Report::new(fixtures, halves, rows) })
}

fn run_half(project: &Project, mut session: Session, progress: &ProgressBar) -> (HalfSummary, Vec<Row>) {
    let fixtures = &project.fixtures;
    let summary = HalfSummary { name: session.label.clone(), guarded: session.profile.guarded };
    let (mut rows, mut row_of_run) = (Vec::new(), HashMap::new());
    for (index, operation) in project.operations() {
        rows.push(session.preempt(fixtures, index).unwrap_or_else(|| {
            let (id, observation) = session.observe(operation);
            row_of_run.insert(id, rows.len());
            judge::verdict(fixtures, index, &session.profile.name, &observation)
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

fn label(rows: &mut [Row], project: &Project, spec: &HalfSpec, name: &str) {
    for row in rows {
        name.clone_into(&mut row.half);
        if row.status != Status::Pass && row.index.is_some() {
            row.rerun = Some(project.rerun("run", &[spec], &row.operation));
        }
    }
}

fn fail_what_no_half_runs(rows: &mut [Row]) {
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
