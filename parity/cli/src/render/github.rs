//! GitHub Actions workflow commands, which annotate the fixtures' lines in a pull request.

use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::report::{Report, Status};
use sdk_parity_core::text::printable;
use std::fmt::Write;
use std::path::Path;

pub fn render(report: &Report) -> String {
    let file = property(&from_workspace(&report.fixtures.path));
    let mut commands = String::new();
    for row in report.results.iter().filter(|row| row.status != Status::Pass) {
        let level = if report.blocks(row) { "error" } else { "notice" };
        let worst = row.mismatches.iter().min_by_key(|mismatch| mismatch.known);
        let line = worst.and_then(|mismatch| mismatch.line).or(row.line).unwrap_or(1);
        let title = property(&format!("{} [{}]", row.operation, row.half));
        let message = data(&explain::row(row, &report.fixtures.path, Paint(false)));
        _ = writeln!(commands, "::{level} file={file},line={line},title={title}::{message}");
    }
    commands + &super::summary(report) + "\n"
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
