//! Markdown for a CI summary: what did not pass, short enough for GitHub's limit of 1 MiB.

use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::{Report, Row, Status};
use sdk_parity_core::text::{count, printable, shorten};
use std::fmt::Write;

const TABLE_ROWS: usize = 200;
const MOST_BYTES: usize = 900_000;

pub fn render(report: &Report) -> String {
    let mut page =
        format!("## {} sdk-parity: {}\n", if report.ok { "✅" } else { "❌" }, super::summary(report));
    table(&mut page, report);
    let (blocking, tolerated): (Vec<&Row>, Vec<&Row>) =
        report.results.iter().filter(|row| row.status != Status::Pass).partition(|row| report.blocks(row));
    let details = blocking.iter().map(|row| fenced(&explain::row(row, &report.fixtures.path, Paint(false))));
    let reasons = tolerated.iter().enumerate().map(|(index, row)| {
        let gap = if index == 0 { "\n" } else { "" };
        format!(
            "{gap}- **{}** ({}), {}\n",
            escaped(&row.operation),
            escaped(&row.half),
            escaped(&super::headline(row))
        )
    });
    for (shown, entry) in details.chain(reasons).enumerate() {
        if page.len() + entry.len() > MOST_BYTES {
            _ = writeln!(page, "\n… and {} more.", blocking.len() + tolerated.len() - shown);
            break;
        }
        page.push_str(&entry);
    }
    page
}

fn table(page: &mut String, report: &Report) {
    let (passing, mut others): (Vec<&[Row]>, Vec<&[Row]>) =
        super::by_operation(report).partition(|rows| rows.iter().all(|row| row.status == Status::Pass));
    others.sort_by_key(|rows| !rows.iter().any(|row| report.blocks(row)));
    let halves = super::columns(report);
    if !others.is_empty() {
        let heads: String = halves.iter().map(|half| format!(" {} |", escaped(half))).collect();
        _ = writeln!(page, "\n| operation |{heads}\n|---|{}", "---|".repeat(halves.len()));
    }
    for rows in others.iter().take(TABLE_ROWS) {
        let word = |half: &&str| match super::cell(rows, half) {
            Some(row) if report.blocks(row) => format!(" **{}** |", row.status),
            Some(row) => format!(" {} |", row.status),
            None => " |".to_owned(),
        };
        _ = writeln!(
            page,
            "| {} |{}",
            escaped(&rows[0].operation),
            halves.iter().map(word).collect::<String>()
        );
    }
    if let Some(more @ 1..) = others.len().checked_sub(TABLE_ROWS) {
        _ = writeln!(page, "\n… and {}.", count(more, "more operation"));
    }
    _ = writeln!(page, "\nPassing in every half: {}.", count(passing.len(), "operation"));
}

/// A fence longer than any run of backticks inside cannot be closed from there.
fn fenced(text: &str) -> String {
    let fence = "`".repeat(text.split(|c| c != '`').map(str::len).max().unwrap_or(0).max(2) + 1);
    format!("\n{fence}text\n{text}\n{fence}\n")
}

/// CommonMark lets a backslash escape any ASCII punctuation.
fn escaped(text: &str) -> String {
    let mut shown = String::new();
    for character in printable(&shorten(text, 400)).chars() {
        match character {
            '<' => shown.push_str("&lt;"),
            '>' => shown.push_str("&gt;"),
            '&' => shown.push_str("&amp;"),
            '\\' | '`' | '*' | '_' | '[' | ']' | '|' | '~' | '!' | '#' | '$' | '@' | ':' | '.' => {
                shown.extend(['\\', character])
            }
            _ => shown.push(character),
        }
    }
    shown
}
