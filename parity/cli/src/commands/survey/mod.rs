//! `parity survey`.

mod gate;
mod halves;

use crate::project::Selection;
use crate::reports::ReportFlags;
use crate::{Finished, Unusable, output};
use halves::Halves;
use sdk_parity_core::text::glob;
use sdk_parity_openapi::{Description, Replies};
use sdk_parity_runner::{Language, Pool, side_by_side};
use sdk_parity_surface::Surface;
use sdk_parity_survey::packages::Spec;
use sdk_parity_survey::{Baseline, Options, survey};
use std::path::PathBuf;

/// Compare two SDKs with nothing written: which methods one lacks, and where the same call differs
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity survey npm:stripe pypi:stripe
  parity survey npm:openai@5 npm:openai@6 --output survey.html
  parity survey npm:./sdk/js pypi:./sdk/python --baseline survey.json
  parity survey --half half.ts --half half.py --openapi openapi.yaml
  parity survey npm:stripe pypi:stripe --save gate")]
pub struct Arguments {
    /// npm:NAME or pypi:NAME, with @VERSION if you like. NAME may be a path. SPEC=FILE gives it a half of yours
    #[arg(value_name = "PACKAGE")]
    packages: Vec<Spec>,
    /// A half: a FILE, a NAME from parity.toml or NAME=FILE [default, with no package: those in parity.toml]
    #[arg(long = "half", value_name = "HALF")]
    halves: Vec<String>,
    /// The configuration [default: the nearest parity.toml]
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Only these methods: part of a call, or a pattern with `*`. Repeatable
    #[arg(long, value_name = "PATTERN")]
    only: Vec<String>,
    /// These are one method: a call for each half, in their order. Repeatable
    #[arg(long, value_name = "CALL=CALL")]
    pair: Vec<String>,
    /// Take replies from this description, compare results too, and list what no half reaches
    #[arg(long, value_name = "FILE")]
    openapi: Option<PathBuf>,
    /// Write a gate into this new folder, for `parity record` to complete
    #[arg(long, value_name = "FOLDER")]
    save: Option<PathBuf>,
    /// Fail only on what this saved JSON report does not have
    #[arg(long, value_name = "REPORT")]
    baseline: Option<PathBuf>,
    #[command(flatten)]
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let selection = Selection {
        halves: arguments.halves.clone(),
        config: arguments.config.clone(),
        ..Selection::default()
    };
    let own = arguments.packages.iter().filter_map(|own| own.half.clone()).chain(arguments.openapi.clone());
    let reports = arguments
        .reports
        .prepare(&[selection.files(), own.collect()].concat(), arguments.baseline.as_deref())?;
    let baseline = arguments.baseline.as_deref().map(Baseline::read).transpose()?;
    let description = arguments.openapi.as_deref().map(Description::read).transpose()?;
    arguments.save.as_deref().map(gate::require_free).transpose()?;

    let halves = Halves::prepare(&arguments.packages, &selection)?;
    let mut pool = Pool::start(&halves.specs, 0, output::staged_progress())
        .keeping_transcripts(reports.shows_transcripts());
    let surfaces = surfaces(&mut pool, &halves)?;
    let mut described = description.as_ref().map(|own| Replies::new(own, halves.blank.clone()));
    let only = |call: &str| {
        let (call, mut patterns) = (call.to_lowercase(), arguments.only.iter().map(|own| own.to_lowercase()));
        arguments.only.is_empty() || patterns.any(|own| call.contains(&own) || glob(&own, &call))
    };
    let options = Options {
        blank: halves.blank.clone(),
        pins: &Vec::from_iter(arguments.pair.iter().map(|own| own.split('=').map(str::to_owned).collect())),
        only: &only,
        replies: &mut |request| described.as_mut().map(|own| own.to(request)).unwrap_or_default(),
        languages: halves.specs.iter().map(|own| own.launch.language().unwrap_or(Language::Node)).collect(),
    };
    let (mut report, gate) = survey(&mut pool, &surfaces, options).map_err(Unusable::new)?;
    drop(pool);
    if report.methods.is_empty() {
        return Err(Unusable::new(match arguments.only.is_empty() {
            true => "no method of these clients sends a request".to_owned(),
            false => format!("--only {}: no method matches", arguments.only.join(", ")),
        }));
    }
    if let Some((side, reason)) = report.silent_half().filter(|_| arguments.only.is_empty()) {
        let reason = reason.map(|own| format!("; most often, {own}")).unwrap_or_default();
        let why = format!("none of its methods sends a request that we can see{reason}");
        return Err(halves.without_client(side, &why));
    }
    report.clients = halves.clients();
    report.unreached =
        described.filter(|_| arguments.only.is_empty()).map(|own| own.unreached(&report.requests));
    baseline.iter().for_each(|own| report.hold_to(own, &only));
    reports.emit_with(&report, report.ok && arguments.only.is_empty())?;
    if let Some(folder) = &arguments.save {
        if let Some((half, requests)) = report.unasked.first() {
            let why =
                format!("--save: the client of {half} sends {} by itself, in every operation", requests[0]);
            return Err(Unusable::new(why)
                .help(Some("turn that off in a half of your own, and name the package as PACKAGE=HALF")));
        }
        let labels = Vec::from_iter(report.halves.iter().map(|own| own.name.clone()));
        gate::save(folder, &halves, &labels, gate)?;
    }
    Ok(report.ok)
}

fn surfaces(pool: &mut Pool, halves: &Halves) -> Result<Vec<Surface>, Unusable> {
    let listed =
        side_by_side(&mut pool.sessions, |own| (own.label.clone(), own.surface(&halves.blank.config)));
    let mut surfaces = Vec::new();
    for (side, (half, surface)) in listed.into_iter().enumerate() {
        match surface.inspect_err(|failure| output::failure_of(&half, failure)) {
            Ok(surface) if !surface.methods.is_empty() => surfaces.push(surface),
            Ok(_) => return Err(halves.without_client(side, "its client has no method")),
            Err(_) => return Err(halves.without_client(side, "its methods cannot be listed")),
        }
    }
    Ok(surfaces)
}
