//! One suite and one half under a test runner: the judge runs in the same process.

use crate::Answer;
use crate::runs::{self, Ended, Options, Started};
use parking_lot::Mutex;
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::Profile;
use sdk_parity_core::half::protocol::Job;
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::special;
use sdk_parity_core::report::{Row, Status};
use sdk_parity_core::source::Source;
use sdk_parity_core::text::printable;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

/// Far above the command's ids, so that a half that also registers tests mixes none up.
const FIRST_RUN: u64 = 1 << 40;

static SUITES: Mutex<Vec<Arc<Suite>>> = Mutex::new(Vec::new());
/// For each run, its suite and the index of its operation.
static STARTED: Mutex<BTreeMap<u64, (usize, usize)>> = Mutex::new(BTreeMap::new());

struct Suite {
    fixtures: Fixtures,
    half: Profile,
    /// The half's file, for the command that runs an operation again.
    file: Option<String>,
}

#[derive(Deserialize)]
pub struct Load {
    path: PathBuf,
    /// The file's content, for fixtures that were built in code.
    content: Option<Json>,
    half: Profile,
    file: Option<String>,
}

#[derive(Serialize)]
pub struct Loaded {
    suite: usize,
    settle_ms: u64,
    tests: Vec<Test>,
}

#[derive(Serialize)]
struct Test {
    name: String,
    timeout_ms: u64,
    /// Whether it changes what a whole process shares: its clock, its randomness, its logs or its environment.
    runs_alone: bool,
    /// Present where the verdict is clear without running it.
    #[serde(skip_serializing_if = "Option::is_none")]
    verdict: Option<Verdict>,
}

#[derive(Serialize)]
pub struct Verdict {
    status: Status,
    message: String,
    /// On one line, why it is known or unsupported.
    headline: String,
    /// Those that did not pass, as in a report.
    rows: Vec<Row>,
}

pub fn load(Load { path, content, half, file }: Load) -> Answer<Loaded> {
    let fixtures = match content {
        Some(mut content) => {
            special::require_json(&mut content).map_err(|why| format!("{}: {why}", path.display()))?;
            Fixtures::load_to_judge(Source::new(path.to_string_lossy(), content.to_string()))?
        }
        None => Fixtures::read_to_judge(&path)?,
    };
    let suite = Arc::new(Suite { fixtures, half, file });
    let tests = suite.fixtures.operations.iter().enumerate().map(|(index, operation)| Test {
        name: operation.name.clone(),
        timeout_ms: operation.timeout_ms,
        runs_alone: operation.setting.clock.or(operation.setting.seed).is_some()
            || !operation.setting.secrets.is_empty()
            || !operation.setting.env.is_empty(),
        verdict: suite.half.preempt(&suite.fixtures, index).map(|row| suite.verdict(vec![row])),
    });
    let (tests, settle_ms) = (tests.collect(), suite.fixtures.settle_ms);
    let mut suites = SUITES.lock();
    suites.push(suite);
    Ok(Loaded { suite: suites.len() - 1, settle_ms, tests })
}

pub fn start((number, index, options): (usize, usize, Options)) -> Answer<Started> {
    let suite = find(number)?;
    let operation = suite.fixtures.operations.get(index).ok_or("the fixtures have no such operation")?;
    let id = {
        let mut started = STARTED.lock();
        let id = FIRST_RUN + started.len() as u64;
        started.insert(id, (number, index));
        id
    };
    runs::start(
        Job::of(operation, id, &suite.half).map_err(|_| "this half cannot run that operation")?,
        options,
    )
}

pub fn judge(ended: Ended) -> Answer<Verdict> {
    let done = runs::finish(ended)?;
    let (number, index) =
        STARTED.lock().get(&done.id).copied().ok_or("that operation was not started here")?;
    let suite = find(number)?;
    let observation = done.into_observation(None)?;
    Ok(suite.verdict(vec![judge::verdict(&suite.fixtures, index, &suite.half.name, &observation)]))
}

/// The names of the checks that an operation has passed.
pub fn checks((number, index, row): (usize, usize, Option<Row>)) -> Answer<Vec<String>> {
    Ok(find(number)?
        .fixtures
        .operations
        .get(index)
        .map(|operation| judge::passed_checks(operation, row.as_ref()))
        .unwrap_or_default())
}

/// The verdict on what operations did late and, with `audit`, on the half as a whole.
pub fn close((number, audit): (usize, bool)) -> Answer<Verdict> {
    let suite = find(number)?;
    let started = STARTED.lock();
    let late = sdk_parity_mock::take_late(|id| started.get(&id).is_some_and(|(own, _)| *own == number));
    let late = late
        .into_iter()
        .map(|late| Row::of(&suite.fixtures, started[&late.id].1, &suite.half.name, vec![late.into()]));
    Ok(suite
        .verdict(late.chain(if audit { suite.half.audit(&suite.fixtures) } else { Vec::new() }).collect()))
}

fn find(number: usize) -> Answer<Arc<Suite>> {
    SUITES.lock().get(number).cloned().ok_or_else(|| "those fixtures were not loaded".to_owned())
}

fn headline(row: &Row) -> String {
    let (status, reason) = (row.status.to_string().to_uppercase(), row.reason.as_deref().unwrap_or_default());
    printable(&format!("{status} {} [{}], reason: {reason}", row.operation, row.half)).into_owned()
}

impl Suite {
    fn verdict(&self, mut rows: Vec<Row>) -> Verdict {
        let path = &self.fixtures.name;
        let status = rows.iter().map(|row| row.status).max().unwrap_or(Status::Pass);
        rows.retain(|row| row.status != Status::Pass);
        let headline = rows.first().map(headline).unwrap_or_default();
        let explained = rows.iter_mut().map(|row| {
            row.rerun = self
                .file
                .as_ref()
                .filter(|_| row.status == Status::Fail && row.index.is_some())
                .map(|file| explain::rerun("run", [path.as_str(), "--half", file], &row.operation));
            explain::row(row, path, Paint(false))
        });
        Verdict { status, headline, message: explained.collect::<Vec<_>>().join("\n\n"), rows }
    }
}
