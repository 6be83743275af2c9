//! `parity conform`: plays the peer against each implementation of a service.

use crate::commands::run::fail_what_no_half_runs;
use crate::explore::{Printing, text};
use crate::gate::Gate;
use crate::half::side_by_side;
use crate::render::Rendering;
use crate::service::{Service, ServiceSelection};
use crate::{Finished, Unusable, output};
use sdk_parity_conform::drive::{self, Run};
use sdk_parity_conform::{diff, verdict};
use sdk_parity_core::report::{Report, Shard, Status};

/// Start each implementation of a service, and test it from the outside
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  parity conform
  parity conform conform.json --target node='node server.js' --target python='python3 server.py'
  parity conform --only 'shutdown*' --target python
  parity conform --diff")]
pub struct Arguments {
    #[command(flatten)]
    selection: ServiceSelection,
    /// Compare the targets with each other; no `response` is needed
    #[arg(long, conflicts_with_all = ["baseline", "shard"])]
    diff: bool,
    #[command(flatten)]
    gate: Gate,
    /// Run part I of N, for `parity report` to merge
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    rendering: Rendering,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let mut service = Service::open(&arguments.selection)?;
    if arguments.diff {
        return compare(arguments, &service);
    }
    let baseline = arguments.gate.baseline()?;
    if let Some(shard) = arguments.shard {
        service.selected = shard.share(service.selected);
    }
    let Service { contract, selected, targets, .. } = &service;
    selected.iter().try_for_each(|index| contract.require_judgeable(&contract.fixtures[*index]))?;
    let mut rows = verdict::rows(contract, selected, targets, &run(&service));
    if !service.is_narrowed {
        fail_what_no_half_runs(&mut rows);
    }
    for row in rows.iter_mut().filter(|row| row.status != Status::Pass && row.index.is_some()) {
        row.rerun = Some(service.rerun(row));
    }
    let only = arguments.selection.only.clone();
    let mut report = Report { shard: arguments.shard, only, ..verdict::report(contract, targets, rows) };
    arguments.gate.apply(&mut report, baseline.as_ref(), |row| service.leaves_out(row));
    arguments.rendering.emit(&report)?;
    Ok(report.ok)
}

fn compare(arguments: &Arguments, service: &Service) -> Finished {
    let printing =
        Printing::instead_of(&arguments.rendering).map_err(|why| Unusable::new(format!("--diff: {why}")))?;
    if service.targets.len() < 2 {
        let unusable = Unusable::new("there is only one target, and so nothing to compare it with");
        return Err(unusable
            .help(Some("name another with `--target`; it may be another version of the same service")));
    }
    // A second round shows what changes by itself: ids, ports and times.
    let first = run(service);
    drive::await_next_second();
    let mut findings =
        diff::diff(&service.contract, &service.selected, &service.targets, &[first, run(service)]);
    findings.conclude(arguments.gate.strict);
    printing.emit(&findings, text::render)?;
    Ok(findings.ok)
}

fn run(service: &Service) -> Vec<Run> {
    let progress = output::progress(service.selected.len() * service.targets.len());
    let runs = side_by_side(&service.targets, |target| {
        drive::run(&service.contract, &service.selected, target, &|| progress.inc(1))
    });
    progress.finish_and_clear();
    runs
}
