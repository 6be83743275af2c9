//! The score and the survivors.

use crate::{Change, Kind, Trial, Untried, Verdict, remedy};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::pointer;
use sdk_parity_core::mask::Mask;
use sdk_parity_core::report::acceptances::{Acceptances, owner_name};
use sdk_parity_core::report::{FORMAT_VERSION, Row};
use sdk_parity_core::text::glob;
use serde::Serialize;
use std::collections::HashMap;

pub struct Options {
    pub kinds: Vec<Kind>,
    /// In one operation and half: of observations, and again of runs.
    pub max_mutants: usize,
    /// A percentage. Without it, no mutant may survive.
    pub min_score: Option<f64>,
    /// Whether accepted survivors count as survivors.
    pub strict: bool,
    /// Whether every half ran, so that an acceptance that none needs is stale.
    pub has_all_halves: bool,
}

#[derive(Debug, Default, Serialize)]
pub struct Report {
    pub version: u32,
    pub ok: bool,
    /// The path of the file.
    pub fixtures: String,
    /// The rows of `parity run` that failed; nothing is mutated then.
    pub baseline_failures: Vec<Row>,
    pub survivors: Vec<Survivor>,
    pub timed_out: Vec<Survivor>,
    pub accepted: Vec<Survivor>,
    pub stale: Vec<Stale>,
    /// Operations that passed once and failed when run again.
    pub unrepeatable: Vec<Unrepeatable>,
    pub summary: Summary,
}

#[derive(Debug, Serialize)]
pub struct Survivor {
    pub operation: String,
    pub half: String,
    pub kind: Kind,
    pub path: String,
    pub change: Change,
    pub file: String,
    pub line: usize,
    pub remedy: String,
    /// Why the fixtures accept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
}

#[derive(Debug, Serialize)]
pub struct Unrepeatable {
    pub operation: String,
    pub half: String,
}

#[derive(Debug, Serialize)]
pub struct Stale {
    pub operation: String,
    pub path: String,
    pub file: String,
    pub line: usize,
}

#[derive(Debug, Default, Serialize)]
pub struct Summary {
    /// The sum of `killed`, `survived`, `timed_out` and `accepted`.
    pub total: usize,
    pub killed: usize,
    pub survived: usize,
    pub timed_out: usize,
    pub accepted: usize,
    /// Mutants beyond `--max-mutants`.
    pub skipped: usize,
    /// Pairs of an operation and a half that are unsupported, `known` as a whole, or made by a contract.
    pub excused: usize,
    /// `killed` as a percentage of `killed` and `survived`.
    pub score: f64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub min_score: Option<f64>,
}

impl Report {
    pub fn of_failed_baseline(fixtures: &Fixtures, baseline_failures: Vec<Row>) -> Report {
        Report {
            version: FORMAT_VERSION,
            fixtures: fixtures.name.clone(),
            baseline_failures,
            ..Report::default()
        }
    }

    pub fn new(fixtures: &Fixtures, mut trials: Vec<Trial>, options: &Options) -> Report {
        trials.sort_by_key(|trial| trial.index);
        let mut report = Report::of_failed_baseline(fixtures, Vec::new());
        let mut acceptances = Acceptances::of_survivors(fixtures);
        let mut is_settled = HashMap::new();
        for trial in &trials {
            *is_settled.entry(trial.index).or_insert(true) &=
                !matches!(trial.mutants, Err(Untried::Unrepeatable));
            report.add(fixtures, trial, &mut acceptances, options);
        }
        // A step has mutants of two kinds.
        let was_run = |path: &str| {
            let is_whole_step =
                path.starts_with("/steps") && (pointer::steps(path).len() < 3 || path.contains('*'));
            options.kinds.contains(&Kind::of(path))
                && (!is_whole_step || options.kinds.contains(&Kind::Input))
        };
        let stale = acceptances.stale(|index, path| {
            options.has_all_halves && is_settled.get(&index) == Some(&true) && was_run(path)
        });
        report.stale.extend(stale.iter().map(|entry| Stale {
            operation: owner_name(fixtures, entry.owner),
            path: entry.name.to_owned(),
            file: entry.file.source.name.clone(),
            line: entry.file.source.line(entry.offset),
        }));
        let summary = &mut report.summary;
        (summary.survived, summary.timed_out) = (report.survivors.len(), report.timed_out.len());
        summary.accepted = report.accepted.len();
        summary.total = summary.killed + summary.survived + summary.timed_out + summary.accepted;
        summary.score = match (summary.survived, summary.killed + summary.accepted) {
            (0, 1..) => 100.0,
            _ => sdk_parity_core::report::percentage(summary.killed, summary.killed + summary.survived),
        };
        summary.min_score = options.min_score;
        report.ok = summary.total > 0
            && summary.score >= options.min_score.unwrap_or(100.0)
            && report.stale.is_empty()
            && report.unrepeatable.is_empty();
        report
    }

    fn add<'a>(
        &mut self,
        fixtures: &'a Fixtures,
        trial: &Trial,
        acceptances: &mut Acceptances<'a>,
        options: &Options,
    ) {
        let operation = &fixtures.operations[trial.index];
        let mutants = match &trial.mutants {
            Ok(mutants) => mutants,
            Err(Untried::Excused) => return self.summary.excused += 1,
            Err(Untried::Unrepeatable) => {
                return self
                    .unrepeatable
                    .push(Unrepeatable { operation: operation.name.clone(), half: trial.label.clone() });
            }
        };
        let (mask, file) = (Mask::for_operation(operation), &operation.file.source.name);
        for mutant in mutants {
            if mutant.verdict == Verdict::Killed {
                self.summary.killed += 1;
                continue;
            }
            // A mutant that has no verdict might have survived, so its acceptance is not stale.
            let reason =
                acceptances.accept(Some(operation), Some(file), |accepted| covers(accepted, &mutant.path));
            let is_ignored = |name: &str| operation.ignore.headers.iter().any(|own| glob(own, name));
            let header = mutant
                .path
                .strip_prefix("/requests/")
                .and_then(|own| own.split_once('/')?.1.strip_prefix("headers/"));
            let reason = reason.or(header.is_some_and(is_ignored).then_some("`ignore_headers` names it"));
            let list = match mutant.verdict {
                Verdict::Skipped => {
                    self.summary.skipped += 1;
                    continue;
                }
                Verdict::TimedOut => &mut self.timed_out,
                _ if reason.is_some() && !options.strict => &mut self.accepted,
                _ => &mut self.survivors,
            };
            let mut path = mutant.path.clone();
            mask.text(&mut path);
            list.push(Survivor {
                operation: operation.name.clone(),
                half: trial.label.clone(),
                kind: Kind::of(&mutant.path),
                path,
                change: mutant.change,
                file: file.clone(),
                line: fixtures.line_in(operation, &mutant.place),
                remedy: match mutant.verdict {
                    Verdict::TimedOut => "the handler did not finish with this field changed".to_owned(),
                    _ => remedy::remedy(operation, &trial.half, &mutant.path),
                },
                reason: reason.map(str::to_owned),
            });
        }
    }
}

/// Whether `path` is at or under an accepted path, in whose steps `*` stands for any text.
fn covers(accepted: &str, path: &str) -> bool {
    let (accepted, path) = (pointer::steps(accepted), pointer::steps(path));
    accepted.len() <= path.len() && accepted.iter().zip(&path).all(|(pattern, step)| glob(pattern, step))
}
