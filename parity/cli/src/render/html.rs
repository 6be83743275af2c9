//! One self-contained page. The report goes in as data, and the script shows it as text only.

use super::matrix;
use indexmap::IndexMap;
use sdk_parity_core::explain;
use sdk_parity_core::report::Status;
use sdk_parity_core::report::finding::{Finding, Severity, Value};
use sdk_parity_core::report::listing::{Case, Listing};
use sdk_parity_core::text::{printable, shorten};
use serde::Serialize;

const PAGE: &str = include_str!("page/report.html");
const STYLE: &str = include_str!("page/report.css");
const SCRIPT: &str = include_str!("page/report.js");
const FINDINGS_SHOWN: usize = 100;
const VALUE_CHARACTERS: usize = 4000;

#[derive(Serialize)]
struct Page {
    ok: bool,
    summary: String,
    file: String,
    halves: Vec<String>,
    notes: Vec<String>,
    /// What a line of the table is.
    noun: &'static str,
    operations: Vec<Line>,
    /// By the name of a line, or the title of a finding.
    transcripts: IndexMap<String, Vec<(String, String)>>,
}

#[derive(Serialize)]
struct Line {
    name: String,
    cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
struct Cell {
    status: Status,
    word: String,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
}

#[derive(Serialize)]
struct Details {
    reason: Option<String>,
    requests: Vec<String>,
    findings: Vec<Shown>,
    more: usize,
    rerun: Option<String>,
}

/// Values are text already, since the page's own JSON parser would round big numbers.
#[derive(Serialize)]
struct Shown {
    title: String,
    kind: String,
    path: String,
    message: String,
    tolerated: bool,
    facts: Vec<(&'static str, String)>,
    values: Vec<(String, String)>,
    detail: Option<String>,
}

pub fn render(listing: &Listing) -> String {
    let halves = matrix::columns(listing);
    let line = |cases: &Vec<&Case>| Line {
        name: shown(&cases[0].operation),
        cells: halves
            .iter()
            .map(|half| matrix::cell(cases, half).map(|case| cell(case, &listing.file)))
            .collect(),
    };
    let sides =
        |all: &Vec<(String, String)>| all.iter().map(|(half, own)| (shown(half), lines(own))).collect();
    let page = Page {
        noun: if listing.cases.iter().any(|own| own.label.is_some()) { "method" } else { "operation" },
        transcripts: listing.transcripts.iter().map(|(title, own)| (shown(title), sides(own))).collect(),
        ok: listing.ok,
        summary: listing.summary_line(),
        file: shown(&listing.file),
        halves: halves.iter().map(|half| shown(half)).collect(),
        notes: listing.notes.iter().map(|(label, text)| format!("{label}: {}", shown(text))).collect(),
        operations: matrix::lines(listing).iter().map(line).collect(),
    };
    // With no `<` in it, the data cannot end its element. It goes in last, so it is never searched.
    let data = serde_json::to_string(&page).expect("the page has string keys only").replace('<', "\\u003c");
    let fallback = format!("{}. The table needs JavaScript.", page.summary);
    let fallback = fallback.replace('&', "&amp;").replace('<', "&lt;").replace('{', "&#123;");
    PAGE.replace("{style}", STYLE)
        .replace("{script}", SCRIPT)
        .replace("{summary}", &fallback)
        .replace("{data}", &data)
}

fn cell(case: &Case, file: &str) -> Cell {
    let details = || Details {
        reason: case.reason.as_deref().map(shown),
        requests: case.requests.iter().map(|line| shown(line)).collect(),
        findings: case.findings.iter().take(FINDINGS_SHOWN).map(|each| finding(each, file)).collect(),
        more: case.findings.len().saturating_sub(FINDINGS_SHOWN),
        rerun: case.rerun.as_deref().map(shown),
    };
    Cell {
        status: case.status,
        word: case.word(),
        details: (case.status != Status::Pass || case.label.is_some()).then(details),
    }
}

fn finding(finding: &Finding, file: &str) -> Shown {
    let in_full = |(label, value): &(String, Value)| match value {
        Value::Json(value) => (shown(label), lines(&crate::output::json(value))),
        Value::Text(text) => (shown(label), printable(text).into_owned()),
    };
    let mut values: Vec<_> = finding.values.iter().map(in_full).collect();
    if values.iter().any(|(_, text)| text.len() > VALUE_CHARACTERS) {
        values = explain::values(finding, explain::VALUE_WIDTH);
    }
    Shown {
        title: shown(&finding.title()),
        kind: finding.kind.to_string(),
        path: shown(&finding.path),
        message: shown(&finding.message),
        tolerated: finding.severity == Severity::Note,
        facts: explain::facts(finding, file),
        values,
        detail: finding.detail.as_deref().map(|detail| lines(&shorten(detail, VALUE_CHARACTERS))),
    }
}

fn shown(text: &str) -> String {
    printable(&shorten(text, VALUE_CHARACTERS)).into_owned()
}

fn lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
