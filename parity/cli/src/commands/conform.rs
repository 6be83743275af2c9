//! `parity conform`: plays the peer against each implementation of a service.

use crate::gate::Gate;
use crate::reports::{ReportFlags, Reports, inputs};
use crate::service::{Service, ServiceSelection};
use crate::{Finished, Unusable, output};
use sdk_parity_conform::drive::{self, Run};
use sdk_parity_conform::{diff, verdict};
use sdk_parity_core::half::fail_what_no_half_runs;
use sdk_parity_core::report::{Report, Shard};
use sdk_parity_runner::side_by_side;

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
    reports: ReportFlags,
}

pub fn execute(arguments: &Arguments) -> Finished {
    let ServiceSelection { file, config, targets, .. } = &arguments.selection;
    let inputs = inputs(file.as_slice(), config.as_deref(), targets);
    let reports = arguments.reports.prepare(&inputs, arguments.gate.baseline.as_deref())?;
    let mut service = Service::open(&arguments.selection)?;
    if arguments.diff {
        return compare(arguments, &service, &reports);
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
    for row in rows.iter_mut().filter(|row| row.can_be_rerun()) {
        row.rerun = Some(service.rerun(row));
    }
    let only = arguments.selection.only.clone();
    let report = Report { shard: arguments.shard, only, ..verdict::report(contract, targets, rows) };
    arguments.gate.conclude(report, baseline.as_ref(), |row| service.leaves_out(row), &reports)
}

fn compare(arguments: &Arguments, service: &Service, reports: &Reports) -> Finished {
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
    reports.emit(&findings)?;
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
