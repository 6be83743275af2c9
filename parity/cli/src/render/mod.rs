//! A report, in each format.

mod github;
mod html;
mod junit;
mod markdown;
mod text;

use crate::{Unusable, output};
use clap::ValueEnum;
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::{Report, Row, Status};
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// JUnit XML, with a suite for each half
    Junit,
    /// For a CI summary or a pull request
    Markdown,
    /// GitHub Actions annotations on the fixtures' lines
    Github,
    /// One self-contained page
    Html,
}

#[derive(Clone, clap::Args)]
pub struct Rendering {
    /// The format on stdout
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// Also write a file: FORMAT=FILE, or a FILE that ends in .json, .xml, .md, .html or .txt. Repeatable
    #[arg(long, short, value_name = "FILE", value_parser = output_file)]
    pub output: Vec<(Format, PathBuf)>,
    /// In text, list every operation and the mismatches of known failures
    #[arg(long, short)]
    pub verbose: bool,
}

impl Rendering {
    pub fn emit(&self, report: &Report) -> Result<(), Unusable> {
        output::print(&self.render(report, self.format, output::paint()))?;
        let write = |(format, path): &(Format, PathBuf)| {
            output::write_file(path, self.render(report, *format, Paint(false)).as_bytes())
        };
        self.output.iter().try_for_each(write)
    }

    pub fn files(&self) -> Vec<&Path> {
        self.output.iter().map(|(_, path)| path.as_path()).collect()
    }

    fn render(&self, report: &Report, format: Format, paint: Paint) -> String {
        match format {
            Format::Text => text::render(report, paint, self.verbose),
            Format::Json => output::json(report),
            Format::Junit => junit::render(report),
            Format::Markdown => markdown::render(report),
            Format::Github => github::render(report),
            Format::Html => html::render(report),
        }
    }
}

pub fn output_file(argument: &str) -> Result<(Format, PathBuf), &'static str> {
    let named = argument
        .split_once('=')
        .and_then(|(format, path)| Some((Format::from_str(format, true).ok()?, path.into())));
    let by_extension = || {
        let format = match Path::new(argument).extension()?.to_str()? {
            "json" => Format::Json,
            "xml" => Format::Junit,
            "md" => Format::Markdown,
            "html" | "htm" => Format::Html,
            "txt" => Format::Text,
            _ => return None,
        };
        Some((format, argument.into()))
    };
    named.or_else(by_extension).ok_or("its ending names no format; write it as FORMAT=FILE")
}

/// The rows of each operation: one line of the operation-by-half matrix.
fn by_operation(report: &Report) -> impl Iterator<Item = &[Row]> {
    report.results.chunk_by(|one, other| (one.index, &one.operation) == (other.index, &other.operation))
}

/// The matrix's columns: the halves that ran, then any that only a baseline knows.
fn columns(report: &Report) -> Vec<&str> {
    let ran = report.halves.iter().map(|half| half.name.as_str());
    let all: indexmap::IndexSet<&str> =
        ran.chain(report.results.iter().map(|row| row.half.as_str())).collect();
    all.into_iter().collect()
}

/// One cell of the matrix: the worst of that half's rows.
fn cell<'a>(rows: &'a [Row], half: &str) -> Option<&'a Row> {
    rows.iter().filter(|row| row.half == half).max_by_key(|row| row.status)
}

/// The counts, and why they may not mean what they seem to.
fn summary(report: &Report) -> String {
    let strict = (report.strict
        && report.results.iter().any(|row| !matches!(row.status, Status::Pass | Status::Fail)))
    .then(|| " (strict: only passes count)".to_owned());
    let shard = report.shard.map(|shard| format!(" (shard {}/{})", shard.index, shard.count));
    strict.into_iter().chain(shard).fold(report.summary.to_string(), |text, note| text + &note)
}

/// What is wrong with a row, on one line.
fn headline(row: &Row) -> String {
    match row.mismatches.iter().find(|mismatch| !mismatch.known) {
        Some(first) => format!("{}: {}", format!("{} {}", first.code, first.path).trim_end(), first.message),
        None => format!("{}: {}", row.status, row.reason.as_deref().unwrap_or_default()),
    }
}
