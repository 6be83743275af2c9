//! Markdown for a CI summary: what did not pass, short enough for GitHub's limit of 1 MiB.

use super::matrix;
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::Status;
use sdk_parity_core::report::listing::{Case, Listing};
use sdk_parity_core::text::{count, printable, shorten};
use std::fmt::Write;

const TABLE_ROWS: usize = 200;
const MOST_BYTES: usize = 900_000;

pub fn render(listing: &Listing) -> String {
    let mut page = format!(
        "## {} sdk-parity: {}\n",
        if listing.ok { "✅" } else { "❌" },
        escaped(&listing.summary_line())
    );
    for (label, text) in listing.notes.iter().take(TABLE_ROWS) {
        _ = writeln!(page, "\n{label}: {}", escaped(text));
    }
    table(&mut page, listing);
    let (blocking, tolerated): (Vec<&Case>, Vec<&Case>) =
        listing.cases.iter().filter(|case| case.status != Status::Pass).partition(|case| case.blocks);
    let details = blocking.iter().map(|case| fenced(&explain::case(case, &listing.file, Paint(false))));
    let reasons = tolerated.iter().enumerate().map(|(index, case)| {
        let gap = if index == 0 { "\n" } else { "" };
        format!(
            "{gap}- **{}** ({}), {}\n",
            escaped(&case.operation),
            escaped(&case.column),
            escaped(&matrix::headline(case))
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

fn table(page: &mut String, listing: &Listing) {
    let (passing, mut others): (Vec<_>, Vec<_>) = matrix::lines(listing)
        .into_iter()
        .partition(|cases| cases.iter().all(|case| case.status == Status::Pass));
    others.sort_by_key(|cases| !cases.iter().any(|case| case.blocks));
    let halves = matrix::columns(listing);
    if !others.is_empty() {
        let heads: String = halves.iter().map(|half| format!(" {} |", escaped(half))).collect();
        _ = writeln!(page, "\n| operation |{heads}\n|---|{}", "---|".repeat(halves.len()));
    }
    for cases in others.iter().take(TABLE_ROWS) {
        let word = |half: &&str| match matrix::cell(cases, half) {
            Some(case) if case.blocks => format!(" **{}** |", case.word()),
            Some(case) => format!(" {} |", case.word()),
            None => " |".to_owned(),
        };
        _ = writeln!(
            page,
            "| {} |{}",
            escaped(&cases[0].operation),
            halves.iter().map(word).collect::<String>()
        );
    }
    if let Some(more @ 1..) = others.len().checked_sub(TABLE_ROWS) {
        _ = writeln!(page, "\n… and {}.", count(more, "more operation"));
    }
    if listing.is_matrix {
        _ = writeln!(page, "\nPassing in every half: {}.", count(passing.len(), "operation"));
    }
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
