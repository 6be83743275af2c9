//! What a command's result comes to, in any format but its own JSON.

use super::finding::{Finding, Kind, Severity, Value};
use super::transcript::Transcripts;
use super::{HalfSummary, Mismatch, Report, Row, Status};
use indexmap::IndexMap;
use serde::Serialize;
use std::collections::HashSet;

/// The result of a command. It is its own JSON report, and gives every other format a listing.
pub trait Listed: Serialize {
    fn listing(&self) -> Listing;
}

#[derive(Default)]
pub struct Listing {
    pub ok: bool,
    /// The suite, for what names no file of its own.
    pub file: String,
    pub halves: Vec<HalfSummary>,
    /// Whether `cases` has every operation in every half, and not only some that failed.
    pub is_matrix: bool,
    pub cases: Vec<Case>,
    /// Those that belong to no case, in the order in which they are shown.
    pub findings: Vec<Finding>,
    /// For a page, where the findings are not grouped as its table is: every row in every half.
    pub table: Vec<Case>,
    pub transcripts: Transcripts,
    /// What else a reader should know, each with its label.
    pub notes: Vec<(&'static str, String)>,
    /// One line or a few, none of which starts with users' text.
    pub summary: String,
}

/// One test, as a CI server sees it: a cell in a table of operations.
pub struct Case {
    pub operation: String,
    /// A half, or else a kind of finding.
    pub column: String,
    pub status: Status,
    /// Shown in place of the status.
    pub label: Option<&'static str>,
    /// Whether it makes the command fail.
    pub blocks: bool,
    pub index: Option<usize>,
    pub file: Option<String>,
    pub line: Option<usize>,
    /// Why it is known or unsupported.
    pub reason: Option<String>,
    pub requests: Vec<String>,
    pub findings: Vec<Finding>,
    pub rerun: Option<String>,
}

impl Listing {
    /// Names what each half loaded, and says in the summary if two loaded the same.
    pub fn with_packages(mut self) -> Listing {
        self.notes.splice(0..0, self.halves.iter().filter_map(|half| Some(("half", half.loaded()?))));
        if let Some(same) = super::same_install(&self.halves) {
            self.summary.push_str(&format!(" ({})", crate::text::printable(&same)));
        }
        self
    }

    /// For a format that shows cases alone: gives a case to the findings of each operation and kind, and
    /// one to the summary, so that a command that fails always has a case that does.
    pub fn into_cases(mut self) -> Listing {
        let mut groups = IndexMap::<(String, String, Option<String>), Vec<Finding>>::new();
        for finding in std::mem::take(&mut self.findings) {
            groups
                .entry((finding.operation.clone(), finding.kind.to_string(), finding.file.clone()))
                .or_default()
                .push(finding);
        }
        for ((operation, column, file), findings) in groups {
            let blocks = findings.iter().any(|finding| finding.severity != Severity::Note);
            let case = Case::new(operation, column, if blocks { Status::Fail } else { Status::Known });
            self.cases.push(Case { file, line: findings[0].line, findings, ..case });
        }
        if !self.is_matrix && !self.cases.iter().any(|case| case.blocks) {
            let status = if self.ok { Status::Pass } else { Status::Fail };
            let case = Case::new("(the file)".to_owned(), "summary".to_owned(), status);
            self.cases.push(Case { reason: Some(self.summary_line()), ..case });
        }
        self
    }

    /// For a page, which also has a row for each operation with a transcript and no finding.
    pub fn into_table(mut self) -> Listing {
        if !self.table.is_empty() {
            return Listing { cases: std::mem::take(&mut self.table), is_matrix: true, ..self };
        }
        let titles: HashSet<String> =
            self.findings.iter().flat_map(|own| [own.title(), own.operation.clone()]).collect();
        let passing = self.transcripts.keys().filter(|own| !self.is_matrix && !titles.contains(*own));
        let passing =
            passing.map(|own| Case::new(own.clone(), Kind::Divergence(None).to_string(), Status::Pass));
        let passing = Vec::from_iter(passing);
        self = self.into_cases();
        self.cases.extend(passing);
        self
    }

    pub fn summary_line(&self) -> String {
        self.summary.replace('\n', "; ")
    }
}

impl Case {
    pub fn new(operation: String, column: String, status: Status) -> Case {
        let (blocks, requests, findings) = (status == Status::Fail, Vec::new(), Vec::new());
        let (index, file, line, reason, rerun) = (None, None, None, None, None);
        Case {
            operation,
            column,
            status,
            label: None,
            blocks,
            index,
            file,
            line,
            reason,
            requests,
            findings,
            rerun,
        }
    }

    pub fn of(row: &Row) -> Case {
        let finding = |mismatch: &Mismatch| {
            let sides = [("expected", mismatch.expected()), ("actual", mismatch.actual())];
            let values = sides.iter().filter(|_| sides.iter().any(|(_, value)| value.is_some()));
            let severity = Severity::error_if(!mismatch.known);
            Finding {
                path: mismatch.path.clone(),
                file: row.file.clone(),
                line: mismatch.line.or(row.line),
                values: values.map(|(label, value)| ((*label).to_owned(), Value::of(*value))).collect(),
                detail: mismatch.detail.clone(),
                ..Finding::new(Kind::Mismatch(mismatch.code), severity, &row.operation, &mismatch.message)
            }
        };
        let mut findings: Vec<Finding> = row.mismatches.iter().map(finding).collect();
        findings.sort_by_key(|finding| finding.severity);
        Case {
            index: row.index,
            file: row.file.clone(),
            line: row.line,
            reason: row.reason.clone(),
            requests: row.requests.clone(),
            rerun: row.rerun.clone(),
            findings,
            ..Case::new(row.operation.clone(), row.half.clone(), row.status)
        }
    }

    /// Its status, in a word. What is tolerated is `known` only in a half.
    pub fn word(&self) -> String {
        match self.findings.first().map(|finding| finding.kind) {
            _ if let Some(label) = self.label => label.to_owned(),
            Some(Kind::Mismatch(_)) | None => self.status.to_string(),
            Some(_) => if self.blocks { "fail" } else { "note" }.to_owned(),
        }
    }
}

impl Listed for Report {
    fn listing(&self) -> Listing {
        let strict = (self.strict && self.summary.known + self.summary.unsupported > 0)
            .then(|| " (strict: only passes count)".to_owned());
        let shard = self.shard.map(|shard| format!(" (shard {}/{})", shard.index, shard.count));
        let unguarded: Vec<&str> =
            self.halves.iter().filter(|half| !half.guarded).map(|half| half.name.as_str()).collect();
        let unguarded = (!unguarded.is_empty())
            .then(|| ("not guarded against requests to other hosts", unguarded.join(", ")));
        let mut transcripts = Transcripts::default();
        for (row, own) in self.results.iter().filter_map(|row| Some((row, row.transcript.clone()?))) {
            transcripts.entry(row.operation.clone()).or_default().push((row.half.clone(), own));
        }
        Listing {
            table: Vec::new(),
            transcripts,
            ok: self.ok,
            file: self.fixtures.path.clone(),
            halves: self.halves.clone(),
            is_matrix: true,
            cases: self
                .results
                .iter()
                .map(|row| Case { blocks: self.blocks(row), ..Case::of(row) })
                .collect(),
            findings: Vec::new(),
            notes: Vec::from_iter(unguarded),
            summary: strict
                .into_iter()
                .chain(shard)
                .fold(self.summary.to_string(), |text, note| text + &note),
        }
    }
}
