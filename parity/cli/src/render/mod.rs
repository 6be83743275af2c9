//! A report, in each format.

mod text;

use crate::{Unusable, output};
use sdk_parity_core::report::{Report, Row};

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Format {
    Text,
    Json,
}

#[derive(Clone, clap::Args)]
pub struct Rendering {
    /// The format on stdout
    #[arg(long, value_enum, default_value = "text")]
    pub format: Format,
    /// In text, list every operation and the mismatches of known failures
    #[arg(long, short)]
    pub verbose: bool,
}

impl Rendering {
    pub fn emit(&self, report: &Report) -> Result<(), Unusable> {
        output::print(&match self.format {
            Format::Text => text::render(report, output::paint(), self.verbose),
            Format::Json => output::json(report),
        })
    }
}

/// The rows of each operation: one line of the operation-by-half matrix.
fn by_operation(report: &Report) -> impl Iterator<Item = &[Row]> {
    report.results.chunk_by(|one, other| (one.index, &one.operation) == (other.index, &other.operation))
}
