//! A half under `cargo test`: every operation runs on wiremock, and the core judges it.

use crate::Half;
use crate::transport::{Transport, UNSUPPORTED};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Late, Observation, Outcome};
use sdk_parity_core::protocol::{Done, Interruption, Job};
use sdk_parity_core::report::{HalfSummary, Report, Row, Status};
use std::collections::VecDeque;
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

/// Ended operations whose servers still listen for late requests. Each costs a thread and a few files.
const LISTENING: usize = 32;
const RUNAWAY_CHECK: Duration = Duration::from_millis(20);
/// Values are walked recursively, and may be nested as deep as the limit.
const STACK_BYTES: usize = 16 << 20;

/// Why the gate does not hold.
pub struct Failure {
    message: String,
    /// The same as `parity run --format json`; none if the fixtures cannot be used.
    pub report: Option<serde_json::Value>,
}

impl<Client: 'static, Error: Display + 'static> Half<Client, Error> {
    /// Runs every operation of a fixtures file, and panics with every mismatch unless all hold.
    #[track_caller]
    pub fn test(&self, fixtures: impl AsRef<Path>) {
        if let Err(failure) = self.check(fixtures) {
            panic!("{failure}");
        }
    }

    /// As [`Half::test`], but gives the report, in the form of `parity run --format json`.
    pub fn check(&self, fixtures: impl AsRef<Path>) -> Result<serde_json::Value, Failure> {
        let unusable = |message| Failure { message, report: None };
        let fixtures = Fixtures::read_to_judge(fixtures.as_ref()).map_err(unusable)?;
        // A thread of its own, since the caller may be inside a runtime, which must not block on another.
        let report = thread::scope(|scope| {
            let running =
                thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, || self.run(&fixtures));
            running.map(|running| running.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        });
        let report = report.map_err(|error| unusable(format!("cannot start a thread: {error}")))?;
        let (failed, tolerated): (Vec<_>, Vec<_>) = report
            .results
            .iter()
            .filter(|row| row.status != Status::Pass)
            .partition(|row| report.blocks(row));
        let explained = |row: &Row| explain::row(row, &fixtures.source.name, Paint(false));
        tolerated.into_iter().for_each(|row| println!("{}", explained(row)));
        let plain = serde_json::to_value(&report).map_err(|error| unusable(error.to_string()))?;
        if report.ok {
            return Ok(plain);
        }
        let message = failed.into_iter().map(explained).collect::<Vec<_>>().join("\n\n");
        Err(Failure { message, report: Some(plain) })
    }

    fn run(&self, fixtures: &Fixtures) -> Report {
        let mut profile = self.profile.clone();
        profile.supports.retain(|claimed| UNSUPPORTED.iter().all(|(capability, _)| capability != claimed));
        profile
            .unsupported
            .extend(UNSUPPORTED.map(|(capability, why)| (capability.to_owned(), why.to_owned())));
        let (mut rows, mut listening) = (Vec::new(), VecDeque::new());
        for (index, operation) in fixtures.operations.iter().enumerate() {
            rows.push(profile.preempt(fixtures, index).unwrap_or_else(|| {
                let (observation, transport) = self.observe(operation, index as u64);
                listening.push_back((index, Instant::now(), transport));
                judge::verdict(fixtures, index, &profile.name, &observation)
            }));
            let kept = if rows.len() == fixtures.operations.len() { 0 } else { LISTENING };
            for (index, ended, transport) in listening.drain(..listening.len().saturating_sub(kept)) {
                thread::sleep(Duration::from_millis(fixtures.settle_ms).saturating_sub(ended.elapsed()));
                for what in transport.close() {
                    rows[index].extend(fixtures, vec![Late { id: index as u64, what, stack: None }.into()]);
                }
            }
        }
        rows.extend(profile.audit(fixtures));
        Report::new(fixtures, vec![HalfSummary { name: profile.name, guarded: false }], rows)
    }

    fn observe(&self, operation: &Operation, id: u64) -> (Observation, Transport) {
        let mut job = Job::of(operation, id, &self.profile.name);
        let transport = Transport::start(job.script.take().unwrap_or_default(), &mut job.config);
        let deadline = Instant::now() + Duration::from_millis(job.timeout_ms);
        let (call, (answer, answered)) = (self.call(job), mpsc::channel());
        // Nothing can stop a thread, so one that hangs is left behind.
        _ = thread::Builder::new().name(format!("parity-{id}")).spawn(move || _ = answer.send(call()));
        let interrupted = |why| Done { id, interrupted: Some(why), ..Done::default() };
        let mut done = loop {
            match answered.recv_timeout(RUNAWAY_CHECK) {
                Ok(done) => break done,
                Err(RecvTimeoutError::Disconnected) => break Done::default(),
                Err(_) if transport.is_runaway() => break interrupted(Interruption::Runaway),
                Err(_) if Instant::now() > deadline => break interrupted(Interruption::Timeout),
                Err(_) => {}
            }
        };
        let traffic = transport.finish(&mut done);
        let outcome =
            done.take_outcome().unwrap_or_else(|_| Outcome::crash("its thread did not start", None));
        (Observation { traffic, outcome }, transport)
    }
}

impl Display for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The message itself, since `unwrap` and a test that returns `Err` show this form.
impl fmt::Debug for Failure {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Display::fmt(self, f)
    }
}

impl std::error::Error for Failure {}
