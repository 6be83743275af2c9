//! The report: one row for each operation and half, with every mismatch as data.

mod baseline;
pub mod saved;

use crate::fixture::Fixtures;
use crate::json::Json;
use crate::mask::Mask;
use crate::observation::Late;
use serde::{Deserialize, Serialize};
use std::fmt;

pub const FORMAT_VERSION: u32 = 1;

/// Mismatches of one row that get a line of their own; finding a line means reading the operation again.
const LOCATED: usize = 25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub version: u32,
    pub ok: bool,
    /// Whether `known` and `unsupported` count against `ok`.
    pub strict: bool,
    pub fixtures: FixturesFile,
    /// The `--only` patterns.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub only: Vec<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    pub halves: Vec<HalfSummary>,
    pub results: Vec<Row>,
    pub summary: Summary,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct FixturesFile {
    pub path: String,
    pub digest: String,
}

/// Part `index` of `count`, from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    pub index: usize,
    pub count: usize,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HalfSummary {
    pub name: String,
    pub guarded: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub pass: usize,
    pub fail: usize,
    pub known: usize,
    pub unsupported: usize,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Row {
    pub operation: String,
    pub half: String,
    pub status: Status,
    pub mismatches: Vec<Mismatch>,
    /// The operation's place among the file's; none for a row that is about no operation.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub index: Option<usize>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Why it is known or unsupported.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Method and URL of what was sent, where the operation did not pass.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub requests: Vec<String>,
    /// The command that runs it again.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub rerun: Option<String>,
}

/// From best to worst.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Status {
    Pass,
    Known,
    Unsupported,
    Fail,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Mismatch {
    pub code: Code,
    /// A JSON Pointer into the observation.
    pub path: String,
    pub expected: Json,
    pub actual: Json,
    /// Which of the two nulls above stand for no value at all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub absent: Option<Absent>,
    pub message: String,
    /// A stack, or the end of a half's stderr.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<usize>,
    /// Whether `known` excuses it.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub known: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Absent {
    Expected,
    Actual,
    Both,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Code {
    MissingHandler,
    UnusedHandler,
    RequestCount,
    Method,
    Url,
    Query,
    Header,
    Body,
    Result,
    Error,
    EscapedRequest,
    LateRequest,
    Timeout,
    Crash,
    StaleKnown,
    SecretLeak,
    Capability,
    Regression,
    Wait,
    Step,
    Fake,
    Unstable,
    Status,
    Frame,
    Schema,
    Log,
    Exit,
    File,
    Generated,
}

impl Code {
    /// Whether `known` may excuse it: a difference in behaviour, and not a fault of the run.
    pub fn is_excusable(self) -> bool {
        use Code::{Body, Error, Header, Method, Query, RequestCount, Result, Url};
        matches!(self, RequestCount | Method | Url | Query | Header | Body | Result | Error)
            || matches!(self, Code::Status | Code::Frame | Code::Schema | Code::Log)
            || matches!(self, Code::Wait | Code::Step | Code::Fake)
            || matches!(self, Code::Exit | Code::File | Code::Generated)
    }
}

impl std::str::FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Shard, Self::Err> {
        let read = |(index, count): (&str, &str)| {
            Some(Shard { index: index.parse().ok()?, count: count.parse().ok()? })
        };
        let shard =
            text.split_once('/').and_then(read).filter(|shard| (1..=shard.count).contains(&shard.index));
        shard.ok_or("write it as I/N, with I from 1 to N")
    }
}

impl Shard {
    /// This shard's share. Neighbours are dealt out in turn, since they tend to cost the same.
    pub fn share<T>(self, all: Vec<T>) -> Vec<T> {
        all.into_iter().skip(self.index - 1).step_by(self.count).collect()
    }
}

impl fmt::Display for Code {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl fmt::Display for Status {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.serialize(f)
    }
}

impl Mismatch {
    /// A mismatch with no values to compare.
    pub fn new(code: Code, path: impl Into<String>, message: impl Into<String>) -> Mismatch {
        let (expected, actual, absent) = (Json::Null, Json::Null, Some(Absent::Both));
        Mismatch {
            code,
            path: path.into(),
            expected,
            actual,
            absent,
            message: message.into(),
            detail: None,
            line: None,
            known: false,
        }
    }

    pub fn between(self, expected: Option<Json>, actual: Option<Json>) -> Mismatch {
        let absent = match (&expected, &actual) {
            (Some(_), Some(_)) => None,
            (None, Some(_)) => Some(Absent::Expected),
            (Some(_), None) => Some(Absent::Actual),
            (None, None) => Some(Absent::Both),
        };
        Mismatch {
            expected: expected.unwrap_or_default(),
            actual: actual.unwrap_or_default(),
            absent,
            ..self
        }
    }

    pub fn with_detail(self, detail: Option<String>) -> Mismatch {
        Mismatch { detail: detail.filter(|detail| !detail.trim().is_empty()), ..self }
    }

    pub fn expected(&self) -> Option<&Json> {
        matches!(self.absent, None | Some(Absent::Actual)).then_some(&self.expected)
    }

    pub fn actual(&self) -> Option<&Json> {
        matches!(self.absent, None | Some(Absent::Expected)).then_some(&self.actual)
    }
}

impl From<Late> for Mismatch {
    fn from(Late { what, stack, .. }: Late) -> Mismatch {
        match stack {
            Some(_) => Mismatch::new(Code::Crash, "", format!("after the handler had returned: {what}"))
                .with_detail(stack),
            None => Mismatch::new(
                Code::LateRequest,
                "/requests",
                "a request started after the handler had returned; the handler or the SDK must wait for it",
            )
            .between(None, Some(what.into())),
        }
    }
}

impl Row {
    /// The row of an operation, with its mismatches placed in the file and their credentials masked.
    pub fn of(fixtures: &Fixtures, index: usize, half: &str, mismatches: Vec<Mismatch>) -> Row {
        let operation = &fixtures.operations[index];
        let mut row = Row::apart(&operation.name, half, Vec::new());
        (row.index, row.line) = (Some(index), Some(fixtures.line_in(operation, "/name")));
        row.extend(fixtures, mismatches);
        row
    }

    /// A row that is about no operation of the file. It fails if it has a mismatch.
    pub fn apart(name: &str, half: &str, mismatches: Vec<Mismatch>) -> Row {
        let status = if mismatches.is_empty() { Status::Pass } else { Status::Fail };
        Row {
            operation: name.to_owned(),
            half: half.to_owned(),
            status,
            mismatches,
            index: None,
            line: None,
            reason: None,
            requests: Vec::new(),
            rerun: None,
        }
    }

    pub fn extend(&mut self, fixtures: &Fixtures, mismatches: Vec<Mismatch>) {
        if mismatches.is_empty() {
            return;
        }
        let operation = self.index.map(|index| &fixtures.operations[index]);
        let mask = Mask::for_operation(operation.unwrap_or(&fixtures.operations[0]));
        for mut mismatch in mismatches {
            mask.mismatch(&mut mismatch);
            if let Some(operation) = operation.filter(|_| self.mismatches.len() < LOCATED) {
                let place = if mismatch.code == Code::StaleKnown {
                    "/known".to_owned()
                } else {
                    operation.place_of(&mismatch.path)
                };
                mismatch.line = Some(fixtures.line_in(operation, &place));
            }
            self.status = self.status.max(if mismatch.known { Status::Known } else { Status::Fail });
            self.mismatches.push(mismatch);
        }
    }
}

impl Report {
    pub fn new(fixtures: &Fixtures, halves: Vec<HalfSummary>, results: Vec<Row>) -> Report {
        let file = FixturesFile { path: fixtures.source.name.clone(), digest: fixtures.digest() };
        Report::on(file, halves, results)
    }

    pub fn on(fixtures: FixturesFile, halves: Vec<HalfSummary>, results: Vec<Row>) -> Report {
        let (only, summary) = (Vec::new(), Summary::default());
        let mut report = Report {
            version: FORMAT_VERSION,
            ok: false,
            strict: false,
            fixtures,
            only,
            shard: None,
            halves,
            results,
            summary,
        };
        report.tally();
        report
    }

    /// Whether this row keeps the gate shut.
    pub fn blocks(&self, row: &Row) -> bool {
        row.status == Status::Fail || (self.strict && row.status != Status::Pass)
    }

    /// Orders the rows, and works out `summary` and `ok` from them.
    pub fn tally(&mut self) {
        let halves = &self.halves;
        self.results.sort_by_cached_key(|row| {
            let apart = row.index.is_none().then(|| row.operation.clone());
            (apart, row.index, halves.iter().position(|half| half.name == row.half))
        });
        let count = |status| self.results.iter().filter(|row| row.status == status).count();
        self.summary = Summary {
            total: self.results.len(),
            pass: count(Status::Pass),
            fail: count(Status::Fail),
            known: count(Status::Known),
            unsupported: count(Status::Unsupported),
        };
        // A shard may be empty, since the merge checks that nothing is missing.
        self.ok = (self.shard.is_some() || !self.results.is_empty())
            && !self.results.iter().any(|row| self.blocks(row));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed, {} failed", self.pass, self.fail)?;
        [(self.known, "known"), (self.unsupported, "unsupported")]
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}
