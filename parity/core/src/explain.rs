//! A verdict in words: the same text in a test runner's failure and under the command.

use crate::json::Json;
use crate::report::finding::{Finding, Kind, Severity, Value};
use crate::report::listing::Case;
use crate::report::{Row, Status};
use crate::text::{printable, shell_word, shorten};
use std::fmt::Write;

const FINDINGS_SHOWN: usize = 12;
const DETAIL_LINES: usize = 30;
pub const VALUE_WIDTH: usize = 160;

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

pub fn row(row: &Row, file: &str, paint: Paint) -> String {
    case(&Case::of(row), file, paint)
}

/// No line starts with users' text, so a CI runner never takes one for a command.
pub fn case(case: &Case, file: &str, paint: Paint) -> String {
    let word = paint.status(case.status, &case.word().to_uppercase());
    let mut text =
        format!("{word} {} [{}]", paint.bold(&printable(&case.operation)), printable(&case.column));
    if let Some(reason) = &case.reason {
        let is_known = case.status == Status::Fail && !case.findings.is_empty();
        _ = write!(text, "\n  {} {}", if is_known { "known:" } else { "reason:" }, printable(reason));
    }
    text.extend(case.findings.iter().take(FINDINGS_SHOWN).map(|each| finding(each, file, paint)));
    if let Some(more @ 1..) = case.findings.len().checked_sub(FINDINGS_SHOWN) {
        _ = write!(text, "\n  … and {more} more; `--format json` lists all");
    }
    if let Some(rerun) = &case.rerun {
        _ = write!(text, "\n  {} {}", paint.dim("rerun:"), printable(rerun));
    }
    text
}

fn finding(finding: &Finding, file: &str, paint: Paint) -> String {
    let status = if finding.severity == Severity::Note { Status::Known } else { Status::Fail };
    let mut text = format!("\n  {}", paint.status(status, &finding.kind.to_string()));
    if !finding.path.is_empty() {
        _ = write!(text, " {}", excerpt(&finding.path, &[""], 200));
    }
    _ = write!(text, ": {}", printable(&shorten(&finding.message, 600)));
    if status == Status::Known && matches!(finding.kind, Kind::Mismatch(_)) {
        text.push_str(" (known)");
    }
    let facts = facts(finding, file).into_iter().map(|(label, text)| (label.to_owned(), text));
    let lines: Vec<_> = facts.chain(values(finding, VALUE_WIDTH)).collect();
    text + &labelled(&lines, "expected".len(), paint) + &detail(finding, DETAIL_LINES, paint)
}

/// What a finding says beside its message and its values, each with a label.
pub fn facts(finding: &Finding, file: &str) -> Vec<(&'static str, String)> {
    let all = [
        ("at", finding.line.map(|line| format!("{}:{line}", finding.file.as_deref().unwrap_or(file)))),
        ("in", (!finding.halves.is_empty()).then(|| finding.halves.join(", "))),
        ("change", finding.change.clone()),
        ("accepted", finding.reason.clone()),
        ("remedy", finding.remedy.clone()),
    ];
    all.into_iter().filter_map(|(label, text)| Some((label, printable(&text?).into_owned()))).collect()
}

/// Indented lines, whose texts stand in one column.
pub fn labelled(lines: &[(String, String)], least_width: usize, paint: Paint) -> String {
    let width = lines.iter().map(|(label, _)| label.chars().count()).fold(least_width, usize::max);
    let line = |(label, text): &(String, String)| {
        let text = match label.as_str() {
            "expected" => paint.status(Status::Pass, text),
            "actual" => paint.status(Status::Fail, text),
            _ => text.clone(),
        };
        format!("\n    {} {text}", paint.dim(&format!("{label:width$}")))
    };
    lines.iter().map(line).collect()
}

/// Each label and value, on one line and cut to `width` so that the differences show.
pub fn values(finding: &Finding, width: usize) -> Vec<(String, String)> {
    let text = |(_, value): &(String, Value)| match (&finding.values[0].1, value) {
        (Value::Json(first), Value::Json(own)) => Value::Json(spelt_like(Some(first), own)).to_string(),
        _ => value.to_string(),
    };
    let texts: Vec<String> = finding.values.iter().map(text).collect();
    let all: Vec<&str> = texts.iter().map(String::as_str).collect();
    let labels = finding.values.iter().map(|(label, _)| printable(label).into_owned());
    labels.zip(all.iter().map(|text| excerpt(text, &all, width))).collect()
}

/// The value with its keys in the order of `model`, so that the texts differ only where the values do.
fn spelt_like(model: Option<&Json>, value: &Json) -> Json {
    match (model, value) {
        (Some(model), _) if model == value => model.clone(),
        (Some(Json::Object(model)), Json::Object(entries)) => {
            let keys = model.keys().chain(entries.keys().filter(|key| !model.contains_key(*key)));
            Json::object(keys.filter_map(|key| Some((key, spelt_like(model.get(key), entries.get(key)?)))))
        }
        (Some(Json::Array(model)), Json::Array(items)) => {
            items.iter().enumerate().map(|(index, item)| spelt_like(model.get(index), item)).collect()
        }
        _ => value.clone(),
    }
}

/// About `width` printable characters of `text`: those around its first and its last difference from
/// each of the others.
fn excerpt(text: &str, others: &[&str], width: usize) -> String {
    let own: Vec<char> = text.chars().collect();
    let mut places = Vec::new();
    for other in others.iter().filter(|other| **other != text) {
        let same = |(one, other): &(char, char)| one == other;
        let first = text.chars().zip(other.chars()).take_while(same).count();
        let shared_end = text.chars().rev().zip(other.chars().rev()).take_while(same).count();
        places.extend([first, first.max(own.len() - shared_end)]);
    }
    places.sort_unstable();
    places.dedup_by(|next, kept| *next - *kept < width / 4);
    if own.len() <= width || places.is_empty() {
        return printable(&shorten(text, width)).into_owned();
    }
    let (room, mut shown, mut end) = ((width / places.len()).max(8), String::new(), 0);
    for place in places {
        let start = place.saturating_sub(room / 3).min(own.len().saturating_sub(room));
        shown.extend((start > end).then_some('…'));
        let next = (start + room).min(own.len());
        shown.extend(&own[start.max(end)..next]);
        end = next;
    }
    shown.extend((end < own.len()).then_some('…'));
    printable(&shown).into_owned()
}

/// Both ends of it, since a JavaScript stack has its cause at the top, and a Python one at the bottom.
pub fn detail(finding: &Finding, most_lines: usize, paint: Paint) -> String {
    let mut lines: Vec<&str> = finding.detail.iter().flat_map(|detail| detail.lines()).collect();
    if lines.len() > most_lines {
        lines.splice(most_lines / 2..lines.len() - most_lines / 2, ["…"]);
    }
    lines.iter().map(|line| format!("\n    {} {}", paint.dim("|"), printable(&shorten(line, 400)))).collect()
}

/// The command line that works on one operation again. A name that cannot be shown as it is becomes
/// a JSON string, which `--only` reads and every shell passes on.
pub fn rerun<'a>(command: &str, arguments: impl IntoIterator<Item = &'a str>, name: &str) -> String {
    let quoted = Json::from(name).to_string();
    let only = printable(if printable(name) == name && !name.starts_with('"') { name } else { &quoted });
    let arguments: String = arguments.into_iter().map(|word| format!(" {}", shell_word(word))).collect();
    let gap = if only.starts_with('-') { '=' } else { ' ' };
    format!("parity {command}{arguments} --only{gap}{}", shell_word(&only))
}
