//! Takes a half with no native code through one operation. The driver and the binding of arguments are
//! the ones that the Node and Python packages carry; here their commands travel over the half's pipes.

use crate::channel::{Channel, NoMessage};
use sdk_parity_core::fixture::Call;
use sdk_parity_core::half::command::Ask;
use sdk_parity_core::half::protocol::{Done, FromHalf};
use sdk_parity_core::observation::Outcome;
use sdk_parity_mock::Run;
use sdk_parity_surface::Caller;
use serde_json::json;
use std::time::{Duration, Instant};

/// How long a cancelled client gets to hang up, before its reply goes on.
const TO_HANG_UP: Duration = Duration::from_secs(1);
/// How long a client gets to read what came before the moment of its cancellation.
const TO_READ: Duration = Duration::from_millis(100);

/// The half has been sent its job.
pub fn perform(
    channel: &mut Channel,
    run: &Run,
    call: Call,
    limit: Duration,
    exposes: bool,
) -> Result<Done, NoMessage> {
    run.drive(call);
    run.cancel_in_real_time();
    if exposes {
        channel.process.start_capture();
    }
    let mut half = Commanded { channel, run, deadline: Instant::now() + limit, fault: None };
    let (mut caller, mut event) = (Caller::new(false), "\"ready\"".to_owned());
    let unreadable = |error| NoMessage::Garbled(format!("its answer to a command cannot be read: {error}"));
    while let Some(instruction) = caller.next(&event, |own| run.next_command(own)).map_err(unreadable)? {
        half.channel.send(&instruction);
        event = half.answer()?;
    }
    half.channel.send(&json!({"command": "end"}));
    let mut exposed: Vec<(String, String)> = serde_json::from_str(&half.answer()?).map_err(unreadable)?;
    if exposes {
        let logs = half.channel.process.end_capture();
        exposed.push((
            "/logs".to_owned(),
            logs.ok_or(NoMessage::Garbled("its output could not be read in full".into()))?,
        ));
    }
    Ok(Done { exposed: exposes.then_some(exposed), ..run.conclude(half.fault) })
}

struct Commanded<'a> {
    channel: &'a mut Channel,
    run: &'a Run,
    deadline: Instant,
    fault: Option<Outcome>,
}

impl Commanded<'_> {
    /// As JSON text.
    fn answer(&mut self) -> Result<String, NoMessage> {
        let run = self.run;
        loop {
            let left = self.deadline.saturating_duration_since(Instant::now());
            match self.channel.receive(left, || run.is_runaway() || run.is_interruption_due()) {
                Ok(FromHalf::Event(event)) => return Ok(event.get().to_owned()),
                Ok(FromHalf::Ask(ask)) => self.serve(ask),
                Ok(_) => return Err(NoMessage::Garbled("it did not answer its command".to_owned())),
                Err(NoMessage::Abandoned) if !run.is_runaway() => {
                    std::thread::sleep(TO_READ);
                    self.cancel();
                }
                Err(cause) => return Err(cause),
            }
        }
    }

    fn cancel(&self) {
        self.channel.send(&json!({"command": "cancel"}));
        self.run.note_interruption(TO_HANG_UP);
    }

    fn serve(&mut self, ask: Ask) {
        #[derive(serde::Serialize)]
        #[serde(tag = "command", rename = "answer")]
        struct Answer<T> {
            value: T,
        }
        match ask {
            Ask::Escape(what) => self.run.escape(&what),
            Ask::NextId(prefix) => self.channel.send(&Answer { value: self.run.next_id(&prefix) }),
            Ask::Reach(boundary) => {
                let is_cancelled = self.run.reach(&boundary);
                if is_cancelled {
                    self.cancel();
                }
                self.channel.send(&Answer { value: is_cancelled });
            }
            Ask::CallFake(name, args) => {
                let value = self.run.call_fake(&name, args);
                let fault = value.throws.clone().filter(|_| value.is_crash);
                self.fault = self.fault.take().or(fault.map(|why| Outcome::crash(why, None)));
                self.channel.send(&Answer { value });
            }
        }
    }
}
