//! One place that `--output` names, and the safe way to write there.

use super::recognise::is_report;
use crate::{Unusable, output};
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

const MOST_LINKS: usize = 40;

pub struct Destination {
    /// As the user wrote it.
    pub given: PathBuf,
    real: PathBuf,
    kind: Kind,
}

enum Kind {
    /// A file that is replaced as a whole, with the permissions of the one before it.
    File(Option<Permissions>),
    /// One of this process's descriptors, as `/dev/stdout` is.
    Descriptor(File),
    /// A pipe, a device, or GitHub's step summary.
    Appended,
}

impl Destination {
    pub fn new(given: &Path) -> Result<Destination, Unusable> {
        let unwritable = |error| output::unwritable(given, &error);
        let real = resolve(given).map_err(unwritable)?;
        let existing = real.metadata().ok();
        let summary = std::env::var_os("GITHUB_STEP_SUMMARY");
        let kind = match descriptor(&real) {
            _ if real.is_dir() || given.to_string_lossy().ends_with(std::path::is_separator) => {
                return Err(unwritable(io::Error::other("it is a folder")));
            }
            Some(opened) => Kind::Descriptor(opened.map_err(unwritable)?),
            None if existing.as_ref().is_some_and(|existing| !existing.is_file()) => Kind::Appended,
            None if summary.is_some_and(|summary| is_same_file(&real, summary.as_ref())) => Kind::Appended,
            None => Kind::File(existing.map(|existing| existing.permissions())),
        };
        Ok(Destination { given: given.to_owned(), real, kind })
    }

    pub fn is_replaced(&self) -> bool {
        matches!(self.kind, Kind::File(_))
    }

    /// Whether both are one file, through any link or spelling. A terminal or a pipe is no file.
    pub fn is(&self, path: &Path) -> bool {
        (self.is_replaced() || self.real.is_file()) && is_same_file(&self.real, path)
    }

    pub fn refuse(&self, why: &str) -> Unusable {
        Unusable::new(format!("--output {}: {why}", self.given.display()))
    }

    /// Refuses a file that holds anything but a report, and a place that cannot be written.
    pub fn check(&self) -> Result<(), Unusable> {
        let Kind::File(permissions) = &self.kind else { return Ok(()) };
        if self.real.metadata().is_ok_and(|file| file.len() > 0) && !is_report(&self.real) {
            let refusal = self.refuse("this file is not a report of sdk-parity, so it is not replaced");
            return Err(refusal.help(Some("name another file, or delete this one first")));
        }
        let folder = self.real.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&self.real);
        let writable = match permissions {
            Some(permissions) if permissions.readonly() => Err(io::Error::other("the file is read-only")),
            _ => tempfile::tempfile_in(folder).map(drop),
        };
        writable.map_err(|error| output::unwritable(&self.given, &error))
    }

    /// Removes the report that is there, if one is.
    pub fn clear(&self) -> Result<(), Unusable> {
        self.check()?;
        if self.is_replaced() && is_report(&self.real) {
            fs::remove_file(&self.real).map_err(|error| output::unwritable(&self.given, &error))?;
        }
        Ok(())
    }

    pub fn write(&self, text: &str) -> Result<(), Unusable> {
        let written = match &self.kind {
            Kind::File(permissions) => {
                // The run itself may have put a file there.
                self.check()?;
                output::write_file(&self.real, text.as_bytes())?;
                permissions.iter().try_for_each(|own| fs::set_permissions(&self.real, own.clone()))
            }
            Kind::Descriptor(file) => (&*file).write_all(text.as_bytes()),
            Kind::Appended => {
                let gap = if self.real.metadata().is_ok_and(|file| file.len() > 0) { "\n" } else { "" };
                let file = File::options().append(true).create(true).open(&self.real);
                file.and_then(|mut file| file.write_all(format!("{gap}{text}").as_bytes()))
            }
        };
        match written {
            Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
                Err(output::unwritable(&self.given, &error))
            }
            _ => Ok(()),
        }
    }
}

/// Where a path leads, also if no file is there yet. A descriptor's link is not followed.
fn resolve(path: &Path) -> io::Result<PathBuf> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let mut folder = PathBuf::new();
        let (Some(parent), Some(name)) = (path.parent(), path.file_name()) else { return Ok(path) };
        for step in parent.components() {
            match step {
                Component::ParentDir => _ = folder.pop(),
                _ => folder.push(step),
            }
            folder = folder.canonicalize().unwrap_or(folder);
        }
        path = match folder.join(name).read_link() {
            Ok(target) if !holds_descriptors(&folder) => folder.join(target),
            _ => return Ok(folder.join(name)),
        };
    }
    Err(io::Error::other("its symbolic links form a loop"))
}

fn holds_descriptors(folder: &Path) -> bool {
    Path::new("/dev/fd").canonicalize().is_ok_and(|own| own == folder)
}

/// A copy of the descriptor shares its position. Opening its path again would not.
#[cfg(unix)]
#[allow(unsafe_code)]
fn descriptor(real: &Path) -> Option<io::Result<File>> {
    real.parent().filter(|folder| holds_descriptors(folder))?;
    let number = real.file_name()?.to_str()?.parse().ok()?;
    // SAFETY: the descriptor is open, since its path exists, and it is borrowed only to be copied.
    let copy = |_| unsafe { std::os::fd::BorrowedFd::borrow_raw(number) }.try_clone_to_owned();
    Some(real.metadata().and_then(copy).map(File::from))
}

#[cfg(not(unix))]
fn descriptor(_: &Path) -> Option<io::Result<File>> {
    None
}

fn is_same_file(real: &Path, other: &Path) -> bool {
    #[cfg(unix)]
    if let (Ok(one), Ok(other)) = (real.metadata(), other.metadata()) {
        use std::os::unix::fs::MetadataExt;
        return (one.dev(), one.ino()) == (other.dev(), other.ino());
    }
    resolve(other).is_ok_and(|other| other == real)
}
