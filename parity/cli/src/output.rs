//! Where text goes: reports to stdout or a file, everything else to stderr.

use crate::Unusable;
use indicatif::{ProgressBar, ProgressStyle};
use sdk_parity_core::explain::Paint;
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
    write().map_err(|error| Unusable::new(format!("{}: cannot be written: {error}", path.display())))
}

/// A bar on stderr, drawn only if that is a terminal.
pub fn progress(steps: usize) -> ProgressBar {
    let style = ProgressStyle::with_template("{bar:32} {pos}/{len} {msg}")
        .unwrap_or_else(|_| ProgressStyle::default_bar());
    ProgressBar::new(steps as u64).with_style(style)
}
