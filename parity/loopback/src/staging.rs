//! What a half with its own transport asks of a run: steps, interruptions, fakes and virtual time.

use crate::run::Run;
use crate::timeline::{Hold, Jump};
use sdk_parity_core::fixture::{Blow, Turn};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Outcome;
use sdk_parity_core::scene::Cue;
use std::time::Duration;

impl Run {
    /// Starts the next step. None when there is no other, or the run has ended.
    pub fn begin_step(&self) -> Option<Cue> {
        let cue = self.play(|player| player.begin_step())??;
        self.timeline.begin_step(cue.alarm_ms);
        Some(cue)
    }

    pub fn end_step(&self, outcome: Outcome) {
        // What the step sent just before its end is still its own.
        crate::catch_up();
        self.play(|player| player.end_step(outcome, self.timeline.now_us()));
        self.timeline.begin_step(None);
    }

    /// Counts a boundary, and tells whether the step must be interrupted at it.
    pub fn reach(&self, boundary: &str) -> bool {
        self.timeline.is_virtual() && self.play(|player| player.scene.reach(boundary)) == Some(true)
    }

    pub(crate) fn awaits(&self, boundary: &str) -> bool {
        self.play(|player| player.scene.awaited(boundary)).flatten().is_some()
    }

    /// Notes that the half has interrupted the step. A cancelled client gets `patience` to hang up.
    pub fn strike(&self, patience: Duration) {
        let hold = match self.play(|player| player.scene.strike(self.timeline.now_us())).flatten() {
            Some(Blow::Cancel) => Hold::Cancelled(patience),
            Some(Blow::Crash) => Hold::Crashed,
            None => return,
        };
        self.timeline.hold.send_replace(hold);
    }

    /// Records a call of a fake, and gives its turn if there is one left.
    pub fn call_fake(&self, name: &str, args: Json) -> Option<Turn> {
        let turn = self.play(|player| player.scene.call_fake(name, args).cloned());
        if turn.is_none() {
            self.crash_late(format!("the fake `{name}` was called"), String::new());
        }
        turn.flatten()
    }

    pub fn next_id(&self, prefix: &str) -> Option<String> {
        self.play(|player| player.scene.next_id(prefix))
    }

    pub fn jump(&self, calm: Option<u64>, until_us: Option<u64>) -> Jump {
        self.timeline.jump(calm, until_us)
    }
}
