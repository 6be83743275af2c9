//! `parity record`: writes the expectations on which all halves agree.

mod compose;
mod credentials;
mod draft;
mod forms;
mod generalise;
mod header_sets;
mod listing;
mod requests;
mod waits;

use draft::{Draft, Drafter};
use generalise::Obstacle;
use sdk_parity_core::compare::contrast::step_path;
use sdk_parity_core::compare::finding::{Finding, Findings, Skipped};
use sdk_parity_core::compare::halves::{Half, Halves};
use sdk_parity_core::compare::sampling::{Sampled, Wait, sample};
use sdk_parity_core::compare::values::Subject;
use sdk_parity_core::fixture::written;
use sdk_parity_core::fixture::{Edit, Fixtures, Operation};
use sdk_parity_core::json::pointer::covers;
use sdk_parity_core::judge;
use sdk_parity_core::report::{FORMAT_VERSION, Mismatch};
use sdk_parity_core::source::LoadError;
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Recording {
    pub version: u32,
    /// Whether every operation now has an expectation that needs no more work.
    pub ok: bool,
    pub fixtures: String,
    /// Whether any file was changed.
    pub written: bool,
    /// Operations that had no expectation, or only part of one.
    pub recorded: Vec<String>,
    /// Operations whose expectation no longer held.
    pub replaced: Vec<String>,
    pub unrecorded: Vec<Skipped>,
    /// Why, where the halves disagree or fail.
    pub divergences: Vec<Finding>,
}

/// Gives the edits, which have been loaded again and judged against every run.
pub fn record(
    fixtures: &Fixtures,
    selected: &[usize],
    halves: &mut dyn Halves,
    update: bool,
) -> Result<(Recording, Vec<Edit>), LoadError> {
    let is_wanted = |index: &usize| update || !gaps(&fixtures.operations[*index]).is_empty();
    let wanted: Vec<usize> = selected.iter().copied().filter(is_wanted).collect();
    let all = if wanted.is_empty() { Vec::new() } else { sample(fixtures, &wanted, halves, Wait::Always) };
    let halves = halves.halves();
    let mut recording = Recording {
        version: FORMAT_VERSION,
        ok: false,
        fixtures: fixtures.name.clone(),
        written: false,
        recorded: Vec::new(),
        replaced: Vec::new(),
        unrecorded: Vec::new(),
        divergences: Vec::new(),
    };
    let mut drafts = Vec::new();
    // What a contract makes follows its operation, so it is judged once that has been edited.
    let (derived, own): (Vec<_>, Vec<_>) =
        wanted.into_iter().zip(&all).partition(|(_, sampled)| sampled.operation.contract.is_some());
    for (index, sampled) in own {
        let (operation, gaps) = (sampled.operation, gaps(sampled.operation));
        let mut wrong: Vec<String> = failures(fixtures, index, sampled, halves).map(|own| own.path).collect();
        let is_in_gap = |path: &String| gaps.iter().any(|gap| covers(gap, path));
        wrong.retain(|path| update || is_in_gap(path));
        if operation.is_judgeable() && wrong.is_empty() {
            continue;
        }
        match recording.draft(fixtures, sampled, halves, &wrong) {
            Ok(draft) => drafts.push((index, sampled, draft, !wrong.iter().all(is_in_gap))),
            Err(Obstacle(reason)) => recording.leave(sampled, reason),
        }
    }
    loop {
        let mut edits = Vec::new();
        for own in
            drafts.chunk_by(|one, next| std::sync::Arc::ptr_eq(&one.1.operation.file, &next.1.operation.file))
        {
            let file = &own[0].1.operation.file;
            let own = own.iter().map(|(_, sampled, draft, _)| (sampled.operation, draft.clone())).collect();
            edits.push(Edit::of(file, |editor| compose::compose(editor, file, own))?);
        }
        edits.retain(|edit| edit.new.text != edit.file.source.text);
        let (edited, before) = (fixtures.edited(&edits)?, drafts.len());
        drafts.retain(|(index, sampled, ..)| {
            let Some(Mismatch { code, path, message, .. }) =
                failures(&edited, *index, sampled, halves).next()
            else {
                return true;
            };
            recording.leave(sampled, format!("what was seen would not pass: {code} {path}: {message}"));
            false
        });
        if drafts.len() == before {
            for (index, sampled) in derived {
                if let Some(Mismatch { code, path, .. }) = failures(&edited, index, sampled, halves).next() {
                    recording
                        .leave(sampled, format!("a contract is not recorded, and it fails: {code} {path}"));
                }
            }
            for (_, sampled, _, is_replaced) in drafts {
                let names = if is_replaced { &mut recording.replaced } else { &mut recording.recorded };
                names.push(sampled.operation.name.clone());
            }
            recording.ok = recording.unrecorded.is_empty();
            return Ok((recording, edits));
        }
    }
}

/// The paths of an observation for which nothing is written. A step with no `expect` is one, although
/// it stands for a null result.
fn gaps(operation: &Operation) -> Vec<String> {
    let open = operation.answered().enumerate().filter(|(_, exchange)| exchange.wire.is_none());
    let mut gaps: Vec<String> = open.map(|(index, _)| format!("/requests/{index}")).collect();
    gaps.extend(operation.expect.is_none().then(String::new));
    if !operation.steps.is_empty() && operation.contract.is_none() {
        let written = written::operation(operation);
        let calls = (0..operation.steps.len()).filter(|step| operation.steps[*step].call().is_some());
        gaps.extend(
            calls
                .map(|step| step_path(Some(step)))
                .filter(|at| written.at(&format!("{at}/expect")).is_none()),
        );
    }
    gaps
}

/// What `parity run` would hold against any of the runs.
fn failures(
    fixtures: &Fixtures,
    index: usize,
    sampled: &Sampled,
    halves: &[Half],
) -> impl Iterator<Item = Mismatch> {
    let runs = sampled.runs.iter().flat_map(|runs| runs.observations.iter().map(move |own| (runs.side, own)));
    let rows = runs.map(move |(side, own)| judge::verdict(fixtures, index, &halves[side].profile.name, own));
    rows.flat_map(|row| row.mismatches).filter(|mismatch| !mismatch.known)
}

impl Recording {
    fn draft(
        &mut self,
        fixtures: &Fixtures,
        sampled: &Sampled,
        halves: &[Half],
        wrong: &[String],
    ) -> Result<Draft, Obstacle> {
        let mut shown = Findings::new(fixtures, halves);
        sdk_parity_core::compare::diff::add(&mut shown, halves, sampled);
        let is_shared = !shown.violations.is_empty();
        let found = [shown.violations, shown.divergences].concat();
        let reason = found.first().map(|first| match first.subject {
            Subject::Failure => first.message.clone(),
            _ if is_shared => format!("{}: {}", first.path, first.message),
            _ => format!("the halves disagree at {}", first.path),
        });
        self.divergences.extend(found);
        match reason {
            Some(reason) => Err(Obstacle(reason)),
            None => Drafter::draft(sampled, halves, &written::operation(sampled.operation), wrong),
        }
    }

    fn leave(&mut self, sampled: &Sampled, reason: String) {
        self.unrecorded.push(Skipped { operation: sampled.operation.name.clone(), reason });
    }
}
