//! `parity probe`: varies each operation, and reports the changes that make the halves differ.

mod apply;
mod bounds;
mod calls;
mod cause;
mod change;
mod config;
mod confirm;
mod faults;
mod headers;
mod inputs;
mod known;
mod pieces;
mod plan;
mod prober;
mod property;
mod redirects;
mod replies;
pub mod save;
mod search;
mod seed;
mod shrink;
mod streams;
mod trial;
mod values;
mod xml;

use crate::bounds::Bounds;
use plan::Plan;
use prober::Prober;
use sdk_parity_core::compare::finding::{Findings, Search, Skipped};
use sdk_parity_core::compare::halves::{Batch, Call, Halves};
use sdk_parity_core::compare::sampling::{Sampled, Wait, sample_as};
use sdk_parity_core::compare::values::Subject;
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::report::transcript::transcript;
use sdk_parity_core::source::LoadError;
use seed::Seed;
use std::time::{Duration, Instant};
use trial::Kind;

/// The part of a time budget that goes on the search. The rest is for confirming and shrinking.
const SEARCH_SHARE: f64 = 0.7;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Budget {
    pub inputs: Option<usize>,
    pub time: Option<Duration>,
    /// How many of the inputs may be combinations, of which there is hardly an end.
    pub combinations: Option<usize>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Options {
    pub seed: u64,
    pub budget: Budget,
    pub only_faults: bool,
}

pub struct Probed {
    pub findings: Findings,
    /// For each divergence and violation that an operation can show by itself: that operation, and
    /// the change in words.
    pub operations: Vec<(Operation, String)>,
}

impl Default for Budget {
    fn default() -> Budget {
        Budget { inputs: Some(5000), time: Some(Duration::from_secs(50)), combinations: Some(1000) }
    }
}

impl std::str::FromStr for Budget {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Budget, Self::Err> {
        let (digits, unit) = text.split_at(text.find(|c: char| !c.is_ascii_digit()).unwrap_or(text.len()));
        let none = Budget { inputs: None, time: None, combinations: None };
        match (digits.parse::<u32>(), unit) {
            (Ok(inputs @ 1..), "") => Ok(Budget { inputs: Some(inputs as usize), ..none }),
            (Ok(seconds @ 1..), "s") => {
                Ok(Budget { time: Some(Duration::from_secs(seconds.into())), ..none })
            }
            (Ok(minutes @ 1..), "m") => {
                Ok(Budget { time: Some(Duration::from_mins(minutes.into())), ..none })
            }
            _ => Err("write a number of inputs, such as 500, or a time, such as 30s or 5m"),
        }
    }
}

pub fn probe(
    fixtures: &Fixtures,
    selected: &[usize],
    halves: &mut dyn Halves,
    options: Options,
) -> Result<Probed, LoadError> {
    let started = Instant::now();
    // What a contract makes of an operation is a variation of it already.
    let written = selected.iter().copied().filter(|index| fixtures.operations[*index].contract.is_none());
    let selected: Vec<usize> = written.collect();
    let bounds = selected.iter().map(|index| {
        let operation = &fixtures.operations[*index];
        let stated = Bounds::of(fixtures, operation)?;
        Ok(stated.or_else(|| Bounds::of_types(halves.input_types(operation)?, &operation.input)))
    });
    let bounds: Vec<Option<Bounds>> = bounds.collect::<Result<_, LoadError>>()?;
    let clocked: Vec<_> = selected
        .iter()
        .map(|index| seed::with_clock(&fixtures.operations[*index], halves.halves()))
        .collect();
    let sampled = sample_as(
        fixtures,
        selected.iter().copied().zip(clocked.iter().map(AsRef::as_ref)),
        halves,
        Wait::Always,
    );
    let mut findings = Findings::new(fixtures, halves.halves());
    let mut in_seeds = 0;
    let mut is_usable = |own: &Sampled| {
        let mut shown = Findings::new(fixtures, halves.halves());
        sdk_parity_core::compare::diff::add(&mut shown, halves.halves(), own);
        let (failures, differences): (Vec<_>, Vec<_>) =
            shown.divergences.into_iter().partition(|each| each.subject == Subject::Failure);
        in_seeds += differences.len();
        if !failures.is_empty() || !shown.violations.is_empty() {
            let reason = "it fails as it is written".to_owned();
            shown.skipped = vec![Skipped { operation: own.operation.name.clone(), reason }];
        }
        let is_usable = shown.skipped.is_empty();
        findings.divergences.extend(failures);
        findings.violations.extend(shown.violations);
        findings.unstable.extend(shown.unstable);
        findings.not_compared.extend(shown.not_compared);
        findings.skipped.extend(shown.skipped);
        is_usable
    };
    let usable = sampled.iter().zip(&bounds).filter(|(own, _)| is_usable(own));
    let seeds: Vec<Seed> = usable.map(|(own, bounds)| Seed::of(own, bounds.as_ref())).collect();

    let deadline = options.budget.time.map(|time| started + time);
    // However long the seeds took, the search gets some of the time.
    let until = options.budget.time.map(|time| {
        Instant::now() + time.saturating_sub(started.elapsed()).max(time / 2).mul_f64(SEARCH_SHARE)
    });
    let plan = Plan::new(&seeds, halves.halves(), options.only_faults, options.seed);
    let mut prober = Prober { seeds: &seeds, halves, deadline };
    let searched = search::search(&mut prober, plan, options.budget, until);
    (findings.seed, findings.inputs_tried) = (Some(options.seed), Some(searched.tried));
    findings.search = Some(Search { in_seeds, ..searched.summary });
    findings.compared = if searched.tried > 0 { seeds.len() } else { 0 };
    let operations = report(&mut findings, &mut prober, &searched.evidence.causes(&seeds));
    Ok(Probed { findings, operations })
}

fn report(findings: &mut Findings, prober: &mut Prober, causes: &[cause::Cause]) -> Vec<(Operation, String)> {
    // What the search left behind in a process, or read from the clock, must not repeat itself.
    if !causes.is_empty() {
        prober.halves.restart(true);
    }
    let (mut operations, mut number) = (Vec::new(), 0);
    for (index, cause) in causes.iter().enumerate() {
        prober.halves.progress("confirming", index, causes.len());
        let confirmed = prober.confirm(cause);
        number += usize::from(!confirmed.is_empty());
        for mut each in confirmed {
            each.finding.cause = Some(number);
            if each.kind != Kind::Spelling && each.finding.environment.is_none() {
                if prober.halves.keeps_transcripts() {
                    let title = each
                        .finding
                        .change
                        .iter()
                        .fold(each.operation.name.clone(), |title, own| format!("{title}: {own}"));
                    findings.transcripts.insert(title, transcripts(prober.halves, &each.operation));
                }
                operations.push((each.operation, each.finding.change.clone().unwrap_or_default()));
            }
            match each.kind {
                Kind::Divergence => findings.divergences.push(each.finding),
                Kind::Violation => findings.violations.push(each.finding),
                Kind::Spelling => findings.spellings.push(each.finding),
            }
        }
    }
    operations
}

/// Of one more run.
fn transcripts(halves: &mut dyn Halves, operation: &Operation) -> Vec<(String, String)> {
    let call = Call { operation: operation.clone(), sides: (0..halves.halves().len()).collect() };
    let observed = halves.observe(&[call], Batch::default()).into_iter().flatten();
    observed.map(|(side, own)| (halves.halves()[side].label.clone(), transcript(operation, &own))).collect()
}
