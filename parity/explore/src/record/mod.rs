//! `parity record`: writes the expectations on which all halves agree.

mod compose;
mod draft;
mod generalise;
mod header_sets;

use crate::contrast::step_path;
use crate::edit::Editor;
use crate::finding::{Finding, Findings, Skipped};
use crate::halves::{Half, Halves};
use crate::survey::{Surveyed, survey};
use crate::written;
use draft::{Draft, Drafter, Obstacle};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::json::pointer::covers;
use sdk_parity_core::judge;
use sdk_parity_core::report::{FORMAT_VERSION, Mismatch};
use sdk_parity_core::source::{LoadError, Source};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Recording {
    pub version: u32,
    /// Whether every operation now has an expectation that needs no more work.
    pub ok: bool,
    pub fixtures: String,
    /// Whether the file was changed.
    pub written: bool,
    /// Operations that had no expectation, or only part of one.
    pub recorded: Vec<String>,
    /// Operations whose expectation no longer held.
    pub replaced: Vec<String>,
    pub unrecorded: Vec<Skipped>,
    /// Why, where the halves disagree or fail.
    pub divergences: Vec<Finding>,
}

/// Gives the new text, which has been loaded again and judged against every run.
pub fn record(
    fixtures: &Fixtures,
    selected: &[usize],
    halves: &mut dyn Halves,
    update: bool,
) -> Result<(Recording, Editor), LoadError> {
    let is_wanted = |index: &usize| update || !gaps(fixtures, &fixtures.operations[*index]).is_empty();
    let wanted: Vec<usize> = selected.iter().copied().filter(is_wanted).collect();
    let all = if wanted.is_empty() { Vec::new() } else { survey(fixtures, &wanted, halves) };
    let halves = halves.halves();
    let mut recording = Recording {
        version: FORMAT_VERSION,
        ok: false,
        fixtures: fixtures.source.name.clone(),
        written: false,
        recorded: Vec::new(),
        replaced: Vec::new(),
        unrecorded: Vec::new(),
        divergences: Vec::new(),
    };
    let mut drafts = Vec::new();
    // What a contract makes follows its operation, so it is judged once that has been edited.
    let (derived, own): (Vec<_>, Vec<_>) =
        wanted.into_iter().zip(&all).partition(|(_, surveyed)| surveyed.operation.contract.is_some());
    for (index, surveyed) in own {
        let (operation, gaps) = (surveyed.operation, gaps(fixtures, surveyed.operation));
        let mut wrong: Vec<String> =
            failures(fixtures, index, surveyed, halves).map(|own| own.path).collect();
        let is_in_gap = |path: &String| gaps.iter().any(|gap| covers(gap, path));
        wrong.retain(|path| update || is_in_gap(path));
        if operation.is_judgeable() && wrong.is_empty() {
            continue;
        }
        match recording.draft(fixtures, surveyed, halves, &wrong) {
            Ok(draft) => drafts.push((index, surveyed, draft, !wrong.iter().all(is_in_gap))),
            Err(Obstacle(reason)) => recording.leave(surveyed, reason),
        }
    }
    loop {
        let editor = compose::compose(
            fixtures,
            drafts.iter().map(|(_, own, draft, _)| (own.operation, draft.clone())).collect(),
        );
        let name = format!("{} (as it would have been written)", fixtures.source.name);
        let (edited, before) = (Fixtures::load(Source::new(name, editor.text()))?, drafts.len());
        drafts.retain(|(index, surveyed, ..)| {
            let Some(Mismatch { code, path, message, .. }) =
                failures(&edited, *index, surveyed, halves).next()
            else {
                return true;
            };
            recording.leave(surveyed, format!("what was seen would not pass: {code} {path}: {message}"));
            false
        });
        if drafts.len() == before {
            for (index, surveyed) in derived {
                if let Some(Mismatch { code, path, .. }) = failures(&edited, index, surveyed, halves).next() {
                    recording
                        .leave(surveyed, format!("a contract is not recorded, and it fails: {code} {path}"));
                }
            }
            for (_, surveyed, _, is_replaced) in drafts {
                let names = if is_replaced { &mut recording.replaced } else { &mut recording.recorded };
                names.push(surveyed.operation.name.clone());
            }
            recording.ok = recording.unrecorded.is_empty();
            return Ok((recording, editor));
        }
    }
}

/// The paths of an observation for which nothing is written. A step with no `expect` is one, although
/// it stands for a null result.
fn gaps(fixtures: &Fixtures, operation: &Operation) -> Vec<String> {
    let answered = operation.exchanges.iter().filter(|exchange| !exchange.is_refused());
    let open = answered.enumerate().filter(|(_, exchange)| exchange.wire.is_none());
    let mut gaps: Vec<String> = open.map(|(index, _)| format!("/requests/{index}")).collect();
    gaps.extend(operation.expect.is_none().then(String::new));
    if !operation.steps.is_empty() && operation.contract.is_none() {
        let written = written::operation(fixtures, operation);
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
    surveyed: &Surveyed,
    halves: &[Half],
) -> impl Iterator<Item = Mismatch> {
    let runs =
        surveyed.runs.iter().flat_map(|runs| runs.observations.iter().map(move |own| (runs.side, own)));
    let rows = runs.map(move |(side, own)| judge::verdict(fixtures, index, &halves[side].profile.name, own));
    rows.flat_map(|row| row.mismatches).filter(|mismatch| !mismatch.known)
}

impl Recording {
    fn draft(
        &mut self,
        fixtures: &Fixtures,
        surveyed: &Surveyed,
        halves: &[Half],
        wrong: &[String],
    ) -> Result<Draft, Obstacle> {
        let mut shown = Findings::new(fixtures, halves);
        crate::diff::add(&mut shown, halves, surveyed);
        let found = [shown.violations, shown.divergences].concat();
        let reason = found.first().map(|first| match first.path.as_str() {
            "" => first.message.clone(),
            path => format!("the halves disagree at {path}"),
        });
        self.divergences.extend(found);
        match reason {
            Some(reason) => Err(Obstacle(reason)),
            None => {
                Drafter::draft(surveyed, halves, &written::operation(fixtures, surveyed.operation), wrong)
            }
        }
    }

    fn leave(&mut self, surveyed: &Surveyed, reason: String) {
        self.unrecorded.push(Skipped { operation: surveyed.operation.name.clone(), reason });
    }
}
