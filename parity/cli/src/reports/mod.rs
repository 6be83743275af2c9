//! Where a command's report goes: `--format` on stdout, and each `--output`.

mod destination;
mod format;
mod inputs;
mod recognise;

pub use inputs::inputs;

use crate::render::{Format, render};
use crate::{Unusable, output};
use destination::Destination;
use format::output_file;
use sdk_parity_core::explain::Paint;
use sdk_parity_core::report::listing::Listed;
use std::ffi::OsString;
use std::path::{Path, PathBuf};

#[derive(Clone, clap::Args)]
pub struct ReportFlags {
    /// The format on stdout
    #[arg(long, value_enum, default_value = "text")]
    format: Format,
    /// Also write a file: FORMAT=FILE, or a FILE that ends in .json, .xml, .md, .html or .txt. Repeatable
    #[arg(long, short, value_name = "FILE", value_parser = output_file)]
    output: Vec<(Format, PathBuf)>,
    /// In text, show everything in full, with each request, reply and result
    #[arg(long, short)]
    verbose: bool,
}

/// The places that a report goes to, checked and free of older reports.
pub struct Reports {
    format: Format,
    verbose: bool,
    destinations: Vec<(Format, Destination)>,
    /// The output that is also this run's baseline.
    baseline: Option<Destination>,
}

impl ReportFlags {
    pub fn files(&self) -> Vec<&Path> {
        self.output.iter().map(|(_, path)| path.as_path()).collect()
    }

    /// A command calls this first. Older reports go now, so none is left however the command ends.
    pub fn prepare(&self, inputs: &[PathBuf], baseline: Option<&Path>) -> Result<Reports, Unusable> {
        let mut reports =
            Reports { format: self.format, verbose: self.verbose, destinations: Vec::new(), baseline: None };
        // All are cleared, even after one is refused.
        let added: Vec<_> =
            self.output.iter().map(|(format, path)| reports.add(*format, path, inputs, baseline)).collect();
        added.into_iter().collect::<Result<(), _>>().map(|()| reports)
    }
}

impl Reports {
    fn add(
        &mut self,
        format: Format,
        path: &Path,
        inputs: &[PathBuf],
        baseline: Option<&Path>,
    ) -> Result<(), Unusable> {
        let new = Destination::new(path)?;
        // What is no report is refused in any case, so a suite is read only to say why.
        let in_suites = if new.check().is_err() { inputs::in_suites(inputs) } else { Vec::new() };
        if let Some(input) = inputs.iter().chain(&in_suites).find(|input| new.is(input)) {
            return Err(new.refuse(&format!("the command reads {}, so it is not replaced", input.display())));
        }
        let mut others = self.destinations.iter().map(|(_, other)| other).chain(&self.baseline);
        if others.any(|other| (new.is_replaced() || other.is_replaced()) && new.is(&other.given)) {
            return Err(new.refuse("another `--output` names the same file"));
        }
        if new.is_replaced() && ["/dev/stdout", "/dev/stderr"].iter().any(|stream| new.is(stream.as_ref())) {
            return Err(new.refuse("stdout or stderr goes to the same file"));
        }
        if !baseline.is_some_and(|baseline| new.is(baseline)) {
            new.clear()?;
            self.destinations.push((format, new));
        } else if format == Format::Json && new.is_replaced() {
            new.check()?;
            self.baseline = Some(new);
        } else {
            return Err(new.refuse("this is the baseline, and only a JSON report can replace it"));
        }
        Ok(())
    }

    /// Whether some report shows each run in full.
    pub fn shows_transcripts(&self) -> bool {
        let mut formats = self.destinations.iter().map(|(format, _)| *format).chain([self.format]);
        formats.any(|own| own == Format::Html || (own == Format::Text && self.verbose))
    }

    pub fn emit(&self, result: &impl Listed) -> Result<(), Unusable> {
        self.emit_with(result, false)
    }

    pub fn emit_with(&self, result: &impl Listed, may_replace_baseline: bool) -> Result<(), Unusable> {
        output::print(&render(result, self.format, output::paint(), self.verbose))?;
        if let Some(kept) = self.baseline.as_ref().filter(|_| !may_replace_baseline) {
            let why = "not replaced, since only a whole run that passes replaces its baseline";
            output::note(&kept.refuse(why).to_string());
        }
        let baseline = self.baseline.iter().filter(|_| may_replace_baseline).map(|own| (Format::Json, own));
        let mut all = self.destinations.iter().map(|(format, own)| (*format, own)).chain(baseline);
        all.try_for_each(|(format, own)| own.write(&render(result, format, Paint(false), self.verbose)))
            .inspect_err(|_| self.destinations.iter().for_each(|(_, own)| _ = own.clear()))
    }
}

/// Removes the older reports of a command line that cannot be parsed. A file that any other
/// argument names stays, since it may be a baseline or a shard.
pub fn clear_after_bad_arguments(arguments: &[OsString]) {
    let (mut outputs, mut others) = (Vec::new(), Vec::new());
    let mut words = arguments.iter().map(|word| word.to_string_lossy().into_owned());
    while let Some(word) = words.next() {
        match ["--output=", "--output", "-o=", "-o", "-vo"].iter().find_map(|flag| word.strip_prefix(flag)) {
            Some("") => outputs.extend(words.next()),
            Some(value) => outputs.push(value.to_owned()),
            None => others.extend(
                word.split_once('=').map(|(_, value)| value).into_iter().chain([&*word]).map(PathBuf::from),
            ),
        }
    }
    let output = outputs.iter().filter_map(|argument| output_file(argument).ok()).collect();
    _ = ReportFlags { format: Format::Text, output, verbose: false }.prepare(&others, None);
}
