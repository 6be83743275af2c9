//! One half for the length of a command: it gets an observation for every operation, and restarts the
//! half whenever that has crashed, hung or broken the protocol.

use super::HalfSpec;
use super::channel::{Channel, Silence};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::half::Profile;
use sdk_parity_core::observation::{Crash, Late, Observation, Outcome};
use sdk_parity_core::protocol::{Done, FromHalf, Job, Stop, ToHalf};
use sdk_parity_core::report::Row;
use sdk_parity_loopback::{Addressing, Run, take_late};
use std::collections::HashSet;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::Duration;

/// A half with its own transport keeps the time limit itself; this much later it is killed.
const GRACE: Duration = Duration::from_secs(2);
/// How long a half may take to leave, beyond its settling time.
const FAREWELL: Duration = Duration::from_secs(3);

static NEXT_RUN: AtomicU64 = AtomicU64::new(1);

pub struct Session {
    pub spec: HalfSpec,
    /// Empty, but for its name, if the half never started.
    pub profile: Profile,
    /// Its name in reports.
    pub label: String,
    channel: Option<Channel>,
    /// Why the half cannot be started. It is not tried again.
    failure: Option<Crash>,
    has_own_transport: bool,
    settle_ms: u64,
    runs: HashSet<u64>,
    last_run: u64,
    late: Vec<Late>,
}

impl Session {
    pub fn start(spec: HalfSpec, settle_ms: u64) -> Session {
        let mut profile = Profile { name: spec.default_name(), ..Profile::default() };
        let (channel, failure, has_own_transport) = match Channel::open(&spec) {
            Ok((channel, hello)) => {
                let name = if spec.name.is_some() || hello.half.name.is_empty() {
                    profile.name
                } else {
                    hello.half.name.clone()
                };
                profile =
                    Profile { name, guarded: hello.half.guarded && hello.package.is_some(), ..hello.half };
                (Some(channel), None, hello.package.is_some())
            }
            Err(failure) => (None, Some(failure), false),
        };
        let (label, runs, late) = (profile.name.clone(), HashSet::new(), Vec::new());
        Session {
            spec,
            profile,
            label,
            channel,
            failure,
            has_own_transport,
            settle_ms,
            runs,
            last_run: 0,
            late,
        }
    }

    /// Why the half cannot be started, if it cannot.
    pub fn failure(&self) -> Option<&Crash> {
        self.failure.as_ref()
    }

    /// The verdict on an operation that is unsupported or has no handler.
    pub fn preempt(&self, fixtures: &Fixtures, index: usize) -> Option<Row> {
        self.failure().is_none().then(|| self.profile.preempt(fixtures, index))?
    }

    /// Runs one operation. The id is the one that a [`Late`] of this run will carry.
    pub fn observe(&mut self, operation: &Operation) -> (u64, Observation) {
        loop {
            let id = NEXT_RUN.fetch_add(1, Ordering::Relaxed);
            let is_fresh = self.channel.is_none();
            if let Some(observation) = self.attempt(operation, id, is_fresh) {
                self.runs.insert(id);
                return (id, observation);
            }
        }
    }

    /// Lets the half settle and leave, and gives all that its operations did late.
    pub fn finish(&mut self) -> Vec<Late> {
        self.dismiss();
        self.late.extend(take_late(|id| self.runs.contains(&id)));
        std::mem::take(&mut self.late)
    }

