//! Where text goes: reports to stdout or a file, everything else to stderr.

use crate::Unusable;
use indicatif::{ProgressBar, ProgressStyle};
use sdk_parity_core::explain::Paint;
use sdk_parity_core::fixture::{Edit, Operation};
use sdk_parity_core::observation::Crash;
use sdk_parity_core::source::Source;
use sdk_parity_core::text::printable;
use serde::Serialize;
use std::io::{self, Write};
use std::path::Path;

/// Colour on a terminal only, unless `NO_COLOR` or `CLICOLOR_FORCE` says otherwise.
pub fn paint() -> Paint {
    Paint(anstream::AutoStream::choice(&io::stdout()) != anstream::ColorChoice::Never)
}

/// A reader that has gone, as `head` does, is no error.
pub fn print(text: &str) -> Result<(), Unusable> {
    let mut stdout = anstream::AutoStream::always(io::stdout().lock());
    match stdout.write_all(text.as_bytes()).and_then(|()| stdout.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Unusable::new(format!("cannot write to stdout: {error}")))
        }
        _ => Ok(()),
    }
}

pub fn note(line: &str) {
    _ = writeln!(io::stderr(), "{line}");
}

/// Why a half could not do what it was asked, with the end of its log.
pub fn failure_of(half: &str, failure: &Crash) {
    let log =
        failure.stack.iter().flat_map(|log| log.lines()).map(|line| format!("\n  | {}", printable(line)));
    note(&format!("error: {}: {}{}", printable(half), printable(&failure.message), log.collect::<String>()));
}

pub fn json(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("reports have string keys only") + "\n"
}

/// Replaces a file in one step, so that it is the old one or the new one whatever happens.
pub fn write_file(path: &Path, bytes: &[u8]) -> Result<(), Unusable> {
    let write = || -> io::Result<()> {
        let existing = std::fs::metadata(path).ok();
        if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
            return std::fs::write(path, bytes);
        }
        if existing.as_ref().is_some_and(|existing| existing.permissions().readonly()) {
            return Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"));
        }
        let target = path.canonicalize().or_else(|_| std::path::absolute(path))?;
        let folder = target.parent().unwrap_or(Path::new("."));
        std::fs::create_dir_all(folder)?;
        // Made like any other file, since a temporary one would be private to its owner.
        let mut draft = tempfile::Builder::new()
            .prefix(".parity-")
            .make_in(folder, |draft| std::fs::File::create_new(draft))?;
        draft.write_all(bytes)?;
        if let Some(existing) = existing {
            draft.as_file().set_permissions(existing.permissions())?;
        }
        draft.as_file().sync_all()?;
        draft.persist(target).map(drop).map_err(|failure| failure.error)
    };
    write().map_err(|error| unwritable(path, &error))
}

pub fn unwritable(path: &Path, error: &io::Error) -> Unusable {
    Unusable::new(format!("{}: cannot be written: {error}", path.display()))
}

/// A bar on stderr, drawn only if that is a terminal.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style)
}

/// The same, for the halves' work in stages.
pub fn staged_progress() -> sdk_parity_runner::Progress {
    let bar = progress(0).with_finish(indicatif::ProgressFinish::AndClear);
    Box::new(move |stage, done, total| {
        bar.set_length(total as u64);
        bar.set_position(done as u64);
        bar.set_message(stage);
    })
}

/// Refuses the files of these operations, if one cannot be edited.
pub fn require_editable<'a>(
    mut operations: impl Iterator<Item = (usize, &'a Operation)>,
) -> Result<(), Unusable> {
    let Some((_, old)) = operations.find(|(_, own)| own.file.version == 1) else { return Ok(()) };
    Err(Unusable::new(format!("{}: a version 1 file cannot be written to", old.file.source.name))
        .help(Some("set `version` to 2, and move its header sets under `header_sets`")))
}

/// Replaces fixtures files, unless someone has saved one since it was read, or one is read-only.
pub fn rewrite(edits: &[Edit]) -> Result<(), Unusable> {
    for Edit { file, .. } in edits {
        let path = Path::new(&file.source.name);
        if Source::read(path)?.text != file.source.written().text {
            let message =
                format!("{}: it has changed since it was read, so nothing was written", path.display());
            return Err(Unusable::new(message).help(Some("run the command again")));
        }
        if path.metadata().is_ok_and(|own| own.permissions().readonly()) {
            return Err(unwritable(path, &io::Error::other("the file is read-only")));
        }
    }
    edits.iter().try_for_each(|Edit { new, .. }| write_file(Path::new(&new.name), &new.bytes()))
}
