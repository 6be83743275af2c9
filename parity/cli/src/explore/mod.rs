//! What `diff`, `probe` and `record` share: running the halves, and printing what they show.

mod team;
pub mod text;

pub use team::Team;

use crate::render::{Format, Rendering, output_file};
use crate::{Unusable, output};
use sdk_parity_core::explain::Paint;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::source::Source;
use sdk_parity_explore::edit::Editor;
use serde::Serialize;
use std::path::{Path, PathBuf};

#[derive(Clone, Copy, PartialEq, Eq, clap::ValueEnum)]
pub enum Form {
    Text,
    Json,
}

#[derive(Clone, clap::Args)]
pub struct Printing {
    /// The format on stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Form,
    /// Also write a file: FORMAT=FILE, or a FILE that ends in .json or .txt. Repeatable
    #[arg(long, short, value_name = "FILE", value_parser = text_or_json_file)]
    output: Vec<(Form, PathBuf)>,
    /// In text, show every finding in full
    #[arg(long, short)]
    verbose: bool,
}

impl Printing {
    /// For a command whose flags also offer the formats that only a gate's report has.
    pub fn instead_of(rendering: &Rendering) -> Result<Printing, &'static str> {
        let file = |(format, path): &(Format, PathBuf)| Ok((form(*format)?, path.clone()));
        let output = rendering.output.iter().map(file).collect::<Result<_, &'static str>>()?;
        Ok(Printing { format: form(rendering.format)?, output, verbose: rendering.verbose })
    }

    pub fn emit<R: Serialize>(
        &self,
        report: &R,
        text: fn(&R, Paint, bool) -> String,
    ) -> Result<(), Unusable> {
        let render = |form, paint| match form {
            Form::Text => text(report, paint, self.verbose),
            Form::Json => output::json(report),
        };
        output::print(&render(self.format, output::paint()))?;
        self.output
            .iter()
            .try_for_each(|(form, path)| output::write_file(path, render(*form, Paint(false)).as_bytes()))
    }
}

fn text_or_json_file(argument: &str) -> Result<(Form, PathBuf), &'static str> {
    let (format, path) = output_file(argument)?;
    Ok((form(format)?, path))
}

fn form(format: Format) -> Result<Form, &'static str> {
    match format {
        Format::Text => Ok(Form::Text),
        Format::Json => Ok(Form::Json),
        _ => Err("this command writes text and JSON only"),
    }
}

pub fn require_editable(fixtures: &Fixtures) -> Result<(), Unusable> {
    let frozen = || Unusable::new(format!("{}: a version 1 file cannot be written to", fixtures.source.name));
    if fixtures.version > 1 {
        Ok(())
    } else {
        Err(frozen().help(Some("set `version` to 2, and move its header sets under `header_sets`")))
    }
}

/// Replaces the fixtures file, unless someone has saved it since it was read.
pub fn rewrite(fixtures: &Fixtures, editor: &Editor) -> Result<(), Unusable> {
    let path = Path::new(&fixtures.source.name);
    if Source::read(path)?.text != fixtures.source.text {
        let message = format!("{}: it has changed since it was read, so nothing was written", path.display());
        return Err(Unusable::new(message).help(Some("run the command again")));
    }
    output::write_file(path, &editor.bytes())
}
