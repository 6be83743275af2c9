//! The report: one row for each operation and half, with every mismatch as data.

pub mod acceptances;
mod baseline;
pub mod finding;
mod halves;
pub mod listing;
mod mismatch;
mod row;
pub mod rule_findings;
pub mod rules;
pub mod saved;
pub mod transcript;

pub use halves::{HalfSummary, Package, same_install};
pub use mismatch::{Absent, Code, Mismatch};
pub use row::{Row, Status};

use crate::fixture::Fixtures;
use serde::{Deserialize, Serialize};
use std::fmt;

pub const FORMAT_VERSION: u32 = 1;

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Summary {
    pub total: usize,
    pub pass: usize,
    pub fail: usize,
    pub known: usize,
    pub unsupported: usize,
    /// Those of `pass` whose result or error was not checked.
    #[serde(default, skip_serializing_if = "is_zero")]
    pub request_only: usize,
}

pub(crate) fn is_zero(number: &usize) -> bool {
    *number == 0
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

impl Report {
    pub fn new(fixtures: &Fixtures, halves: Vec<HalfSummary>, results: Vec<Row>) -> Report {
        let file = FixturesFile { path: fixtures.name.clone(), digest: fixtures.digest() };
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
            request_only: self
                .results
                .iter()
                .filter(|row| row.request_only && row.status == Status::Pass)
                .count(),
        };
        // A shard may be empty, since the merge checks that nothing is missing.
        self.ok = (self.shard.is_some() || !self.results.is_empty())
            && !self.results.iter().any(|row| self.blocks(row));
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} passed", self.pass)?;
        if self.request_only > 0 {
            write!(f, " ({} on the request alone)", self.request_only)?;
        }
        write!(f, ", {} failed", self.fail)?;
        [(self.known, "known"), (self.unsupported, "unsupported")]
            .iter()
            .filter(|(count, _)| *count > 0)
            .try_for_each(|(count, word)| write!(f, ", {count} {word}"))
    }
}

/// `part` as a percentage of `whole`, rounded down to a tenth so that 100 means all.
pub fn percentage(part: usize, whole: usize) -> f64 {
    (part * 1000).checked_div(whole).map_or(0.0, |tenths| tenths as f64 / 10.0)
}
