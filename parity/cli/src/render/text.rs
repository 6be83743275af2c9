//! For a terminal: the table, each case that did not pass, the other findings, and the summary.

use super::{sections, table, transcripts};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::finding::Kind;
use sdk_parity_core::report::listing::{Case, Listing};
use sdk_parity_core::report::{Code, Status};
use sdk_parity_core::text::{count, printable, shorten};
use std::collections::HashMap;
use std::fmt::Write;

/// Without `--verbose`.
const TOLERATED_SHOWN: usize = 200;
const FAILURES_SHOWN: usize = 50;
const NOTES_OF_A_LABEL: usize = 5;
const NOTE_WIDTH: usize = 400;

pub fn render(listing: &Listing, paint: Paint, verbose: bool) -> String {
    let summary = paint.status(if listing.ok { Status::Pass } else { Status::Fail }, &listing.summary) + "\n";
    // A survey has no table to start with, so its counts stand first.
    let (mut text, end) = match listing.table.is_empty() {
        _ if listing.is_matrix => (table::render(listing, paint, verbose) + "\n", summary),
        true => (String::new(), summary),
        false => (summary + "\n", String::new()),
    };
    text.extend(verbose.then(|| transcripts::render(&listing.transcripts, paint)));
    let (blocking, tolerated): (Vec<&Case>, Vec<&Case>) =
        listing.cases.iter().filter(|case| case.status != Status::Pass).partition(|case| case.blocks);
    if verbose {
        text.extend(tolerated.iter().map(|case| explain::case(case, &listing.file, paint) + "\n\n"));
    } else if !tolerated.is_empty() {
        text.extend(tolerated.iter().take(TOLERATED_SHOWN).map(|case| one_line(case, paint) + "\n"));
        text.push('\n');
    }
    failures(&mut text, listing, &blocking, paint, verbose);
    text.push_str(&sections::render(listing, paint, verbose));
    for notes in listing.notes.chunk_by(|one, other| one.0 == other.0) {
        let (most, width) = if verbose { (usize::MAX, usize::MAX) } else { (NOTES_OF_A_LABEL, NOTE_WIDTH) };
        let label = paint.dim(&format!("{}:", notes[0].0));
        let more = (notes.len() > most).then(|| format!("{} more", notes.len() - most));
        for note in notes.iter().take(most).map(|(_, note)| note).chain(&more) {
            _ = writeln!(text, "  {label} {}", printable(&shorten(note, width)));
        }
    }
    text + &end
}

fn one_line(case: &Case, paint: Paint) -> String {
    let reason = printable(case.reason.as_deref().unwrap_or_default());
    format!(
        "{} {} [{}]: {reason}",
        paint.status(case.status, &case.status.to_string()),
        printable(&case.operation),
        printable(&case.column)
    )
}

/// A half that cannot start crashes in the same way on every operation; that is said once.
fn failures(text: &mut String, listing: &Listing, cases: &[&Case], paint: Paint, verbose: bool) {
    let mut distinct: Vec<(&Case, usize)> = Vec::new();
    let mut crashes = HashMap::new();
    for case in cases {
        let place = match &case.findings[..] {
            [only] if only.kind == Kind::Mismatch(Code::Crash) => {
                *crashes.entry((&case.column, &only.message, &only.detail)).or_insert(distinct.len())
            }
            _ => distinct.len(),
        };
        match distinct.get_mut(place) {
            Some((_, repeats)) => *repeats += 1,
            None => distinct.push((case, 0)),
        }
    }
    let shown = if verbose { distinct.len() } else { distinct.len().min(FAILURES_SHOWN) };
    for (case, repeats) in &distinct[..shown] {
        _ = writeln!(text, "{}", explain::case(case, &listing.file, paint));
        if *repeats > 0 {
            _ = writeln!(text, "  and the same in {}", count(*repeats, "more operation"));
        }
        text.push('\n');
    }
    if shown < distinct.len() {
        _ = writeln!(
            text,
            "… and {}; `--verbose` shows all\n",
            count(distinct.len() - shown, "more failure")
        );
    }
}
