//! What a half that takes commands asks of a run: commands, interruptions, fakes and virtual time.

use crate::run::Run;
use crate::timeline::{Hold, Jump};
use sdk_parity_core::fixture::{Attachment, Call, Interruption, InterruptionKind, Moment, Turn};
use sdk_parity_core::half::command::{Command, Event};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::special;
use serde::Serialize;
use std::time::Duration;

/// What a fake does. Its value is under `input`, where attachments are looked for.
#[derive(Default, Serialize)]
pub struct FakeAnswer {
    pub input: Json,
    pub attachments: Vec<Attachment>,
    pub throws: Option<String>,
    /// Whether `throws` is also a crash of the half.
    pub is_crash: bool,
}

impl Run {
    /// Makes this a run of a half that takes commands. `call` is what it does if there are no steps.
    pub fn drive(&self, call: Call) {
        self.play(|player| player.drive(call));
    }

    /// Takes the half's answer to its last command, and gives the next. None when the operation is over.
    pub fn next_command(&self, mut event: Event) -> Option<Command> {
        match (self.rewrite.get(), &mut event) {
            (Some(rewrite), Event::Returned(value)) => rewrite.restore_value(value),
            (Some(rewrite), Event::Threw(own)) => {
                own.items.iter_mut().for_each(|item| rewrite.restore_value(item))
            }
            _ => {}
        }
        let (command, is_scenario) =
            self.play(|player| (player.driver.take(event), player.driver.is_scenario()))?;
        if command.is_some() {
            return command;
        }
        if !is_scenario {
            return self.play(|player| player.next_step(0))?;
        }
        // What the step sent just before its end is still its own.
        crate::catch_up();
        self.play(|player| {
            let command = player.next_step(self.timeline.now_us());
            self.timeline.begin_step(
                match player.driver.call().and_then(|call| call.interruption.as_ref()) {
                    Some(Interruption { moment: Moment::AfterMs(time), .. }) => Some(*time),
                    _ => None,
                },
            );
            command
        })?
    }

    /// Counts a boundary, and tells whether the step must be interrupted at it.
    pub fn reach(&self, boundary: &str) -> bool {
        self.can_interrupt() && self.play(|player| player.driver.reach(boundary)) == Some(true)
    }

    pub(crate) fn awaits(&self, boundary: &str) -> bool {
        self.play(|player| player.driver.awaited(boundary)).flatten().is_some()
    }

    /// What the half must do to the step, once it has been told that the moment has come.
    pub fn interruption(&self) -> Option<InterruptionKind> {
        self.play(|player| player.driver.interruption())?
    }

    /// Notes that the half has done that. A cancelled client gets `patience` to hang up.
    pub fn note_interruption(&self, patience: Duration) {
        self.play(|player| player.driver.note_interruption(self.timeline.now_us()));
        let hold = match self.interruption() {
            Some(InterruptionKind::Cancel) => Hold::Cancelled(patience),
            Some(InterruptionKind::Crash) => Hold::Crashed,
            None => return,
        };
        self.timeline.hold.send_replace(hold);
    }

    /// In real time: whether the moment has come to interrupt the step.
    pub fn is_interruption_due(&self) -> bool {
        self.timeline.is_interruption_due()
    }

    /// Records a call of a fake, and gives what it does.
    pub fn call_fake(&self, name: &str, mut args: Json) -> FakeAnswer {
        let throws = |message| FakeAnswer { throws: Some(message), ..FakeAnswer::default() };
        if let Err(why) = special::require_json(&mut args) {
            return FakeAnswer {
                is_crash: true,
                ..throws(format!("in the arguments of the fake `{name}`, {why}"))
            };
        }
        let turn = self.play(|player| player.driver.call_fake(name, args).cloned());
        if turn.is_none() {
            self.crash_late(format!("the fake `{name}` was called"), String::new());
        }
        match turn.flatten() {
            Some(Turn { returns, attachments, throws, .. }) => {
                FakeAnswer { input: returns, attachments, throws, is_crash: false }
            }
            None => throws(format!("sdk-parity: the fixture has no further turn for the fake `{name}`")),
        }
    }

    pub fn next_id(&self, prefix: &str) -> Option<String> {
        self.play(|player| player.driver.next_id(prefix))
    }

    pub fn jump(&self, wakeups: Option<u64>, until_us: Option<u64>) -> Jump {
        self.timeline.jump(wakeups, until_us)
    }
}
