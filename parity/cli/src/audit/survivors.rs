//! The report of `mutate`, as text.

use indexmap::{IndexMap, IndexSet};
use sdk_parity_audit::mutate::{Kind, Report, Summary, Survivor};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::Status;
use sdk_parity_core::text::{count, printable, shorten};
use std::fmt::Write;

/// Without `--verbose`: operations, and paths with one remedy in each.
const OPERATIONS_SHOWN: usize = 50;
const PATHS_SHOWN: usize = 12;
/// What survives in this many operations has one cause, such as an ignored header, and is said once.
const WIDESPREAD: usize = 6;

pub fn render(report: &Report, paint: Paint, verbose: bool) -> String {
    let file = printable(&report.fixtures);
    let mut text = String::new();
    if !report.baseline_failures.is_empty() {
        let shown = report.baseline_failures.iter().take(if verbose { usize::MAX } else { OPERATIONS_SHOWN });
        shown.for_each(|row| _ = writeln!(text, "{}\n", explain::row(row, &report.fixtures, paint)));
        return format!(
            "{text}{} in the baseline, so nothing was mutated\n",
            count(report.baseline_failures.len(), "failure")
        );
    }
    let accepted = if verbose { &report.accepted[..] } else { &[] };
    for (word, status, all) in [
        ("ACCEPTED", Status::Pass, accepted),
        ("TIMED OUT", Status::Known, &report.timed_out[..]),
        ("SURVIVED", Status::Fail, &report.survivors[..]),
    ] {
        let mut spread: IndexMap<(&String, &String), IndexSet<&String>> = IndexMap::new();
        for each in all.iter().filter(|each| !verbose && each.kind == Kind::Observation) {
            spread.entry((&each.path, &each.remedy)).or_default().insert(&each.operation);
        }
        spread.retain(|_, operations| operations.len() >= WIDESPREAD);
        for ((path, remedy), operations) in &spread {
            let what = format!("{path} in {} operations, from {} on", operations.len(), operations[0]);
            let remedy = format!("{} {}", paint.dim("remedy:"), printable(remedy));
            _ = writeln!(text, "{} {}\n    {remedy}\n", paint.status(status, word), printable(&what));
        }
        let all: Vec<&Survivor> =
            all.iter().filter(|each| !spread.contains_key(&(&each.path, &each.remedy))).collect();
        let operations: Vec<_> = all.chunk_by(|one, other| one.operation == other.operation).collect();
        let shown = if verbose { operations.len() } else { operations.len().min(OPERATIONS_SHOWN) };
        for own in &operations[..shown] {
            _ = writeln!(
                text,
                "{} {}",
                paint.status(status, word),
                paint.bold(&printable(&own[0].operation))
            );
            _ = writeln!(text, "{}", operation(own, &file, paint, verbose));
        }
        if shown < operations.len() {
            _ = writeln!(
                text,
                "… and {}; `--verbose` lists all\n",
                count(operations.len() - shown, "more operation")
            );
        }
    }
    for stale in &report.stale {
        let what = format!(
            "{}: nothing survives at {} now; remove it from `accept_survivors`",
            stale.operation, stale.path
        );
        _ = writeln!(
            text,
            "{} {file}:{} {}\n",
            paint.status(Status::Fail, "STALE"),
            stale.line,
            printable(&what)
        );
    }
    for each in &report.unrepeatable {
        let what = format!(
            "{} [{}]: it passed once, and fails when it runs again by itself",
            each.operation, each.half
        );
        _ = writeln!(text, "{} {}\n", paint.status(Status::Fail, "UNREPEATABLE"), printable(&what));
    }
    text + &summary(&report.summary)
}

fn operation(all: &[&Survivor], file: &str, paint: Paint, verbose: bool) -> String {
    let mut by_remedy: IndexMap<&String, IndexMap<&String, Vec<&Survivor>>> = IndexMap::new();
    for survivor in all {
        let remedy = survivor.reason.as_ref().unwrap_or(&survivor.remedy);
        by_remedy.entry(remedy).or_default().entry(&survivor.path).or_default().push(survivor);
    }
    let mut text = String::new();
    for (remedy, paths) in by_remedy {
        let shown = if verbose { paths.len() } else { paths.len().min(PATHS_SHOWN) };
        for (path, own) in paths.iter().take(shown) {
            let listed = |words: IndexSet<&str>| Vec::from_iter(words).join(", ");
            let changes = listed(own.iter().map(|each| each.change.past_tense()).collect());
            let halves = listed(own.iter().map(|each| each.half.as_str()).collect());
            let place = paint.dim(&format!("{file}:{}", own[0].line));
            _ = writeln!(
                text,
                "  - {place} {} {changes} [{}]",
                printable(&shorten(path, 200)),
                printable(&halves)
            );
        }
        if shown < paths.len() {
            _ = writeln!(text, "  … and {} more", paths.len() - shown);
        }
        let label = if paths[0][0].reason.is_some() { "reason:" } else { "remedy:" };
        _ = writeln!(text, "    {} {}", paint.dim(label), printable(remedy));
    }
    text
}

fn summary(summary: &Summary) -> String {
    if summary.total == 0 {
        return "there was nothing to mutate, so nothing was shown to be pinned\n".to_owned();
    }
    let mut text = format!(
        "{}: {} killed, {} survived",
        count(summary.total, "mutant"),
        summary.killed,
        summary.survived
    );
    for (number, word) in [(summary.timed_out, "timed out"), (summary.accepted, "accepted")] {
        text.extend((number > 0).then(|| format!(", {number} {word}")));
    }
    _ = write!(text, "; score {}%", summary.score);
    text.extend(summary.min_score.map(|min| format!(" (`--min-score` is {min}%)")));
    if summary.skipped > 0 {
        _ = write!(text, "\nnot tried: {} beyond `--max-mutants`", count(summary.skipped, "mutant"));
    }
    if summary.excused > 0 {
        _ = write!(
            text,
            "\nnot mutated, as unsupported, wholly known or made by a contract: {}",
            count(summary.excused, "run")
        );
    }
    text + "\n"
}
