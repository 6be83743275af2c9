//! For a terminal: the table of operations by half.

use super::matrix;
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::Status;
use sdk_parity_core::report::listing::{Case, Listing};
use sdk_parity_core::text::{printable, shorten};
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// A longer table leaves out the operations that pass in every half.
const TABLE_ROWS: usize = 200;
const NAME_WIDTH: usize = 60;

pub fn render(listing: &Listing, paint: Paint, verbose: bool) -> String {
    let mut lines = matrix::lines(listing);
    let all = lines.len();
    if all > TABLE_ROWS && !verbose {
        lines.retain(|cases| cases.iter().any(|case| case.status != Status::Pass));
        lines.truncate(TABLE_ROWS);
    }
    let name = |cases: &Vec<&Case>| shorten(&printable(&cases[0].operation), NAME_WIDTH).into_owned();
    let name_width = lines.iter().map(|cases| name(cases).width()).max().unwrap_or(0).max("operation".len());
    let pad = |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let column = |half: &str| printable(half).width().max("unsupported".len());
    let halves = matrix::columns(listing);
    let heads: Vec<String> = halves.iter().map(|half| pad(&printable(half), column(half))).collect();
    let mut text =
        paint.bold(format!("  {}  {}", pad("operation", name_width), heads.join("  ")).trim_end()) + "\n";
    for cases in &lines {
        let blocked = cases.iter().any(|case| case.blocks);
        let mark =
            if blocked { paint.status(Status::Fail, "✗") } else { paint.status(Status::Pass, "✓") };
        let mut line = format!("{mark} {}", pad(&name(cases), name_width));
        for half in &halves {
            let status = matrix::cell(cases, half).map(|case| case.status);
            let word = status.map_or("-".to_owned(), |status| {
                if status == Status::Fail { "FAIL".to_owned() } else { status.to_string() }
            });
            let padding = " ".repeat(column(half) - word.len());
            _ = write!(
                line,
                "  {}{padding}",
                status.map_or(word.clone(), |status| paint.status(status, &word))
            );
        }
        _ = writeln!(text, "{}", line.trim_end());
    }
    if lines.len() < all {
        _ = writeln!(text, "  … and {} more; `--verbose` lists all", all - lines.len());
    }
    text
}
