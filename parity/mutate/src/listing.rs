//! The report of `mutate` as findings.

use crate::{Report, Summary, Survivor};
use indexmap::{IndexMap, IndexSet};
use sdk_parity_core::report::finding::{Finding, Kind, Severity};
use sdk_parity_core::report::listing::{Case, Listed, Listing};
use sdk_parity_core::text::count;
use std::fmt::Write;

impl Listed for Report {
    fn listing(&self) -> Listing {
        let is_below = self.summary.score < self.summary.min_score.unwrap_or(100.0);
        let mut findings = merged(&self.accepted, Kind::Survivor, Severity::Note);
        findings.extend(merged(&self.timed_out, Kind::TimedOut, Severity::Note));
        findings.extend(merged(&self.survivors, Kind::Survivor, Severity::error_if(is_below)));
        findings.extend(self.stale.iter().map(|stale| Finding {
            path: stale.path.clone(),
            file: Some(stale.file.clone()),
            line: Some(stale.line),
            remedy: Some("remove it from `accept_survivors`".to_owned()),
            ..Finding::new(Kind::Stale, Severity::Error, &stale.operation, "has no survivor now")
        }));
        let message = "it passed once, and fails when it runs again by itself";
        findings.extend(self.unrepeatable.iter().map(|each| Finding {
            halves: vec![each.half.clone()],
            ..Finding::new(Kind::Unrepeatable, Severity::Error, &each.operation, message)
        }));
        let summary = match self.baseline_failures.len() {
            0 => summary(&self.summary),
            failures => format!("{} in the baseline, so nothing was mutated", count(failures, "failure")),
        };
        let cases = self.baseline_failures.iter().map(Case::of).collect();
        Listing { ok: self.ok, file: self.fixtures.clone(), cases, findings, summary, ..Listing::default() }
    }
}

/// One finding for the mutants at one place, whatever their changes and halves.
fn merged(all: &[Survivor], kind: Kind, severity: Severity) -> Vec<Finding> {
    let mut places = IndexMap::<_, Vec<&Survivor>>::new();
    for each in all {
        places.entry((&each.operation, &each.path, &each.remedy)).or_default().push(each);
    }
    let finding = |own: Vec<&Survivor>| {
        let Survivor { operation, path, remedy, reason, file, line, .. } = own[0];
        let changes: IndexSet<&str> = own.iter().map(|each| each.change.past_tense()).collect();
        let halves: IndexSet<String> = own.iter().map(|each| each.half.clone()).collect();
        Finding {
            path: path.clone(),
            file: Some(file.clone()),
            line: Some(*line),
            halves: Vec::from_iter(halves),
            remedy: Some(remedy.clone()),
            reason: reason.clone(),
            // An ignored header, for example, survives in every operation.
            cause: (own[0].kind == crate::Kind::Observation).then(|| format!("{path} {remedy}")),
            ..Finding::new(kind, severity, operation, Vec::from_iter(changes).join(", "))
        }
    };
    places.into_values().map(finding).collect()
}

fn summary(summary: &Summary) -> String {
    if summary.total == 0 {
        return "there was nothing to mutate, so nothing was shown to be pinned".to_owned();
    }
    let mut text = format!(
        "{}: {} killed, {} survived",
        count(summary.total, "mutant"),
        summary.killed,
        summary.survived
    );
    for (number, word) in [(summary.timed_out, "timed out"), (summary.accepted, "accepted")] {
        text.extend((number > 0).then(|| format!(", {number} {word}")));
    }
    _ = write!(text, "; score {}%", summary.score);
    text.extend(summary.min_score.map(|min| format!(" (`--min-score` is {min}%)")));
    if summary.skipped > 0 {
        _ = write!(text, "\nnot tried: {} beyond `--max-mutants`", count(summary.skipped, "mutant"));
    }
    if summary.excused > 0 {
        _ = write!(
            text,
            "\nnot mutated, as unsupported, wholly known or made by a contract: {}",
            count(summary.excused, "run")
        );
    }
    text
}