    /// None if an earlier operation spoilt this one, which must then run again in a fresh process.
    fn attempt(&mut self, operation: &Operation, id: u64, is_fresh: bool) -> Option<Observation> {
        let mut channel = match self.take_channel() {
            Ok(channel) => channel,
            Err(failure) => return Some(Observation::without_traffic(Outcome::Crash(failure))),
        };
        let mut job = Job::of(operation, id, &self.profile.name);
        let script = job.script.take_if(|_| !self.has_own_transport);
        let run = match script
            .map(|script| Run::start(id, script, &mut job.config, Addressing::Rewritten))
            .transpose()
        {
            Ok(run) => run,
            Err(error) => {
                return Some(Observation::without_traffic(Outcome::crash(
                    format!("cannot listen on 127.0.0.1: {error}"),
                    None,
                )));
            }
        };
        channel.send(&ToHalf::Run(Box::new(job)));
        let patience =
            Duration::from_millis(operation.timeout_ms) + if run.is_some() { Duration::ZERO } else { GRACE };
        let mut received = channel.receive(patience, || run.as_ref().is_some_and(|run| run.is_runaway()));
        let mut traffic = run.as_ref().map(|run| run.finish());
        if let (Some(run), Ok(FromHalf::Done(done))) = (&run, &mut received) {
            run.restore(done);
        }
        let outcome = match received {
            Ok(FromHalf::Done(done)) if !is_fresh && self.runs.contains(&done.id) => {
                self.blame(done.id, "the half answered twice".to_owned(), channel);
                return None;
            }
            Ok(FromHalf::Done(mut done)) => {
                traffic.iter_mut().for_each(|traffic| traffic.exposed = done.exposed.take());
                traffic = traffic.or(done.traffic.take());
                let outcome = if traffic.is_some() {
                    self.outcome_of(&mut done, id)
                } else {
                    Err("its answer has no `traffic`".to_owned())
                };
                match outcome {
                    Ok(outcome) => self.keep(channel, outcome),
                    Err(why) => crash(&why, channel),
                }
            }
            Ok(_) => crash("it sent a message other than `done`", channel),
            Err(Silence::Deadline) => Outcome::Timeout { log: Some(channel.process.last_words()) },
            Err(Silence::Abandoned) => Outcome::Stopped,
            Err(silence) => crash(&channel.describe(silence), channel),
        };
        Some(Observation { traffic: traffic.unwrap_or_default(), outcome })
    }

    fn outcome_of(&mut self, done: &mut Done, id: u64) -> Result<Outcome, String> {
        if done.id != id {
            return Err("it answered out of order, with the id of an operation that it was not asked to run"
                .to_owned());
        }
        self.last_run = id;
        self.late.append(&mut done.late);
        Ok(done.take_outcome()?)
    }

    /// Keeps the process for the next operation, unless a handler is still at large in it.
    fn keep(&mut self, channel: Channel, outcome: Outcome) -> Outcome {
        self.channel = Some(channel);
        if matches!(outcome, Outcome::Timeout { .. } | Outcome::Stopped) {
            self.dismiss();
        }
        outcome
    }

    fn take_channel(&mut self) -> Result<Channel, Crash> {
        match (self.channel.take(), &self.failure) {
            (Some(channel), _) => Ok(channel),
            (None, Some(failure)) => Err(failure.clone()),
            (None, None) => Channel::open(&self.spec)
                .map(|(channel, _)| channel)
                .inspect_err(|failure| self.failure = Some(failure.clone())),
        }
    }

    fn dismiss(&mut self) {
        let Some(mut channel) = self.channel.take() else { return };
        let settle = Duration::from_millis(self.settle_ms);
        let last = if self.has_own_transport {
            channel.send(&ToHalf::Stop(Stop { settle_ms: self.settle_ms }));
            channel.receive(settle + FAREWELL, || false)
        } else {
            std::thread::sleep(settle);
            channel.process.close_stdin();
            channel.receive(FAREWELL, || false)
        };
        let why = match last {
            Ok(FromHalf::Bye(bye)) => {
                self.late.extend(bye.late);
                // Its exit hooks, such as a coverage tool's, get their moment.
                channel.process.exit_status(FAREWELL);
                return;
            }
            Err(Silence::Ended)
                if !self.has_own_transport
                    && channel.process.exit_status(FAREWELL).is_some_and(|status| status.success()) =>
            {
                return;
            }
            Err(Silence::Deadline) if !self.has_own_transport => return,
            Ok(FromHalf::Done(done)) if self.runs.contains(&done.id) => {
                return self.blame(done.id, "the half answered twice".to_owned(), channel);
            }
            Ok(_) => "it sent a message that nothing asked for".to_owned(),
            Err(silence) => channel.describe(silence),
        };
        self.blame(self.last_run, format!("the half failed: {why}"), channel);
    }

    fn blame(&mut self, id: u64, what: String, channel: Channel) {
        self.late.push(Late { id, what, stack: Some(channel.process.last_words()) });
    }
}

fn crash(why: &str, channel: Channel) -> Outcome {
    Outcome::crash(format!("the half failed: {why}"), Some(channel.process.last_words()))
}
