//! `parity record`: writes the expectations on which all halves agree.

use crate::output::{require_editable, rewrite};
use crate::project::{Project, Selection};
use crate::reports::ReportFlags;
use crate::{Finished, Unusable, output};
use sdk_parity_core::fixture::{Edit, Fixtures};
use sdk_parity_core::mask::Mask;
use sdk_parity_core::text::{count, printable};
use sdk_parity_record::record;

/// Write the expectations that operations lack, wherever all halves agree
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity record
  parity record --dry-run
  parity record --update --only 'search*'")]
pub struct Arguments {
    #[command(flatten)]
    selection: Selection,
    /// Also replace expectations that no longer hold, after showing the edit and asking. Refused in CI
    #[arg(long)]
    update: bool,
    /// Show the edit, and write nothing
    #[arg(long)]
    dry_run: bool,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let reports = arguments.reports.prepare(&arguments.selection.files(), None)?;
    if arguments.update && !arguments.dry_run && is_ci() {
        let refusal = Unusable::new(
            "`--update` is refused in CI, where it would turn a regression into the expectation",
        );
        return Err(refusal.help(Some("run it on your own machine, and review the edit")));
    }
    let project = Project::open(&arguments.selection)?;
    let fixtures = &project.fixtures;
    if arguments.update {
        require_editable(project.operations())?;
    }
    let (mut recording, edits) =
        record(fixtures, &project.selected, &mut project.launch()?, arguments.update)?;
    if !edits.is_empty() {
        let must_ask = !recording.replaced.is_empty();
        if must_ask || arguments.dry_run {
            edits.iter().for_each(|edit| output::note(&shown(fixtures, edit)));
        }
        recording.written = !arguments.dry_run && (!must_ask || is_confirmed(recording.replaced.len()));
        recording.ok &= recording.written || arguments.dry_run;
        if recording.written {
            rewrite(&edits)?;
        }
    }
    reports.emit(&recording)?;
    Ok(recording.ok)
}

fn is_ci() -> bool {
    let is_on =
        |value: std::ffi::OsString| !["", "0", "false"].iter().any(|off| value.eq_ignore_ascii_case(off));
    ["CI", "GITHUB_ACTIONS", "TF_BUILD", "JENKINS_URL", "TEAMCITY_VERSION"]
        .iter()
        .filter_map(std::env::var_os)
        .any(is_on)
}

fn is_confirmed(replaced: usize) -> bool {
    output::note(&format!("Replace {}? [y/N]", count(replaced, "expectation")));
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer).is_ok()
        && ["y", "yes"].contains(&answer.trim().to_lowercase().as_str())
}

/// A unified diff.
fn shown(fixtures: &Fixtures, Edit { file, new }: &Edit) -> String {
    let name = &file.source.name;
    let mut diff = similar::TextDiff::from_lines(&file.source.written().text, &new.written().text)
        .unified_diff()
        .header(name, name)
        .to_string();
    Mask::for_operations(&fixtures.operations).text(&mut diff);
    diff.lines()
        .map(|line| printable(&line.replace('\t', "    ")).into_owned())
        .collect::<Vec<_>>()
        .join("\n")
}
