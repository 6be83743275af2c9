//! The calls that a binding makes while an operation runs: for commands, fakes, ids and virtual time.

use crate::Answer;
use crate::runs::{find, protect_integers, rounds_integers};
use parking_lot::Mutex;
use sdk_parity_core::fixture::InterruptionKind;
use sdk_parity_core::half::command::Command;
use sdk_parity_core::json::Json;
use sdk_parity_mock::{FakeAnswer, Jump};
use sdk_parity_surface::{Caller, Instruction};
use serde_json::value::RawValue;
use std::collections::BTreeMap;
use std::time::Duration;

/// The call by name that is under way in each run.
static CALLS: Mutex<BTreeMap<u64, Caller>> = Mutex::new(BTreeMap::new());

pub fn next((id, answer): (u64, Box<RawValue>)) -> Answer<Option<Instruction>> {
    let (run, rounds_integers) = (find(id)?, rounds_integers(id));
    let mut caller = CALLS.lock().remove(&id).unwrap_or_else(|| Caller::new(rounds_integers));
    let mut next =
        caller.next(answer.get(), |event| run.next_command(event)).map_err(|error| error.to_string())?;
    match &mut next {
        Some(Instruction::Command(Command::Call { input, attachments, .. })) if rounds_integers => {
            protect_integers(input, &mut "/input".to_owned(), attachments)
        }
        Some(Instruction::Request(_)) => _ = CALLS.lock().insert(id, caller),
        _ => {}
    }
    Ok(next)
}

pub fn forget(id: u64) {
    CALLS.lock().remove(&id);
}

pub fn reach((id, boundary): (u64, String)) -> Answer<bool> {
    find(id).map(|run| run.reach(&boundary))
}

pub fn interruption(id: u64) -> Answer<Option<InterruptionKind>> {
    find(id).map(|run| run.interruption())
}

/// `can_hang_up` tells whether the client learns of a cancellation while it waits for its reply.
pub fn interrupted((id, can_hang_up): (u64, bool)) -> Answer<()> {
    const TO_HANG_UP: Duration = Duration::from_secs(1);
    find(id).map(|run| run.note_interruption(if can_hang_up { TO_HANG_UP } else { Duration::ZERO }))
}

pub fn jump((id, wakeups, until_us): (u64, Option<u64>, Option<u64>)) -> Answer<Jump> {
    find(id).map(|run| run.jump(wakeups, until_us))
}

pub fn call_fake((id, name, args): (u64, String, Json)) -> Answer<FakeAnswer> {
    let mut answer = find(id)?.call_fake(&name, args);
    if rounds_integers(id) {
        protect_integers(&mut answer.input, &mut "/input".to_owned(), &mut answer.attachments);
    }
    Ok(answer)
}

pub fn next_id((id, prefix): (u64, String)) -> Answer<String> {
    find(id)?.next_id(&prefix).ok_or_else(|| "`next_id` was called after its operation had ended".to_owned())
}
