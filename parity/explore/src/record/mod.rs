//! `parity record`: writes the expectations on which all halves agree.

mod compose;
mod draft;
mod generalise;
mod header_sets;

use crate::edit::Editor;
use crate::finding::{Finding, Findings, Skipped};
use crate::halves::{Half, Halves};
use crate::survey::{Surveyed, survey};
use crate::written;
use draft::{Draft, Drafter, Obstacle};
use sdk_parity_core::fixture::Fixtures;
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
    let wanted: Vec<usize> = selected
        .iter()
        .copied()
        .filter(|index| update || !fixtures.operations[*index].is_judgeable())
        .collect();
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
    for (index, surveyed) in wanted.into_iter().zip(&all) {
        let wrong: Vec<String> =
            failures(fixtures, index, surveyed, halves).map(|mismatch| mismatch.path).collect();
        if surveyed.operation.is_judgeable() && wrong.is_empty() {
            continue;
        }
        match recording.draft(fixtures, surveyed, halves, if update { &wrong } else { &[] }) {
            Ok(draft) => drafts.push((index, surveyed, draft, update && !wrong.is_empty())),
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
            for (_, surveyed, _, is_replaced) in drafts {
                let names = if is_replaced { &mut recording.replaced } else { &mut recording.recorded };
                names.push(surveyed.operation.name.clone());
            }
            recording.ok = recording.unrecorded.is_empty();
            return Ok((recording, editor));
        }
    }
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
        crate::diff::add(&mut shown, fixtures, halves, surveyed);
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
