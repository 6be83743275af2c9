//! The result of any command, in each format.

mod github;
mod html;
mod junit;
mod markdown;
mod matrix;
mod sections;
mod table;
mod text;
mod transcripts;

use crate::output;
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::listing::Listed;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
    /// JUnit XML, with a suite for each half or kind of finding
    Junit,
    /// For a CI summary or a pull request
    Markdown,
    /// GitHub Actions annotations on the fixtures' lines
    Github,
    /// One self-contained page
    Html,
}

pub fn render(result: &impl Listed, format: Format, paint: Paint, verbose: bool) -> String {
    let listing = || result.listing().with_packages();
    let cases = || listing().into_cases();
    match format {
        Format::Text => text::render(&listing(), paint, verbose),
        Format::Json => output::json(result),
        Format::Junit => junit::render(&cases()),
        Format::Markdown => markdown::render(&cases()),
        Format::Github => github::render(&cases()),
        Format::Html => html::render(&listing().into_table()),
    }
}
