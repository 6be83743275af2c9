//! The findings of `lint` and `coverage`, as text.

use indexmap::IndexMap;
use sdk_parity_audit::finding::{Finding, Findings};
use sdk_parity_audit::rules::Severity;
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::Status;
use sdk_parity_core::text::{count, printable, shorten};
use sdk_parity_openapi::Coverage;
use std::fmt::Write;

/// Of each rule, without `--verbose`.
const FAULTS_SHOWN: usize = 25;
const NOTES_SHOWN: usize = 10;

pub fn render(report: &Findings, paint: Paint, verbose: bool) -> String {
    format!("{}{}\n", list(report, paint, verbose), counts(report))
}

pub fn render_coverage(report: &Coverage, paint: Paint, verbose: bool) -> String {
    let summary = &report.summary;
    let mut text = list(&report.findings, paint, verbose);
    _ = write!(
        text,
        "{} of {} covered ({}%",
        summary.covered,
        count(summary.described, "operation"),
        summary.percent
    );
    if let Some(min) = summary.min {
        _ = write!(text, "; `--min` is {min}%");
    }
    _ = writeln!(
        text,
        "); in those, {} of {} and {} of {}",
        summary.parameters.covered,
        count(summary.parameters.described, "parameter"),
        summary.fields.covered,
        count(summary.fields.described, "body field")
    );
    text + &counts(&report.findings) + "\n"
}

/// By rule, with the worst last, where the eye ends up.
fn list(report: &Findings, paint: Paint, verbose: bool) -> String {
    let mut by_rule: IndexMap<&str, Vec<&Finding>> = IndexMap::new();
    for finding in report.findings.iter().chain(report.accepted.iter().filter(|_| verbose)) {
        by_rule.entry(finding.rule).or_default().push(finding);
    }
    by_rule.sort_by_cached_key(|_, all| std::cmp::Reverse(all[0].severity));
    let mut text = String::new();
    for (rule, all) in by_rule {
        let (word, status, most) = match all[0].severity {
            Severity::Error => ("error", Status::Fail, FAULTS_SHOWN),
            Severity::Warning => ("warning", Status::Known, FAULTS_SHOWN),
            Severity::Note => ("note", Status::Unsupported, NOTES_SHOWN),
        };
        _ = writeln!(text, "{} {}", paint.status(status, word), paint.bold(rule));
        let shown = if verbose { all.len() } else { most.min(all.len()) };
        all[..shown].iter().for_each(|finding| text.push_str(&line(finding, &report.fixtures, paint)));
        if shown < all.len() {
            _ = writeln!(text, "  … and {} more; `--verbose` lists all", all.len() - shown);
        }
        _ = writeln!(text, "  {} {}\n", paint.dim("remedy:"), all[0].remedy);
    }
    text
}

fn line(finding: &Finding, file: &str, paint: Paint) -> String {
    let mut words = shorten(&finding.message, 600).into_owned();
    if !finding.message.contains(&format!("`{}`", finding.operation)) {
        let halves = if finding.halves.is_empty() {
            String::new()
        } else {
            format!(" [{}]", finding.halves.join(", "))
        };
        words = format!("{}{halves}: {words}", finding.operation);
    }
    words.extend(finding.reason.iter().map(|reason| format!(" (accepted: {reason})")));
    let place =
        finding.line.map(|line| paint.dim(&format!("{}:{line} ", printable(file)))).unwrap_or_default();
    format!("  - {place}{}\n", printable(&words))
}

fn counts(report: &Findings) -> String {
    let of = |severity| report.findings.iter().filter(|finding| finding.severity == severity).count();
    let mut text =
        format!("{}, {}", count(of(Severity::Error), "error"), count(of(Severity::Warning), "warning"));
    text.extend((of(Severity::Note) > 0).then(|| format!(", {}", count(of(Severity::Note), "note"))));
    text.extend((!report.accepted.is_empty()).then(|| format!(", {} accepted", report.accepted.len())));
    text
}
