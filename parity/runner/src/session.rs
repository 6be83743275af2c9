//! One half for the length of a command: it gets an observation for every operation, and restarts the
//! half whenever that has crashed, hung or broken the protocol.

use super::channel::{Channel, NoMessage};
use super::packages::packages;
use super::{HalfSpec, Launch};
use sdk_parity_core::fixture::{Env, Fixtures, Operation};
use sdk_parity_core::half::protocol::{Done, FromHalf, Job, Stop, ToHalf};
use sdk_parity_core::half::{Profile, RunningHalf};
use sdk_parity_core::observation::{Crash, CrashKind, Late, Observation, Outcome, Traffic};
use sdk_parity_core::report::Row;
use sdk_parity_mock::{Addressing, Run, take_late};
use std::collections::HashMap;
use std::path::PathBuf;
use std::time::Duration;

/// A half with its own transport keeps the time limit itself; this much later it is killed.
const GRACE: Duration = Duration::from_secs(2);
/// How long a half may take to leave, beyond its settling time.
const EXIT_WAIT: Duration = Duration::from_secs(3);

pub struct Session {
    pub spec: HalfSpec,
    /// Empty, but for its name, if the half never started.
    pub profile: Profile,
    /// Its name in reports.
    pub label: String,
    pub(crate) keeps_transcripts: bool,
    /// Its file, and those that it imports.
    pub(crate) sources: Vec<PathBuf>,
    channel: Option<Channel>,
    /// Why the half cannot be started. It is not tried again.
    failure: Option<Crash>,
    has_own_transport: bool,
    settle_ms: u64,
    /// The operation of each run, for what it does late.
    runs: HashMap<u64, String>,
    last_run: u64,
    late: Vec<Late>,
}

