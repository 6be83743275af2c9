//! The report of `diff` and `probe` as findings: the most harmful first, each with its cause.

use crate::compare::finding::{self, Findings, Gap, absent};
use crate::compare::harm::Harm;
use crate::compare::values::Subject;
use crate::report::Code;
use crate::report::finding::{Finding, Kind, Rank, Severity, Value};
use crate::report::listing::{Listed, Listing};
use crate::text::count;
use indexmap::{IndexMap, IndexSet};

impl Listed for Findings {
    fn listing(&self) -> Listing {
        let mut findings: Vec<Finding> = self.divergences.iter().map(divergence).collect();
        for (all, kind, fails) in [
            (&self.violations, Kind::Violation, true),
            (&self.spellings, Kind::Spelling, self.strict),
            (&self.accepted, Kind::Accepted, false),
        ] {
            findings.extend(all.iter().map(|each| listed(each, kind, Severity::error_if(fails))));
        }
        if self.violations.iter().any(|each| each.harm == Some(Harm::Credential)) {
            findings.sort_by_key(|each| each.kind != Kind::Violation);
        }
        Listing {
            ok: self.ok,
            file: self.fixtures.clone(),
            halves: self.halves.clone(),
            notes: notes(self),
            transcripts: self.transcripts.clone(),
            summary: summary(self, &findings),
            findings,
            ..Listing::default()
        }
    }
}

pub fn divergence(found: &finding::Finding) -> Finding {
    // Whether a legal change is likely counts only after its harm.
    let rank = found.rank.map(|own| if own == Rank::Unusual { Rank::Likely } else { own });
    listed(found, Kind::Divergence(rank), Severity::Error)
}

pub fn listed(found: &finding::Finding, kind: Kind, severity: Severity) -> Finding {
    let steps = found.path.split('/').filter(|step| step.parse::<usize>().is_err());
    let cause = match found.cause {
        Some(cause) => cause.to_string(),
        None if kind == Kind::Spelling => format!("{} {}", found.code, found.message),
        None => format!("{} {}", steps.collect::<Vec<_>>().join("/"), found.values),
    };
    let odd = found.odd_one_out.as_ref().map(|half| format!("; the odd one out is {half}"));
    Finding {
        path: found.path.clone(),
        file: found.file.clone(),
        line: Some(found.line),
        values: values(found, kind == Kind::Spelling || found.code == Code::Url),
        detail: found.detail.clone(),
        change: found.change.clone(),
        cause: Some(cause),
        also: found.also.clone(),
        ..Finding::new(kind, severity, &found.operation, found.message.clone() + &odd.unwrap_or_default())
    }
}

/// Each distinct value, after the halves that have it.
fn values(found: &finding::Finding, is_raw: bool) -> Vec<(String, Value)> {
    let mut distinct = IndexMap::<String, (Vec<&str>, Value)>::new();
    for (half, value) in found.values.as_object().into_iter().flatten() {
        let value = match value.as_str() {
            _ if *value == absent() && found.subject == Subject::Ending => {
                Value::Text("(no error)".to_owned())
            }
            Some(raw) if is_raw => Value::Text(raw.to_owned()),
            _ => Value::of(Some(value).filter(|value| **value != absent())),
        };
        distinct.entry(value.to_string()).or_insert((Vec::new(), value)).0.push(half);
    }
    distinct.into_values().map(|(halves, value)| (halves.join(", "), value)).collect()
}

fn summary(report: &Findings, findings: &[Finding]) -> String {
    let causes: IndexSet<(Kind, &Option<String>)> =
        findings.iter().map(|each| (each.kind, &each.cause)).collect();
    let divergences = causes.iter().filter(|(kind, _)| matches!(kind, Kind::Divergence(_))).count();
    let mut text = count(divergences, "divergence");
    for (kind, noun) in [
        (Kind::Violation, "violation"),
        (Kind::Spelling, "spelling"),
        (Kind::Accepted, "accepted difference"),
    ] {
        let number = causes.iter().filter(|(own, _)| *own == kind).count();
        text.extend((number > 0).then(|| format!(", {}", count(number, noun))));
    }
    let text = match report.compared {
        0 => "nothing could be compared".to_owned(),
        compared => format!("{text} in {}", count(compared, "operation")),
    };
    let tried = report.inputs_tried.zip(report.seed);
    let tried = tried.map(|(inputs, seed)| format!(", from {} with --seed {seed}", count(inputs, "input")));
    let mut text = text + &tried.unwrap_or_default();
    let (values, operations) = (report.not_compared.len(), report.skipped.len());
    text.extend((values > 0).then(|| format!("; {} not compared in full", count(values, "value"))));
    text.extend((operations > 0).then(|| format!("; {} skipped", count(operations, "operation"))));
    text
}

fn notes(report: &Findings) -> Vec<(&'static str, String)> {
    let mut notes = Vec::from_iter(
        report.identity.line().map(|own| ("these only name the SDK; to leave them out, add", own)),
    );
    for (gap, label) in [
        (Gap::Unstable, "unstable, so the part that changes is not compared"),
        (Gap::NoErrorFunction, "not compared, since a half has no `error` function"),
    ] {
        let places = report.not_compared.iter().filter(|place| place.reason == gap);
        let paths: IndexSet<&str> = places.map(|place| place.path.as_str()).collect();
        notes.extend((!paths.is_empty()).then(|| (label, Vec::from_iter(paths).join(", "))));
    }
    notes.extend(
        report.skipped.iter().map(|each| ("skipped", format!("{}: {}", each.operation, each.reason))),
    );
    let Some(search) = &report.search else { return notes };
    if search.in_seeds > 0 {
        let divergences = count(search.in_seeds, "divergence");
        notes.push(("left out", format!("{divergences} in the unchanged operations; see `parity diff`")));
    }
    let counted = |table: &IndexMap<&str, usize>, word: &str| {
        Vec::from_iter(table.iter().map(|(what, number)| format!("{number} {word} {what}"))).join(", ")
    };
    if search.untried > 0 {
        let (all, parts) = (count(search.untried, "single change"), counted(&search.untried_by_part, "to"));
        notes.push(("not tried", format!("{all}: {parts}; raise `--budget`")));
    }
    if !search.never_varied.is_empty() {
        notes.push(("never varied", search.never_varied.join("; ")));
    }
    if !search.unsupported.is_empty() {
        notes.push(("not tried, since halves lack it", counted(&search.unsupported, "need")));
    }
    if let Some(inputs) = report.inputs_tried.filter(|_| search.out_of_time) {
        notes.push(("out of time", format!("`--budget {inputs}` repeats this run")));
    }
    notes
}
