//! The operations that this process has started, and the calls that its socket hook makes about them.

use crate::{Answer, watchdog};
use parking_lot::Mutex;
use sdk_parity_core::fixture::{Attachment, AttachmentKind, Call};
use sdk_parity_core::half::protocol::{Done, Interruption, Job};
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::{Crash, Exposed, Outcome};
use sdk_parity_mock::{Addressing, Link, Route, Run};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::Arc;

/// Ended runs stay, since a timer that one left behind may fire at any time.
static RUNS: Mutex<BTreeMap<u64, (Arc<Run>, Options)>> = Mutex::new(BTreeMap::new());

/// For each operation that is running, whether it has `env`.
static UNDER_WAY: Mutex<BTreeMap<u64, bool>> = Mutex::new(BTreeMap::new());

/// What a binding asks for when it starts an operation.
#[derive(Clone, Copy, Deserialize)]
pub struct Options {
    rewrite_urls: bool,
    /// The hook reports the bytes that its client has dealt with.
    paces: bool,
    /// The language's JSON parser rounds integers to doubles.
    rounds_integers: bool,
    /// End the process if the operation blocks it. Off under a debugger.
    watchdog: bool,
}

#[derive(Serialize)]
pub struct Started {
    job: Job,
    /// Whether the hook should call `consumed` for this operation.
    paced: bool,
    /// Where virtual time starts, in milliseconds since 1970.
    clock: Option<u64>,
    has_steps: bool,
}

/// What a binding says at the end of an operation. With neither `crash` nor `interrupted`, it has carried
/// out every command.
#[derive(Deserialize)]
pub struct Ended {
    id: u64,
    crash: Option<Crash>,
    interrupted: Option<Interruption>,
    exposed: Option<Exposed>,
}

pub fn start(mut job: Job, options: Options) -> Answer<Started> {
    let mut script = job.script.take().ok_or("the command sent no reply script")?;
    let callee = script.callee.take().ok_or("the command sent nothing to call")?;
    let paced = options.paces && !options.rewrite_urls && script.streams();
    let (clock, has_steps) = (script.clock.filter(|_| !options.rewrite_urls), !script.steps.is_empty());
    let addressing = if options.rewrite_urls { Addressing::Rewritten } else { Addressing::Steered { paced } };
    claim_environment(job.id, !job.env.is_empty())?;
    let run = Run::start(job.id, script, &mut job.config, &mut job.env, addressing).map_err(no_loopback)?;
    run.drive(Call::new(callee, std::mem::take(&mut job.input), std::mem::take(&mut job.attachments)));
    RUNS.lock().insert(job.id, (run, options));
    if options.rounds_integers {
        protect_integers(&mut job.config, &mut "/config".to_owned(), &mut job.attachments);
    }
    if options.watchdog {
        watchdog::arm(job.id, &job.operation, job.timeout_ms);
    }
    Ok(Started { job, paced, clock, has_steps })
}

/// A process has one environment, so no operation may run beside one that changes it.
fn claim_environment(id: u64, has_env: bool) -> Answer<()> {
    let mut under_way = UNDER_WAY.lock();
    if under_way.values().any(|other| has_env || *other) {
        return Err(
            "an operation with `env` cannot run at the same time as another in one process".to_owned()
        );
    }
    under_way.insert(id, has_env);
    Ok(())
}

/// Ends the run, and gives the half's whole answer.
pub fn finish(Ended { id, crash, interrupted, exposed }: Ended) -> Answer<Done> {
    watchdog::disarm(id);
    UNDER_WAY.lock().remove(&id);
    crate::driving::forget(id);
    let cut_short = crash.map(Outcome::Crash).or(interrupted.map(Outcome::from));
    Ok(Done { exposed, ..find(id)?.conclude(cut_short) })
}

pub fn route((id, host, port): (u64, String, u16)) -> Answer<Option<u16>> {
    Ok(match find(id)?.route(&host, port).map_err(no_loopback)? {
        Route::Port(port) => Some(port),
        Route::Escaped => None,
    })
}

pub fn adopt((id, server_port, client_port): (u64, u16, u16)) -> Answer<()> {
    find(id).map(|run| run.adopt(Link { server_port, client_port }))
}

pub fn consumed((server_port, client_port, bytes): (u16, u16, u64)) -> Answer<()> {
    sdk_parity_mock::consumed(Link { server_port, client_port }, bytes);
    Ok(())
}

pub fn escape((id, what): (u64, String)) -> Answer<()> {
    find(id).map(|run| run.escape(&what))
}

pub fn crash_late((id, message, stack): (u64, String, String)) -> Answer<()> {
    find(id).map(|run| run.crash_late(message, stack))
}

pub fn is_runaway(id: u64) -> Answer<bool> {
    find(id).map(|run| run.is_runaway())
}

pub fn rounds_integers(id: u64) -> bool {
    RUNS.lock().get(&id).is_some_and(|(_, options)| options.rounds_integers)
}

pub fn find(id: u64) -> Answer<Arc<Run>> {
    RUNS.lock()
        .get(&id)
        .map(|(run, _)| run.clone())
        .ok_or_else(|| format!("no operation was started with the id {id}"))
}

fn no_loopback(error: std::io::Error) -> String {
    format!("sdk-parity cannot listen on 127.0.0.1: {error}")
}

/// Turns each integer that a double would round into a string, and lists it as an attachment.
pub fn protect_integers(value: &mut Json, at: &mut String, attachments: &mut Vec<Attachment>) {
    let mut descend = |step: &str, child: &mut Json| {
        let length = at.len();
        pointer::push(at, step);
        protect_integers(child, at, attachments);
        at.truncate(length);
    };
    match value {
        Json::Array(items) => {
            let suspects = items.iter_mut().enumerate().filter(|(_, item)| may_be_rounded(item));
            suspects.for_each(|(index, item)| descend(&index.to_string(), item))
        }
        Json::Object(entries) => entries
            .iter_mut()
            .filter(|(_, item)| may_be_rounded(item))
            .for_each(|(key, item)| descend(key, item)),
        Json::Number(number) if number.is_big_integer() => {
            *value = number.as_str().into();
            attachments.push(Attachment { at: at.clone(), kind: AttachmentKind::Integer });
        }
        _ => {}
    }
}

fn may_be_rounded(value: &Json) -> bool {
    match value {
        Json::Number(number) => number.is_big_integer(),
        other => matches!(other, Json::Array(_) | Json::Object(_)),
    }
}