impl Session {
    pub fn start(spec: HalfSpec, settle_ms: u64) -> Session {
        let mut profile = Profile { name: spec.default_name(), ..Profile::default() };
        let mut sources = Vec::new();
        let (channel, failure, has_own_transport) = match Channel::open(&spec, &Env::default()) {
            Ok((channel, hello)) => {
                let name = if spec.name.is_some() || hello.half.name.is_empty() {
                    profile.name
                } else {
                    hello.half.name.clone()
                };
                profile =
                    Profile { name, guarded: hello.half.guarded && hello.package.is_some(), ..hello.half };
                if let Launch::Node { file, .. } | Launch::Python { file, .. } = &spec.launch {
                    profile.packages = packages(file, &hello.imports);
                    sources = hello.imports.iter().map(PathBuf::from).chain([file.clone()]).collect();
                }
                profile.calls_by_name &= hello.package.is_some();
                (Some(channel), None, hello.package.is_some())
            }
            Err(failure) => (None, Some(failure), false),
        };
        let (label, runs, late) = (profile.name.clone(), HashMap::new(), Vec::new());
        Session {
            spec,
            profile,
            label,
            keeps_transcripts: false,
            sources,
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

    /// The name of the operation that a run was of.
    pub fn operation_of(&self, run: u64) -> Option<&String> {
        self.runs.get(&run)
    }
}

impl RunningHalf for Session {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn preempt(&self, fixtures: &Fixtures, index: usize) -> Option<Row> {
        self.failure().is_none().then(|| self.profile.preempt(fixtures, index))?
    }

    fn observe(&mut self, operation: &Operation) -> (u64, Observation) {
        loop {
            let id = Run::new_id();
            let is_fresh = self.channel.is_none();
            if let Some(observation) = self.attempt(operation, id, is_fresh) {
                self.runs.insert(id, operation.name.clone());
                return (id, observation);
            }
        }
    }

    fn keeps_transcripts(&self) -> bool {
        self.keeps_transcripts
    }

    fn finish(&mut self) -> Vec<Late> {
        self.stop();
        self.late.extend(take_late(|id| self.runs.contains_key(&id)));
        std::mem::take(&mut self.late)
    }
}

impl Session {
    /// None if an earlier operation spoiled this one, which must then run again in a fresh process.
    fn attempt(&mut self, operation: &Operation, id: u64, is_fresh: bool) -> Option<Observation> {
        let mut job = match (Job::of(operation, id, &self.profile), &self.failure) {
            (_, Some(failure)) => return Some(Observation::without_traffic(Outcome::Crash(failure.clone()))),
            (Err(crash), _) => return Some(Observation::without_traffic(Outcome::Crash(crash))),
            (Ok(job), _) => job,
        };
        let script = job.script.take_if(|_| !self.has_own_transport);
        let run = match script
            .map(|script| Run::start(id, script, &mut job.config, &mut job.env, Addressing::Rewritten))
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
        // Only a new process can be given an environment from outside.
        let env = if self.has_own_transport { Env::default() } else { std::mem::take(&mut job.env) };
        let mut channel = match self.take_channel(&env) {
            Ok(channel) => channel,
            Err(failure) => {
                run.inspect(|run| _ = run.finish());
                return Some(Observation::without_traffic(Outcome::Crash(failure)));
            }
        };
        channel.send(&ToHalf::Run(Box::new(job)));
        let limit =
            Duration::from_millis(operation.timeout_ms) + if run.is_some() { Duration::ZERO } else { GRACE };
        let mut received = channel.receive(limit, || run.as_ref().is_some_and(|run| run.is_runaway()));
        let traffic = run.as_ref().map(|run| run.finish());
        if let (Some(run), Ok(FromHalf::Done(done))) = (&run, &mut received) {
            run.restore(done);
        }
        let outcome = match received {
            Ok(FromHalf::Done(done)) if !is_fresh && self.runs.contains_key(&done.id) => {
                self.note_failure(done.id, "the half answered twice".to_owned(), channel);
                return None;
            }
            Ok(FromHalf::Done(done)) => match self.read_answer(*done, id, traffic) {
                Ok(observation) => {
                    self.channel = Some(channel);
                    // Its handler may still be running in that process.
                    if matches!(observation.outcome, Outcome::Timeout { .. } | Outcome::Stopped)
                        || !env.is_empty()
                    {
                        self.stop();
                    }
                    return Some(observation);
                }
                Err(why) => return Some(Observation::without_traffic(crash(why, channel))),
            },
            Ok(_) => crash("it sent a message other than `done`", channel),
            Err(NoMessage::Deadline) => Outcome::Timeout { log: Some(channel.process.stop_and_read_log()) },
            Err(NoMessage::Abandoned) => Outcome::Stopped,
            Err(cause) => crash(&channel.describe(cause), channel),
        };
        Some(Observation { traffic: traffic.unwrap_or_default(), outcome })
    }

    fn read_answer(
        &mut self,
        mut done: Done,
        id: u64,
        traffic: Option<Traffic>,
    ) -> Result<Observation, &'static str> {
        if done.id != id {
            return Err("it answered out of order, with the id of an operation that it was not asked to run");
        }
        self.last_run = id;
        self.late.append(&mut done.late);
        done.into_observation(traffic)
    }

    fn take_channel(&mut self, env: &Env) -> Result<Channel, Crash> {
        if !env.is_empty() {
            self.stop();
            return Channel::open(&self.spec, env).map(|(channel, _)| channel);
        }
        match (self.channel.take(), &self.failure) {
            (Some(channel), _) => Ok(channel),
            (None, Some(failure)) => Err(failure.clone()),
            (None, None) => Channel::open(&self.spec, env)
                .map(|(channel, _)| channel)
                .inspect_err(|failure| self.failure = Some(failure.clone())),
        }
    }

    fn stop(&mut self) {
        let Some(mut channel) = self.channel.take() else { return };
        let settle = Duration::from_millis(self.settle_ms);
        let last = if self.has_own_transport {
            channel.send(&ToHalf::Stop(Stop { settle_ms: self.settle_ms }));
            channel.receive(settle + EXIT_WAIT, || false)
        } else {
            std::thread::sleep(settle);
            channel.process.close_stdin();
            channel.receive(EXIT_WAIT, || false)
        };
        let why = match last {
            Ok(FromHalf::Bye(bye)) => {
                self.late.extend(bye.late);
                // Its exit hooks, such as a coverage tool's, get their moment.
                channel.process.exit_status(EXIT_WAIT);
                return;
            }
            Err(NoMessage::Ended)
                if !self.has_own_transport
                    && channel.process.exit_status(EXIT_WAIT).is_some_and(|status| status.success()) =>
            {
                return;
            }
            Err(NoMessage::Deadline) if !self.has_own_transport => return,
            Ok(FromHalf::Done(done)) if self.runs.contains_key(&done.id) => {
                return self.note_failure(done.id, "the half answered twice".to_owned(), channel);
            }
            Ok(_) => "it sent a message that nothing asked for".to_owned(),
            Err(cause) => channel.describe(cause),
        };
        self.note_failure(self.last_run, format!("the half failed: {why}"), channel);
    }

    fn note_failure(&mut self, id: u64, what: String, channel: Channel) {
        self.late.push(Late { id, what, stack: Some(channel.process.stop_and_read_log()) });
    }
}

fn crash(why: &str, channel: Channel) -> Outcome {
    let (message, stack) = (format!("the half failed: {why}"), Some(channel.process.stop_and_read_log()));
    Outcome::Crash(Crash { kind: CrashKind::Process, message, stack })
}
