//! One half for the length of a command: it gets an observation for every operation, and restarts the
//! half whenever that has crashed, hung or broken the protocol.

use super::channel::{Channel, NoMessage};
use super::packages::packages;
use super::proxying::Proxying;
use super::{HalfSpec, commanding};
use sdk_parity_core::fixture::{Call, Env, Fixtures, Operation};
use sdk_parity_core::half::protocol::{Done, FromHalf, Hello, Job, Stop, ToHalf, Urls};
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
    takes_commands: bool,
    /// Whether an operation expected requests, and none reached the proxy.
    pub(crate) has_missed_proxy: bool,
    settle_ms: u64,
    /// The operation of each run, for what it does late.
    runs: HashMap<u64, String>,
    last_run: u64,
    late: Vec<Late>,
}

impl Session {
    pub fn start(mut spec: HalfSpec, settle_ms: u64) -> Session {
        if spec.launch.language().is_some_and(|own| !own.has_own_transport()) {
            spec.urls.get_or_insert(Urls::Proxy);
        }
        let name = spec.default_name();
        let mut session = Session {
            spec,
            profile: Profile { name: name.clone(), ..Profile::default() },
            label: name,
            keeps_transcripts: false,
            sources: Vec::new(),
            channel: None,
            failure: None,
            has_own_transport: false,
            takes_commands: false,
            has_missed_proxy: false,
            settle_ms,
            runs: HashMap::new(),
            last_run: 0,
            late: Vec::new(),
        };
        match session.open_first() {
            Ok((channel, hello)) => {
                session.channel = Some(channel);
                session.greet(hello);
            }
            Err(failure) => session.failure = Some(failure),
        }
        session
    }

    fn open_first(&mut self) -> Result<(Channel, Hello), Crash> {
        let (channel, hello) = Channel::open(&self.spec, &Env::default())?;
        match (self.spec.urls, hello.urls) {
            (Some(_), _) if hello.package.is_some() => Err(Crash::new(
                CrashKind::Other,
                "a TypeScript or Python half steers its own client: remove `urls` from parity.toml",
            )),
            // A process reads its proxy when it starts.
            (None, Some(Urls::Proxy)) => {
                drop(channel);
                self.spec.urls = hello.urls;
                Channel::open(&self.spec, &Env::default())
            }
            _ => Ok((channel, hello)),
        }
    }

    fn greet(&mut self, Hello { half, package, takes_commands, imports, .. }: Hello) {
        (self.has_own_transport, self.takes_commands) = (package.is_some(), takes_commands.is_some());
        if self.spec.name.is_none() && !half.name.is_empty() {
            self.label.clone_from(&half.name);
        }
        self.profile = Profile {
            name: self.label.clone(),
            guarded: half.guarded && self.has_own_transport,
            calls_by_name: half.calls_by_name && (self.has_own_transport || self.takes_commands),
            cancels_in_real_time: self.takes_commands,
            plays_steps: self.has_own_transport || self.takes_commands,
            is_proxied: self.spec.urls == Some(Urls::Proxy),
            ..half
        };
        if let Some(file) = self.spec.launch.path().filter(|_| self.has_own_transport) {
            self.profile.packages = packages(file, &imports);
            self.sources = imports.iter().map(PathBuf::from).chain([file.to_owned()]).collect();
        }
    }

    /// A proxy guards only a client that uses it. So that is claimed once it has been seen, and never
    /// again after an operation whose requests did not come.
    fn note_guarding(&mut self, operation: &Operation, Observation { traffic, outcome }: &Observation) {
        let is_seen = !traffic.requests.is_empty() || traffic.refused > 0;
        let could_send = operation.exchanges.iter().any(|own| own.times.least > 0)
            && !matches!(outcome, Outcome::Crash(_));
        self.has_missed_proxy |= could_send && !is_seen;
        self.profile.guarded = (self.profile.guarded || is_seen) && !self.has_missed_proxy;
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
                if self.spec.urls == Some(Urls::Proxy) {
                    self.note_guarding(operation, &observation);
                }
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
        let mut script = job.script.take_if(|_| !self.has_own_transport);
        let callee = script.as_mut().and_then(|own| own.callee.take()).filter(|_| self.takes_commands);
        let call = callee
            .map(|own| Call::new(own, std::mem::take(&mut job.input), std::mem::take(&mut job.attachments)));
        let addressing =
            if self.spec.urls == Some(Urls::Proxy) { Addressing::Proxied } else { Addressing::Rewritten };
        let run = match script
            .map(|script| Run::start(id, script, &mut job.config, &mut job.env, addressing))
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
        if let Some((Proxying { proxy, .. }, run)) = channel.proxying.as_ref().zip(run.as_ref()) {
            // Before the first operation, no host is served.
            let refused = proxy.serve(run).finish().escaped;
            refused.iter().for_each(|what| run.escape(&format!("as the half started, {what}")));
        }
        let exposes = job.expose;
        channel.send(&ToHalf::Run(Box::new(job)));
        let limit =
            Duration::from_millis(operation.timeout_ms) + if run.is_some() { Duration::ZERO } else { GRACE };
        let mut received = match run.as_ref().zip(call) {
            Some((run, call)) => commanding::perform(&mut channel, run, call, limit, exposes)
                .map(|done| FromHalf::Done(Box::new(done))),
            None => channel.receive(limit, || run.as_ref().is_some_and(|run| run.is_runaway())),
        };
        let has_concluded = self.takes_commands && received.is_ok();
        let traffic = run.as_ref().filter(|_| !has_concluded).map(|run| run.finish());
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
