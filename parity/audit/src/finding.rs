//! What `lint` and `coverage` report, and accepting it.

use crate::ledger::{Ledger, WHOLE_FILE, owner_name, top_level_offset};
use crate::rules::{COVERAGE, LINT, Rule, STALE_ACCEPTANCE, Severity};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::mask::Mask;
use sdk_parity_core::source::LoadError;
use sdk_parity_core::text::suggest;
use serde::Serialize;

#[derive(Clone, Debug, Serialize)]
pub struct Finding {
    pub rule: &'static str,
    pub severity: Severity,
    /// An operation's name, a described endpoint, or `(the file)`.
    pub operation: String,
    pub message: String,
    pub remedy: &'static str,
    /// In the fixtures file.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// The halves that sent it, where the fixture itself is not at fault.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub halves: Vec<String>,
    /// Why the fixtures accept it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    #[serde(skip)]
    pub index: Option<usize>,
}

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
        Finding {
            rule: rule.name,
            severity: rule.severity,
            operation: subject.to_owned(),
            message: message.into(),
            remedy: rule.remedy,
            line: None,
            halves: Vec::new(),
            reason: None,
            index: None,
        }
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
        Finding { line, index: Some(index), ..Finding::about(&operation.name, rule, message) }
    }

    pub fn at_top_level(fixtures: &Fixtures, rule: &Rule, steps: &[&str], message: String) -> Finding {
        let line = Some(fixtures.source.line(top_level_offset(fixtures, steps)));
        Finding { line, ..Finding::about(WHOLE_FILE, rule, message) }
    }
}

/// Refuses an acceptance of a rule that does not exist.
pub fn require_known_rules(fixtures: &Fixtures) -> Result<(), LoadError> {
    let names = || LINT.iter().chain(COVERAGE).map(|rule| rule.name);
    match Ledger::of_findings(fixtures).entries().find(|entry| !names().any(|name| name == entry.name)) {
        Some(entry) => Err(fixtures
            .source
            .error_at(entry.offset, format!("unknown rule `{}`", entry.name))
            .with_optional_help(suggest(entry.name, names()))),
        None => Ok(()),
    }
}

impl Findings {
    /// Sets aside what the fixtures accept, unless `strict`. `checked` are the rules whose
    /// acceptances can be called stale, in the `selected` operations.
    pub fn settle(
        fixtures: &Fixtures,
        selected: &[usize],
        checked: &[&Rule],
        strict: bool,
        mut found: Vec<Finding>,
    ) -> Findings {
        let is_selected = |index| selected.binary_search(&index).is_ok();
        let mut ledger = Ledger::of_findings(fixtures);
        found.retain(|finding| finding.index.is_none_or(is_selected));
        for finding in &mut found {
            let operation = finding.index.map(|index| &fixtures.operations[index]);
            finding.reason = ledger.accept(operation, |name| name == finding.rule).map(str::to_owned);
        }
        let stale =
            ledger.stale(|index, name| is_selected(index) && checked.iter().any(|rule| rule.name == name));
        found.extend(stale.into_iter().map(|entry| Finding {
            line: Some(fixtures.source.line(entry.offset)),
            ..Finding::about(
                &owner_name(fixtures, entry.owner),
                STALE_ACCEPTANCE,
                format!("`{}` is accepted, and finds nothing here now", entry.name),
            )
        }));
        found.sort_by_key(|finding| (finding.severity == Severity::Note, finding.line.unwrap_or(usize::MAX)));
        let (accepted, findings): (Vec<_>, Vec<_>) =
            found.into_iter().partition(|finding| finding.reason.is_some() && !strict);
        Findings {
            version: sdk_parity_core::report::FORMAT_VERSION,
            fixtures: fixtures.source.name.clone(),
            ok: findings.iter().all(|finding| finding.severity == Severity::Note),
            findings,
            accepted,
        }
    }
}
