//! `parity survey`: compares SDKs with no fixture. It pairs their methods, calls each pair with the same
//! values made from their types, and compares what they send.

mod baseline;
mod causes;
mod code;
mod confirm;
mod edges;
mod examine;
mod layout;
mod listing;
mod marks;
mod names;
pub mod packages;
mod pairing;
mod report;
mod requests;
mod save;
mod shapes;
mod singles;
mod trial;
mod unasked;
mod values;

pub use baseline::Baseline;
pub use report::Survey;

use examine::{Examined, Twins};
use sdk_parity_core::compare::halves::Halves;
use sdk_parity_core::compare::identity::Identity;
use sdk_parity_core::compare::variation::Variations;
use sdk_parity_core::fixture::{DEFAULT_CLOCK_MS, Fixtures, Operation, Reply, Setting};
use sdk_parity_core::json::Json;
use sdk_parity_core::mask::Mask;
use sdk_parity_core::observation::Request;
use sdk_parity_core::pattern::Pattern;
use sdk_parity_runner::Language;
use sdk_parity_surface::Surface;
use std::collections::HashSet;
use trial::{Given, Run, Trial};
use unasked::{NEW_CLIENT, Unasked};

/// The replies that an API description has for a request: a success, and then an error.
pub type Replies<'a> = &'a mut dyn FnMut(&Request) -> Vec<Reply>;

pub struct Options<'a> {
    /// What the clients are built from, and what is ignored.
    pub blank: Operation,
    /// Each has one call for every half.
    pub pins: &'a [Vec<String>],
    /// Whether a method is to be surveyed.
    pub only: &'a dyn Fn(&str) -> bool,
    pub replies: Replies<'a>,
    /// That of each half, in which its calls are shown.
    pub languages: Vec<Language>,
}

struct Context<'a> {
    halves: &'a mut dyn Halves,
    surfaces: &'a [Surface],
    labels: Vec<String>,
    languages: Vec<Language>,
    blank: Operation,
    unasked: Unasked,
    replies: Replies<'a>,
    identity: Identity,
    mask: Mask,
    /// The differences in the first calls so far.
    seen: HashSet<String>,
    /// Those that only name the SDK.
    set_aside: HashSet<String>,
}

/// The report, and the fixtures for a gate.
pub fn survey<'a>(
    halves: &'a mut dyn Halves,
    surfaces: &'a [Surface],
    options: Options<'a>,
) -> Result<(Survey, Json), String> {
    let Options { blank, pins, only, replies, languages } = options;
    let labels = halves.halves().iter().map(|own| own.label.clone()).collect();
    let (mask, blank) = (Mask::for_operation(&blank), prepared(blank));
    let context = &mut Context {
        unasked: Unasked::observe(halves, &blank),
        halves,
        surfaces,
        labels,
        languages,
        blank,
        replies,
        identity: Identity::default(),
        seen: HashSet::new(),
        set_aside: HashSet::new(),
        mask,
    };
    let mut paired = pairing::pair(context, pins, only)?;
    paired.twins.extend((!context.unasked.is_empty()).then(|| vec![Some(&*NEW_CLIENT); surfaces.len()]));
    let mut examined: Vec<(Twins, Examined)> = Vec::new();
    for twins in &paired.twins {
        context.halves.progress("comparing", examined.len(), paired.twins.len());
        examined.push((twins.clone(), examine::examine(context, twins)));
    }
    let unstable = confirm::in_new_processes(context, &mut examined);
    let report = Survey::new(context, &examined, paired, unstable, only);
    Ok((report, save::fixtures(context, &examined)))
}

/// An operation with no fixture behind it, for clients that are built from this.
pub fn blank(config: &Json) -> Operation {
    Fixtures::with_config(config).operations.remove(0)
}

/// The first request gets `{}` and any other an error, which ends a loop that polls. No wait takes real time.
fn prepared(blank: Operation) -> Operation {
    let setting =
        Setting { clock: Some(DEFAULT_CLOCK_MS), hosts: vec!["*".to_owned()], ..Setting::default() };
    let reply = Reply::json(Pattern::Object(Default::default()));
    let (steps, known) = (Vec::new(), Default::default());
    let mut replying = trial::replying(&blank, &reply);
    replying.expect = None;
    Operation { setting, is_request_only: true, steps, known, ..replying }
}

impl<'a> Context<'a> {
    fn call(&mut self, twins: &Twins, given: Vec<Given<'a>>, timeout_ms: Option<u64>) -> Trial<'a> {
        let operation = |(side, method): (usize, &Option<_>)| {
            let own = trial::operation(&self.blank, (*method)?, side, &given);
            Some((side, Operation { timeout_ms: timeout_ms.unwrap_or(own.timeout_ms), ..own }))
        };
        let operations = twins.iter().enumerate().filter_map(operation).collect();
        Trial { runs: self.run(operations), given }
    }

    fn run(&mut self, operations: Vec<(usize, Operation)>) -> Vec<Run> {
        trial::run(self.halves, operations, &self.unasked)
    }

    fn compare(&mut self, trial: &Trial) -> requests::Compared {
        requests::compare(trial, self.halves.halves(), &mut self.identity, &mut self.set_aside)
    }

    /// What changes when the trial is repeated. Two runs show where, and a third which part of a value.
    fn variations(&mut self, trial: &Trial) -> Variations {
        let mut again = || self.run(trial.runs.iter().map(|own| (own.side, own.operation.clone())).collect());
        let second = again();
        match requests::variations(&[&trial.runs, &second]) {
            none if none.0.is_empty() => none,
            _ => requests::variations(&[&trial.runs, &second, &again()]),
        }
    }
}
