//! What `lint` and `coverage` report, and accepting it.

use crate::fixture::{File, Fixtures};
use crate::mask::Mask;
use crate::report::acceptances::{Acceptances, WHOLE_FILE, owner_name, top_level_offset};
use crate::report::finding::{Finding, Kind, Severity};
use crate::report::listing::{Listed, Listing};
use crate::report::rules::{COVERAGE, LINT, Rule, STALE_ACCEPTANCE};
use crate::source::LoadError;
use crate::text::{count, suggest};
use serde::Serialize;

#[derive(Debug, Serialize)]
pub struct Findings {
    pub version: u32,
    pub ok: bool,
    /// The path of the file.
    pub fixtures: String,
    pub findings: Vec<Finding>,
    pub accepted: Vec<Finding>,
}

impl Finding {
    pub fn about(subject: &str, rule: &Rule, message: impl Into<String>) -> Finding {
        let finding = Finding::new(Kind::Rule(rule.name), rule.severity, subject, message);
        Finding { remedy: Some(rule.remedy.to_owned()), ..finding }
    }

    /// `place` is a pointer into the operation as it is written.
    pub fn in_operation(
        fixtures: &Fixtures,
        index: usize,
        rule: &Rule,
        place: &str,
        mut message: String,
    ) -> Finding {
        let operation = &fixtures.operations[index];
        Mask::for_operation(operation).text(&mut message);
        let line = Some(fixtures.line_in(operation, place));
        Finding {
            file: Some(operation.file.source.name.clone()),
            line,
            index: Some(index),
            ..Finding::about(&operation.name, rule, message)
        }
    }

    pub fn at_top_level(file: &File, rule: &Rule, steps: &[&str], message: String) -> Finding {
        let line = Some(file.source.line(top_level_offset(file, steps)));
        Finding { file: Some(file.source.name.clone()), line, ..Finding::about(WHOLE_FILE, rule, message) }
    }
}

/// Refuses an acceptance of a rule that does not exist.
pub fn require_known_rules(fixtures: &Fixtures) -> Result<(), LoadError> {
    let names = || LINT.iter().chain(COVERAGE).map(|rule| rule.name);
    match Acceptances::of_findings(fixtures).entries().find(|entry| !names().any(|name| name == entry.name)) {
        Some(entry) => Err(entry
            .file
            .source
            .error_at(entry.offset, format!("unknown rule `{}`", entry.name))
            .with_optional_help(suggest(entry.name, names()))),
        None => Ok(()),
    }
}

impl Findings {
    /// Sets aside what the fixtures accept, unless `strict`. `checked` are the rules whose
    /// acceptances can be called stale, in the `selected` operations.
    pub fn new(
        fixtures: &Fixtures,
        selected: &[usize],
        checked: &[&Rule],
        strict: bool,
        mut found: Vec<Finding>,
    ) -> Findings {
        let is_selected = |index| selected.binary_search(&index).is_ok();
        let mut acceptances = Acceptances::of_findings(fixtures);
        found.retain(|finding| finding.index.is_none_or(is_selected));
        for finding in &mut found {
            let operation = finding.index.map(|index| &fixtures.operations[index]);
            finding.reason = acceptances
                .accept(
                    operation,
                    finding.file.as_deref(),
                    |name| matches!(finding.kind, Kind::Rule(own) if own == name),
                )
                .map(str::to_owned);
        }
        let stale = acceptances
            .stale(|index, name| is_selected(index) && checked.iter().any(|rule| rule.name == name));
        found.extend(stale.into_iter().map(|entry| Finding {
            file: Some(entry.file.source.name.clone()),
            line: Some(entry.file.source.line(entry.offset)),
            ..Finding::about(
                &owner_name(fixtures, entry.owner),
                STALE_ACCEPTANCE,
                format!("`{}` is accepted, and finds nothing here now", entry.name),
            )
        }));
        found.sort_by_cached_key(|own| {
            (own.severity == Severity::Note, own.line.is_none(), own.file.clone(), own.line)
        });
        let (accepted, findings): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|finding| finding.reason.is_some() && !strict);
        Findings {
            version: crate::report::FORMAT_VERSION,
            fixtures: fixtures.name.clone(),
            ok: findings.iter().all(|finding| finding.severity == Severity::Note),
            findings,
            accepted,
        }
    }
}

impl Listed for Findings {
    fn listing(&self) -> Listing {
        let of = |severity| self.findings.iter().filter(|finding| finding.severity == severity).count();
        let mut summary =
            format!("{}, {}", count(of(Severity::Error), "error"), count(of(Severity::Warning), "warning"));
        summary.extend((of(Severity::Note) > 0).then(|| format!(", {}", count(of(Severity::Note), "note"))));
        summary.extend((!self.accepted.is_empty()).then(|| format!(", {} accepted", self.accepted.len())));
        let accepted = self.accepted.iter().map(|own| Finding { severity: Severity::Note, ..own.clone() });
        let mut findings: Vec<Finding> = accepted.chain(self.findings.iter().cloned()).collect();
        // The worst come last, next to the summary.
        findings.sort_by_key(|finding| std::cmp::Reverse(finding.severity));
        Listing { ok: self.ok, file: self.fixtures.clone(), findings, summary, ..Listing::default() }
    }
}
