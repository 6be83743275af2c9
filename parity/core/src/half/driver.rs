//! Drives a half through one operation, a command at a time: the only interpreter of `steps`.

use super::blame::Exception;
use super::command::{Command, Event};
use crate::fixture::{BEFORE_DISPATCH, Call, Callee, Expectation, InterruptionKind, Moment, Step, Turn};
use crate::json::{Json, Map};
use crate::judge::Comparison;
use crate::observation::special::{self, Special};
use crate::observation::{Crash, CrashKind, Outcome, ScenarioLog};
use crate::report::Code;
use std::collections::VecDeque;

#[derive(Debug, Default)]
pub struct Driver {
    /// An operation with no `steps` is one step here.
    steps: Vec<Step>,
    is_scenario: bool,
    fakes: Map<Vec<Turn>>,
    /// The commands of the step under way that are not answered yet. The half is working on the first.
    commands: VecDeque<Command>,
    has_begun: bool,
    has_client: bool,
    is_closing: bool,
    /// What the handler threw, until it is known what that means.
    exception: Option<Exception>,
    /// Of the step under way, and at the end of the operation.
    outcome: Option<Outcome>,
    /// One for each step that is over, so their number is the index of the one under way.
    endings: Vec<Json>,
    /// How often the step under way has reached the boundary that it names.
    reached: u64,
    interrupted_at_us: Option<u64>,
    ids: Map<u64>,
    special: Vec<Special>,
    log: ScenarioLog,
}

/// What an operation came to.
pub struct Driven {
    /// None if it was cut short.
    pub outcome: Option<Outcome>,
    pub special: Vec<Special>,
    pub log: ScenarioLog,
}

impl Driver {
    pub(super) fn new(steps: Vec<Step>, is_scenario: bool, fakes: Map<Vec<Turn>>) -> Driver {
        Driver { steps, is_scenario, fakes, ..Driver::default() }
    }

    /// Takes the answer to the last command, and gives the next one of the same step, if it has one.
    pub fn take(&mut self, event: Event) -> Option<Command> {
        let at = self.path();
        match (self.commands.pop_front()?, event) {
            (_, Event::Dropped) => {
                self.has_client = false;
                self.commands.clear();
            }
            (_, Event::Failed(crash)) => self.fail(crash),
            (Command::Open, Event::Threw(exception)) => self.crash_in("client", *exception),
            (Command::Close, Event::Threw(exception)) => {
                self.has_client = false;
                self.crash_in("close", *exception)
            }
            (Command::DescribeError { .. }, Event::Threw(mut exception)) => {
                let described = self.exception.take().unwrap_or_default();
                exception.stack = format!("{}\nwhile it described {}", exception.stack, described.stack);
                self.crash_in("error", *exception)
            }
            (command @ (Command::Open | Command::Close), _) => self.has_client = command == Command::Open,
            (Command::Call { .. } | Command::CallByName { .. }, Event::Returned(mut result)) => {
                self.special.extend(special::resolve(&mut result, &format!("{at}/result")));
                self.outcome = Some(Outcome::Result(result));
            }
            (Command::Call { .. } | Command::CallByName { .. }, Event::Threw(exception))
                if exception.is_fatal =>
            {
                self.crash(CrashKind::Handler, "the call", *exception)
            }
            (Command::Call { .. } | Command::CallByName { .. }, Event::Threw(exception)) => {
                self.commands.extend(exception.is_programming_error().then_some(Command::Locate));
                self.commands.push_back(Command::DescribeError { at: format!("{at}/error") });
                self.exception = Some(*exception);
            }
            (Command::Locate, Event::Located(sources)) => {
                if let Some(bug) = self.exception.take_if(|exception| exception.is_users_bug(&sources)) {
                    self.crash(CrashKind::Handler, "a bug in the half: its handler", bug);
                }
            }
            (Command::DescribeError { at: at_error }, event) => {
                let Exception { items, stack, message, .. } = self.exception.take().unwrap_or_default();
                let mut error = match event {
                    Event::Returned(described) => described,
                    _ => Json::object([("message", message.into())]),
                };
                let mut items = Json::Array(items);
                self.special.extend(special::resolve(&mut items, &format!("{at}/result")));
                self.special.extend(special::resolve(&mut error, &at_error));
                self.outcome = Some(Outcome::Error { error, items: Some(items), stack: Some(stack) });
            }
            (Command::Advance { .. }, Event::Ready) => {}
            (command, event) => {
                self.commands.clear();
                self.outcome =
                    Some(Outcome::crash(format!("the half answered {command:?} with {event:?}"), None));
            }
        }
        self.commands.front().cloned()
    }

    /// Starts the next step. None after the last, or if its input needs a value that nothing has captured.
    pub(super) fn begin_step(&mut self, captures: &Map<Json>, now_us: u64) -> Option<Command> {
        (self.reached, self.interrupted_at_us) = (0, None);
        let is_first = self.endings.is_empty();
        let (renews, last) = match self.steps.get(self.endings.len()).filter(|_| !self.has_ended())? {
            Step::Advance(milliseconds) => (false, Command::Advance { milliseconds: *milliseconds }),
            Step::Call(call) => {
                let mut input = call.input.clone();
                for (at, name) in &call.references {
                    *input.at_mut(at)? = captures.get(name)?.clone();
                }
                let (attachments, is_interruptible) = (call.attachments.clone(), call.interruption.is_some());
                let is_cancelled = self.awaited(BEFORE_DISPATCH) == Some(1);
                let command = match call.callee.clone() {
                    Callee::Handler(handler) => {
                        Command::Call { handler, input, attachments, is_interruptible, is_cancelled }
                    }
                    callee => {
                        Command::CallByName { callee, input, attachments, is_interruptible, is_cancelled }
                    }
                };
                self.interrupted_at_us = is_cancelled.then_some(now_us);
                (call.new_client && self.has_client, command)
            }
        };
        // The first client is built at the start; after a crash, only a call needs another.
        let opens = renews || (!self.has_client && (is_first || self.call().is_some()));
        let first = [renews.then_some(Command::Close), opens.then_some(Command::Open)];
        self.commands = first.into_iter().flatten().chain([last]).collect();
        self.commands.front().cloned()
    }

