//! A verdict in words: the same text in a test runner's failure and under the command.

use crate::json::Json;
use crate::report::{Mismatch, Row, Status};
use crate::text::{printable, shorten};
use std::fmt::Write;

const MISMATCHES_SHOWN: usize = 12;
const DETAIL_LINES: usize = 30;
const VALUE_WIDTH: usize = 160;

/// Terminal escapes, or nothing.
#[derive(Clone, Copy)]
pub struct Paint(pub bool);

impl Paint {
    fn wrap(self, code: &str, text: &str) -> String {
        if self.0 { format!("\x1b[{code}m{text}\x1b[0m") } else { text.to_owned() }
    }

    pub fn bold(self, text: &str) -> String {
        self.wrap("1", text)
    }

    pub fn dim(self, text: &str) -> String {
        self.wrap("2", text)
    }

    pub fn status(self, status: Status, text: &str) -> String {
        let code = match status {
            Status::Pass => "32",
            Status::Known => "33",
            Status::Unsupported => "36",
            Status::Fail => "31",
        };
        self.wrap(code, text)
    }
}

/// No line starts with users' text, so a CI runner never takes one for a command.
pub fn row(row: &Row, file: &str, paint: Paint) -> String {
    let word = paint.status(row.status, &row.status.to_string().to_uppercase());
    let mut text = format!("{word} {} [{}]", paint.bold(&printable(&row.operation)), printable(&row.half));
    if let Some(reason) = &row.reason {
        _ = write!(
            text,
            "\n  {} {}",
            if row.status == Status::Fail { "known:" } else { "reason:" },
            printable(reason)
        );
    }
    let mut mismatches: Vec<&Mismatch> = row.mismatches.iter().collect();
    mismatches.sort_by_key(|mismatch| mismatch.known);
    for each in mismatches.iter().take(MISMATCHES_SHOWN) {
        let place = each.line.or(row.line).map(|line| format!("{}:{line}", printable(file)));
        text.push_str(&mismatch(each, place.as_deref(), paint));
    }
    if let Some(more @ 1..) = mismatches.len().checked_sub(MISMATCHES_SHOWN) {
        _ = write!(text, "\n  … and {more} more; `--format json` lists all");
    }
    if let Some(rerun) = &row.rerun {
        _ = write!(text, "\n  {} {}", paint.dim("rerun:"), printable(rerun));
    }
    text
}

fn mismatch(mismatch: &Mismatch, place: Option<&str>, paint: Paint) -> String {
    let status = if mismatch.known { Status::Known } else { Status::Fail };
    let mut text = format!("\n  {}", paint.status(status, &mismatch.code.to_string()));
    if !mismatch.path.is_empty() {
        _ = write!(text, " {}", printable(&shorten(&mismatch.path, 200)));
    }
    _ = write!(text, ": {}", printable(&shorten(&mismatch.message, 600)));
    if mismatch.known {
        text.push_str(" (known)");
    }
    if let Some(place) = place {
        _ = write!(text, "\n    {}       {place}", paint.dim("at"));
    }
    if mismatch.expected().or(mismatch.actual()).is_some() {
        let (expected, actual) = side_by_side(mismatch.expected(), mismatch.actual());
        _ = write!(text, "\n    {} {}", paint.dim("expected"), paint.status(Status::Pass, &expected));
        _ = write!(text, "\n    {}   {}", paint.dim("actual"), paint.status(Status::Fail, &actual));
    }
    let detail: Vec<&str> = mismatch.detail.iter().flat_map(|detail| detail.lines()).collect();
    for (index, line) in detail.iter().enumerate() {
        // A JavaScript stack has its cause at the top, and a Python one at the bottom.
        if index < DETAIL_LINES / 2 || index + DETAIL_LINES / 2 >= detail.len() {
            _ = write!(text, "\n    {} {}", paint.dim("|"), printable(&shorten(line, 400)));
        } else if index == DETAIL_LINES / 2 {
            _ = write!(text, "\n    {} …", paint.dim("|"));
        }
    }
    text
}

/// Two values on a line each, cut so that their first difference shows.
pub fn side_by_side(left: Option<&Json>, right: Option<&Json>) -> (String, String) {
    let [left, right] =
        [left, right].map(|value| value.map_or_else(|| "(absent)".to_owned(), Json::to_string));
    let shared = left.chars().zip(right.chars()).take_while(|(one, other)| one == other).count();
    let skipped = if shared > VALUE_WIDTH * 3 / 4 { shared - VALUE_WIDTH / 4 } else { 0 };
    let window = |text: &str| {
        let from = text.char_indices().nth(skipped).map_or(text.len(), |(at, _)| at);
        format!("{}{}", if skipped > 0 { "…" } else { "" }, printable(&shorten(&text[from..], VALUE_WIDTH)))
    };
    (window(&left), window(&right))
}
