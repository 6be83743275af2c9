//! GitHub Actions workflow commands, which annotate the fixtures' lines in a pull request.

use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::Status;
use sdk_parity_core::report::listing::Listing;
use sdk_parity_core::text::printable;
use std::fmt::Write;
use std::path::Path;

pub fn render(listing: &Listing) -> String {
    let mut commands = String::new();
    for case in listing.cases.iter().filter(|case| case.status != Status::Pass) {
        let level = if case.blocks { "error" } else { "notice" };
        let line = case.findings.first().and_then(|worst| worst.line).or(case.line).unwrap_or(1);
        let file = property(&from_workspace(case.file.as_ref().unwrap_or(&listing.file)));
        let title = property(&format!("{} [{}]", case.operation, case.column));
        let message = data(&explain::case(case, &listing.file, Paint(false)));
        _ = writeln!(commands, "::{level} file={file},line={line},title={title}::{message}");
    }
    commands + &listing.summary + "\n"
}

/// An annotation's path starts from the repository's root, wherever the step runs.
fn from_workspace(path: &str) -> String {
    let inside = || {
        let workspace = Path::new(&std::env::var_os("GITHUB_WORKSPACE")?).canonicalize().ok()?;
        Some(
            Path::new(path).canonicalize().ok()?.strip_prefix(workspace).ok()?.to_string_lossy().into_owned(),
        )
    };
    inside().unwrap_or_else(|| path.to_owned()).replace(std::path::MAIN_SEPARATOR, "/")
}

fn data(text: &str) -> String {
    text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")
}

fn property(text: &str) -> String {
    data(&printable(text)).replace(':', "%3A").replace(',', "%2C")
}
