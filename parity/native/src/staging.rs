//! The calls that a binding makes for steps, fakes, ids and virtual time.

use crate::Answer;
use crate::runs::{find, protect_integers, rounds_integers};
use sdk_parity_core::fixture::Attachment;
use sdk_parity_core::json::Json;
use sdk_parity_core::protocol::Done;
use sdk_parity_core::scene::Cue;
use sdk_parity_loopback::Jump;
use serde::Serialize;
use std::time::Duration;

/// What a fake does. Its value is under `input`, where attachments are looked for.
#[derive(Serialize)]
pub struct Played {
    input: Json,
    attachments: Vec<Attachment>,
    throws: Option<String>,
}

pub fn begin_step(id: u64) -> Answer<Option<Cue>> {
    let mut cue = find(id)?.begin_step();
    if let Some(cue) = cue.as_mut().filter(|_| rounds_integers(id)) {
        protect_integers(&mut cue.input, &mut "/input".to_owned(), &mut cue.attachments);
    }
    Ok(cue)
}

/// Takes a step's result or error, in the form of a `done` message.
pub fn end_step(mut done: Done) -> Answer<()> {
    let run = find(done.id)?;
    run.restore(&mut done);
    run.end_step(done.take_outcome()?);
    Ok(())
}

pub fn reach((id, boundary): (u64, String)) -> Answer<bool> {
    find(id).map(|run| run.reach(&boundary))
}

pub fn strike((id, patience_ms): (u64, u64)) -> Answer<()> {
    find(id).map(|run| run.strike(Duration::from_millis(patience_ms)))
}

pub fn jump((id, calm, until_us): (u64, Option<u64>, Option<u64>)) -> Answer<Jump> {
    find(id).map(|run| run.jump(calm, until_us))
}

pub fn call_fake((id, name, args): (u64, String, Json)) -> Answer<Played> {
    let Some(turn) = find(id)?.call_fake(&name, args) else {
        let throws = Some(format!("sdk-parity: the fixture has no further turn for the fake `{name}`"));
        return Ok(Played { input: Json::Null, attachments: Vec::new(), throws });
    };
    let mut played = Played { input: turn.returns, attachments: turn.attachments, throws: turn.throws };
    if rounds_integers(id) {
        protect_integers(&mut played.input, &mut "/input".to_owned(), &mut played.attachments);
    }
    Ok(played)
}

pub fn next_id((id, prefix): (u64, String)) -> Answer<String> {
    find(id)?.next_id(&prefix).ok_or_else(|| "`next_id` was called after its operation had ended".to_owned())
}
