//! One self-contained page. The report goes in as data, and the script shows it as text only.

use sdk_parity_core::json::Json;
use sdk_parity_core::report::{Mismatch, Report, Row, Status};
use sdk_parity_core::text::{printable, shorten};
use serde::Serialize;

const PAGE: &str = include_str!("page/report.html");
const STYLE: &str = include_str!("page/report.css");
const SCRIPT: &str = include_str!("page/report.js");
const MISMATCHES_SHOWN: usize = 100;
const VALUE_CHARACTERS: usize = 4000;

#[derive(Serialize)]
struct Page {
    ok: bool,
    summary: String,
    file: String,
    halves: Vec<String>,
    unguarded: Vec<String>,
    operations: Vec<Line>,
}

#[derive(Serialize)]
struct Line {
    name: String,
    cells: Vec<Option<Cell>>,
}

#[derive(Serialize)]
struct Cell {
    status: Status,
    #[serde(skip_serializing_if = "Option::is_none")]
    details: Option<Details>,
}

#[derive(Serialize)]
struct Details {
    reason: Option<String>,
    requests: Vec<String>,
    mismatches: Vec<Difference>,
    more: usize,
    rerun: Option<String>,
}

/// Values are text already, since the page's own JSON parser would round big numbers.
#[derive(Serialize)]
struct Difference {
    code: String,
    path: String,
    message: String,
    known: bool,
    line: Option<usize>,
    values: Option<(String, String)>,
    detail: Option<String>,
}

pub fn render(report: &Report) -> String {
    let halves = super::columns(report);
    let line = |rows: &[Row]| Line {
        name: shown(&rows[0].operation),
        cells: halves.iter().map(|half| super::cell(rows, half).map(cell)).collect(),
    };
    let page = Page {
        ok: report.ok,
        summary: super::summary(report),
        file: shown(&report.fixtures.path),
        halves: halves.iter().map(|half| shown(half)).collect(),
        unguarded: report.halves.iter().filter(|half| !half.guarded).map(|half| shown(&half.name)).collect(),
        operations: super::by_operation(report).map(line).collect(),
    };
    // With no `<` in it, the data cannot end its element. It goes in last, so it is never searched.
    let data = serde_json::to_string(&page).expect("the page has string keys only").replace('<', "\\u003c");
    let fallback = format!("{}. The table needs JavaScript.", page.summary);
    PAGE.replace("{style}", STYLE)
        .replace("{script}", SCRIPT)
        .replace("{summary}", &fallback)
        .replace("{data}", &data)
}

fn cell(row: &Row) -> Cell {
    let details = || Details {
        reason: row.reason.as_deref().map(shown),
        requests: row.requests.iter().map(|line| shown(line)).collect(),
        mismatches: row
            .mismatches
            .iter()
            .take(MISMATCHES_SHOWN)
            .map(|mismatch| difference(mismatch, row))
            .collect(),
        more: row.mismatches.len().saturating_sub(MISMATCHES_SHOWN),
        rerun: row.rerun.as_deref().map(shown),
    };
    Cell { status: row.status, details: (row.status != Status::Pass).then(details) }
}

fn difference(mismatch: &Mismatch, row: &Row) -> Difference {
    let (expected, actual) = (mismatch.expected(), mismatch.actual());
    let in_full = |value: Option<&Json>| {
        value.map_or("(absent)".to_owned(), |value| lines(&crate::output::json(value)))
    };
    let values = expected.or(actual).map(|_| match (in_full(expected), in_full(actual)) {
        (left, right) if left.len().max(right.len()) <= VALUE_CHARACTERS => (left, right),
        _ => sdk_parity_core::explain::side_by_side(expected, actual),
    });
    Difference {
        code: mismatch.code.to_string(),
        path: shown(&mismatch.path),
        message: shown(&mismatch.message),
        known: mismatch.known,
        line: mismatch.line.or(row.line),
        values,
        detail: mismatch.detail.as_deref().map(|detail| lines(&shorten(detail, VALUE_CHARACTERS))),
    }
}

fn shown(text: &str) -> String {
    printable(&shorten(text, VALUE_CHARACTERS)).into_owned()
}

fn lines(text: &str) -> String {
    text.lines().map(printable).collect::<Vec<_>>().join("\n")
}