    /// Notes how the step under way ended, and binds what its outcome captures.
    pub(super) fn end_step(&mut self, now_us: u64, half: &str, captures: &mut Map<Json>) {
        if !std::mem::replace(&mut self.has_begun, true) || self.has_ended() {
            return;
        }
        let outcome = self.outcome.take();
        let Some(call) = self.call() else { return self.endings.push(Json::Null) };
        let interruption = self.interrupted_at_us.and(self.interruption());
        let mut comparison = Comparison::binding(half, captures);
        let mut ending = match (outcome, &call.expect) {
            _ if interruption == Some(InterruptionKind::Crash) => Vec::new(),
            (Some(Outcome::Result(result)), expect) => {
                if let Expectation::Result(wanted) = expect {
                    comparison.check(Code::Result, "", wanted, Some(&result));
                }
                vec![("result", result)]
            }
            (Some(Outcome::Error { error, items, stack }), expect) => {
                if let Expectation::Error { error: wanted, items: wanted_items } = expect {
                    comparison.check(Code::Error, "", wanted, Some(&error));
                    wanted_items
                        .iter()
                        .for_each(|own| comparison.check(Code::Result, "", own, items.as_ref()));
                }
                self.log.stacks.extend(stack.map(|stack| (self.endings.len(), stack)));
                vec![("error", error), ("items", items.unwrap_or_default())]
            }
            _ => Vec::new(),
        };
        ending.extend(interruption.map(|kind| (kind.mark(), true.into())));
        self.log.overruns.extend(self.interrupted_at_us.map(|at| (self.endings.len(), (now_us - at) / 1000)));
        self.endings.push(Json::object(ending));
    }

    /// The last command of an operation, if a client is open.
    pub(super) fn close(&mut self) -> Option<Command> {
        self.outcome.get_or_insert_with(|| Outcome::Result(Json::Array(std::mem::take(&mut self.endings))));
        self.is_closing = true;
        self.commands.extend(self.has_client.then_some(Command::Close));
        self.commands.front().cloned()
    }

    pub fn is_scenario(&self) -> bool {
        self.is_scenario
    }

    /// That of the step under way.
    pub fn call(&self) -> Option<&Call> {
        self.steps.get(self.endings.len()).filter(|_| !self.is_closing)?.call()
    }

    /// Counts a boundary, and tells whether this is the moment to interrupt the step.
    pub fn reach(&mut self, boundary: &str) -> bool {
        let Some(nth) = self.awaited(boundary) else { return false };
        self.reached += 1;
        self.reached == nth
    }

    /// At which of its occurrences the step under way is interrupted, if it names this boundary.
    pub fn awaited(&self, boundary: &str) -> Option<u64> {
        match &self.call()?.interruption.as_ref()?.moment {
            Moment::Boundary { name, nth } if name == boundary => Some(*nth),
            _ => None,
        }
    }

    /// What is to happen to the step under way, once its moment has come.
    pub fn interruption(&self) -> Option<InterruptionKind> {
        Some(self.call()?.interruption.as_ref()?.kind)
    }

    pub fn note_interruption(&mut self, now_us: u64) {
        self.interrupted_at_us = Some(now_us);
    }

    /// Records a call of a fake, and gives its turn if the script has one left.
    pub fn call_fake(&mut self, name: &str, args: Json) -> Option<&Turn> {
        let calls = self.log.calls.entry(name.to_owned()).or_default();
        calls.push(args);
        self.fakes.get(name)?.get(calls.len() - 1)
    }

    pub fn next_id(&mut self, prefix: &str) -> String {
        let count = self.ids.entry(prefix.to_owned()).or_default();
        *count += 1;
        format!("{prefix}_{count}")
    }

    pub fn conclude(self) -> Driven {
        let is_complete = self.is_closing && self.commands.is_empty();
        Driven { outcome: self.outcome.filter(|_| is_complete), special: self.special, log: self.log }
    }

    /// Whether no further step runs.
    fn has_ended(&self) -> bool {
        self.is_closing
            || self.outcome.as_ref().is_some_and(|own| !self.is_scenario || matches!(own, Outcome::Crash(_)))
    }

    fn path(&self) -> String {
        if self.is_scenario { format!("/steps/{}", self.endings.len()) } else { String::new() }
    }

    fn crash_in(&mut self, function: &str, exception: Exception) {
        self.crash(CrashKind::Other, &format!("the half's `{function}` function"), exception);
    }

    fn crash(&mut self, kind: CrashKind, place: &str, exception: Exception) {
        self.fail(Crash {
            kind,
            message: format!("{place} threw {}", exception.summary()),
            stack: Some(exception.stack),
        });
    }

    /// The first failure is the one that is reported.
    fn fail(&mut self, mut crash: Crash) {
        self.commands.clear();
        if self.is_scenario && !self.is_closing {
            crash.message.insert_str(0, &format!("in step {}: ", self.endings.len()));
        }
        if !matches!(self.outcome, Some(Outcome::Crash(_))) {
            self.outcome = Some(Outcome::Crash(crash));
        }
    }
}
