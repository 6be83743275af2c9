//! `parity record`: writes the expectations on which all halves agree.

use crate::explore::{Printing, Team, require_editable, rewrite, text};
use crate::project::{Project, Selection};
use crate::{Finished, Unusable, output};
use sdk_parity_core::explain::Paint;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::mask::Mask;
use sdk_parity_core::report::Status;
use sdk_parity_core::text::{count, printable};
use sdk_parity_explore::record::{Recording, record};
use std::fmt::Write;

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
    printing: Printing,
}

pub fn execute(arguments: &Arguments) -> Finished {
    if arguments.update && !arguments.dry_run && is_ci() {
        let refusal = Unusable::new(
            "`--update` is refused in CI, where it would turn a regression into the expectation",
        );
        return Err(refusal.help(Some("run it on your own machine, and review the edit")));
    }
    let project = Project::open(&arguments.selection)?;
    let fixtures = &project.fixtures;
    if arguments.update {
        require_editable(fixtures)?;
    }
    let (mut recording, editor) =
        record(fixtures, &project.selected, &mut Team::launch(&project)?, arguments.update)?;
    if editor.text() != fixtures.source.text {
        let must_ask = !recording.replaced.is_empty();
        if must_ask || arguments.dry_run {
            output::note(&edit(fixtures, editor.text()));
        }
        recording.written = !arguments.dry_run && (!must_ask || is_confirmed(recording.replaced.len()));
        recording.ok &= recording.written || arguments.dry_run;
        if recording.written {
            rewrite(fixtures, &editor)?;
        }
    }
    arguments.printing.emit(&recording, render)?;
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
fn edit(fixtures: &Fixtures, new: &str) -> String {
    let (name, mask) = (&fixtures.source.name, Mask::for_operation(&fixtures.operations[0]));
    let mut diff = similar::TextDiff::from_lines(fixtures.source.text.as_str(), new)
        .unified_diff()
        .header(name, name)
        .to_string();
    mask.text(&mut diff);
    diff.lines()
        .map(|line| printable(&line.replace('\t', "    ")).into_owned())
        .collect::<Vec<_>>()
        .join("\n")
}

fn render(recording: &Recording, paint: Paint, verbose: bool) -> String {
    let mut page = text::list(&recording.divergences, &recording.fixtures, paint, verbose);
    for left in &recording.unrecorded {
        _ = writeln!(
            page,
            "{} {}: {}",
            paint.status(Status::Fail, "not recorded"),
            printable(&left.operation),
            printable(&left.reason)
        );
    }
    if !recording.divergences.is_empty() {
        page.push_str("help: mend the SDK, or accept the difference with `known` or `ignore_headers`, and record again\n");
    }
    let (recorded, replaced, left) =
        (recording.recorded.len(), recording.replaced.len(), recording.unrecorded.len());
    let file = printable(&recording.fixtures);
    let summary = match recorded + replaced {
        0 if left == 0 => "nothing to record".to_owned(),
        _ if recording.written => format!("{recorded} recorded, {replaced} replaced, {left} left, in {file}"),
        _ => format!("{recorded} to record, {replaced} to replace, {left} left; {file} is unchanged"),
    };
    page + &paint.status(if recording.ok { Status::Pass } else { Status::Fail }, &summary) + "\n"
}
