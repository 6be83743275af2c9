//! A half under `cargo test`: every operation runs on the mock, and the core judges it.

use crate::Half;
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::fixture::{Fixtures, Operation};
use sdk_parity_core::half::protocol::{Done, Job};
use sdk_parity_core::half::{Profile, RunningHalf, judge_half};
use sdk_parity_core::observation::{Crash, CrashKind, Late, Observation, Outcome};
use sdk_parity_core::report::{Report, Row, Status};
use sdk_parity_mock::{Addressing, Run, take_late};
use std::fmt::{self, Display};
use std::path::Path;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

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
        let explained = |row: &Row| explain::row(row, &fixtures.name, Paint(false));
        tolerated.into_iter().for_each(|row| println!("{}", explained(row)));
        let plain = serde_json::to_value(&report).map_err(|error| unusable(error.to_string()))?;
        if report.ok {
            return Ok(plain);
        }
        let message = failed.into_iter().map(explained).collect::<Vec<_>>().join("\n\n");
        Err(Failure { message, report: Some(plain) })
    }

    fn run(&self, fixtures: &Fixtures) -> Report {
        let settle = Duration::from_millis(fixtures.settle_ms);
        let mut running = InProcess { half: self, settle, runs: Vec::new() };
        let rows = judge_half(fixtures, 0..fixtures.operations.len(), &mut running, 1);
        Report::new(fixtures, vec![self.profile.summary(&self.profile.name)], rows)
    }
}

struct InProcess<'a, Client, Error> {
    half: &'a Half<Client, Error>,
    settle: Duration,
    runs: Vec<u64>,
}

impl<Client: 'static, Error: Display + 'static> RunningHalf for InProcess<'_, Client, Error> {
    fn profile(&self) -> &Profile {
        &self.half.profile
    }

    fn finish(&mut self) -> Vec<Late> {
        thread::sleep(self.settle);
        take_late(|id| self.runs.binary_search(&id).is_ok())
    }

    fn observe(&mut self, operation: &Operation) -> (u64, Observation) {
        let id = Run::new_id();
        self.runs.push(id);
        let failed = |crash| Observation::without_traffic(Outcome::Crash(crash));
        (id, self.call(operation, id).unwrap_or_else(failed))
    }
}

impl<Client: 'static, Error: Display + 'static> InProcess<'_, Client, Error> {
    fn call(&self, operation: &Operation, id: u64) -> Result<Observation, Crash> {
        let mut job = Job::of(operation, id, self.profile())?;
        if !job.env.is_empty() {
            let why = "a test cannot safely set `env` in its own process: use `parity run`, or list `env` as unsupported";
            return Err(Crash::new(CrashKind::Other, why));
        }
        let run = Run::start(
            id,
            job.script.take().unwrap_or_default(),
            &mut job.config,
            &mut job.env,
            Addressing::Rewritten,
        )
        .map_err(|error| Crash::new(CrashKind::Other, format!("cannot listen on 127.0.0.1: {error}")))?;
        let deadline = Instant::now() + Duration::from_millis(job.timeout_ms);
        let (call, (answer, answered)) = (self.half.call(job), mpsc::channel());
        // Nothing can stop a thread, so one that hangs is left behind.
        _ = thread::Builder::new().name(format!("parity-{id}")).spawn(move || _ = answer.send(call()));

        let mut done = loop {
            match answered.recv_timeout(RUNAWAY_CHECK) {
                Ok(done) => break done,
                Err(RecvTimeoutError::Disconnected) => {
                    break Done::of(id, Outcome::crash("its thread did not start", None));
                }
                Err(_) if run.is_runaway() => break Done::of(id, Outcome::Stopped),
                Err(_) if Instant::now() > deadline => break Done::of(id, Outcome::Timeout { log: None }),
                Err(_) => {}
            }
        };
        let traffic = run.finish();
        run.restore(&mut done);
        done.into_observation(Some(traffic)).map_err(|why| Crash::new(CrashKind::Other, why))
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
