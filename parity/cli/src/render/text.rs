//! The report for a terminal: an operation-by-half table, then each failure in full.

use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::{Code, Report, Row, Status};
use sdk_parity_core::text::{count, printable, shorten};
use std::collections::HashMap;
use std::fmt::Write;
use unicode_width::UnicodeWidthStr;

/// A longer table leaves out the operations that pass in every half.
const TABLE_ROWS: usize = 200;
const FAILURES_SHOWN: usize = 50;
const NAME_WIDTH: usize = 60;

pub fn render(report: &Report, paint: Paint, verbose: bool) -> String {
    let mut text = table(report, paint, verbose);
    let (blocking, tolerated): (Vec<&Row>, Vec<&Row>) =
        report.results.iter().filter(|row| row.status != Status::Pass).partition(|row| report.blocks(row));
    if verbose {
        tolerated
            .iter()
            .for_each(|row| _ = writeln!(text, "\n{}", explain::row(row, &report.fixtures.path, paint)));
    } else if !tolerated.is_empty() {
        text.push('\n');
        tolerated.iter().take(TABLE_ROWS).for_each(|row| _ = writeln!(text, "{}", one_line(row, paint)));
    }
    failures(&mut text, report, &blocking, paint, verbose);
    let unguarded: Vec<_> =
        report.halves.iter().filter(|half| !half.guarded).map(|half| printable(&half.name)).collect();
    if !unguarded.is_empty() {
        _ = write!(
            text,
            "\n{}",
            paint.dim(&format!("not guarded against requests to other hosts: {}", unguarded.join(", ")))
        );
    }
    let summary = super::summary(report);
    _ = writeln!(text, "\n{}", paint.status(if report.ok { Status::Pass } else { Status::Fail }, &summary));
    text
}

fn table(report: &Report, paint: Paint, verbose: bool) -> String {
    let mut lines: Vec<&[Row]> = super::by_operation(report).collect();
    let all = lines.len();
    if all > TABLE_ROWS && !verbose {
        lines.retain(|rows| rows.iter().any(|row| row.status != Status::Pass));
        lines.truncate(TABLE_ROWS);
    }
    let name = |rows: &[Row]| shorten(&printable(&rows[0].operation), NAME_WIDTH).into_owned();
    let name_width = lines.iter().map(|rows| name(rows).width()).max().unwrap_or(0).max("operation".len());
    let pad = |text: &str, width: usize| format!("{text}{}", " ".repeat(width.saturating_sub(text.width())));
    let column = |half: &str| printable(half).width().max("unsupported".len());
    let halves = super::columns(report);
    let heads: Vec<String> = halves.iter().map(|half| pad(&printable(half), column(half))).collect();
    let mut text =
        paint.bold(format!("  {}  {}", pad("operation", name_width), heads.join("  ")).trim_end()) + "\n";
    for rows in &lines {
        let blocked = rows.iter().any(|row| report.blocks(row));
        let mark =
            if blocked { paint.status(Status::Fail, "✗") } else { paint.status(Status::Pass, "✓") };
        let mut line = format!("{mark} {}", pad(&name(rows), name_width));
        for half in &halves {
            let status = super::cell(rows, half).map(|row| row.status);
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

fn one_line(row: &Row, paint: Paint) -> String {
    let reason = printable(row.reason.as_deref().unwrap_or_default());
    format!(
        "{} {} [{}]: {reason}",
        paint.status(row.status, &row.status.to_string()),
        printable(&row.operation),
        printable(&row.half)
    )
}

/// A half that cannot start crashes in the same way on every operation; that is said once.
fn failures(text: &mut String, report: &Report, rows: &[&Row], paint: Paint, verbose: bool) {
    let mut distinct: Vec<(&Row, usize)> = Vec::new();
    let mut crashes = HashMap::new();
    for row in rows {
        let place = match &row.mismatches[..] {
            [only] if only.code == Code::Crash => {
                *crashes.entry((&row.half, &only.message, &only.detail)).or_insert(distinct.len())
            }
            _ => distinct.len(),
        };
        match distinct.get_mut(place) {
            Some((_, repeats)) => *repeats += 1,
            None => distinct.push((row, 0)),
        }
    }
    let shown = if verbose { distinct.len() } else { distinct.len().min(FAILURES_SHOWN) };
    for (row, repeats) in &distinct[..shown] {
        _ = writeln!(text, "\n{}", explain::row(row, &report.fixtures.path, paint));
        if *repeats > 0 {
            _ = writeln!(text, "  and the same in {}", count(*repeats, "more operation"));
        }
    }
    if shown < distinct.len() {
        _ = writeln!(
            text,
            "\n… and {}; `--verbose` shows all",
            count(distinct.len() - shown, "more failure")
        );
    }
}
