//! Plays what a script has besides replies: steps, their interruptions, fakes and ids.

use crate::fixture::{Attachment, BEFORE_DISPATCH, Blow, Call, Expectation, Moment, Step, Turn};
use crate::json::{Json, Map};
use crate::judge::Comparison;
use crate::observation::{Outcome, Stage};
use crate::protocol::Done;
use crate::report::Code;
use serde::Serialize;
use std::ops::Range;

#[derive(Debug, Default)]
pub struct Scene {
    steps: Vec<Step>,
    fakes: Map<Vec<Turn>>,
    /// One for each step that is over, so their number is the index of the one under way.
    endings: Vec<Json>,
    /// How often the step under way has reached the boundary that it names.
    reached: u64,
    struck_at_us: Option<u64>,
    ids: Map<u64>,
    stage: Stage,
}

/// What a half does next. It holds nothing of what is expected.
#[derive(Debug, Default, Serialize)]
pub struct Cue {
    /// None for a step that only waits.
    pub handler: Option<String>,
    pub advance_ms: u64,
    pub input: Json,
    pub attachments: Vec<Attachment>,
    pub new_client: bool,
    /// What to do to the call, once told that its moment has come.
    pub blow: Option<Blow>,
    /// Whether that moment is now.
    pub strikes: bool,
    #[serde(skip)]
    pub alarm_ms: Option<u64>,
    #[serde(skip)]
    pub exchanges: Range<usize>,
}

impl Scene {
    pub fn new(steps: Vec<Step>, fakes: Map<Vec<Turn>>) -> Scene {
        Scene { steps, fakes, ..Scene::default() }
    }

    /// The next step; none after the last, or if its input needs a value that nothing has captured.
    pub(crate) fn begin(&mut self, captures: &Map<Json>) -> Option<Cue> {
        (self.reached, self.struck_at_us) = (0, None);
        let call = match self.steps.get(self.endings.len())? {
            Step::Advance(time) => return Some(Cue { advance_ms: *time, ..Cue::default() }),
            Step::Call(call) => call,
        };
        let mut input = call.input.clone();
        for (at, name) in &call.references {
            *input.at_mut(at)? = captures.get(name)?.clone();
        }
        let moment = call.interruption.as_ref().map(|interruption| &interruption.moment);
        let cue = Cue {
            handler: Some(call.handler.clone()),
            input,
            attachments: call.attachments.clone(),
            new_client: call.new_client,
            blow: call.interruption.as_ref().map(|interruption| interruption.kind),
            alarm_ms: if let Some(Moment::AfterMs(time)) = moment { Some(*time) } else { None },
            exchanges: call.exchanges.clone(),
            ..Cue::default()
        };
        Some(Cue { strikes: self.reach(BEFORE_DISPATCH), ..cue })
    }

    /// Notes how the step under way ended, and binds what its expectation captures.
    pub(crate) fn end(&mut self, outcome: Outcome, now_us: u64, half: &str, captures: &mut Map<Json>) {
        let Some(call) = self.call() else { return self.endings.push(Json::Null) };
        let blow = call
            .interruption
            .as_ref()
            .filter(|_| self.struck_at_us.is_some())
            .map(|interruption| interruption.kind);
        let mut comparison = Comparison::binding(half, captures);
        match (&call.expect, &outcome) {
            (Expectation::Result(wanted), Outcome::Result(value)) => {
                comparison.check(Code::Result, "", wanted, Some(value))
            }
            (
                Expectation::Error { error: wanted, items: wanted_items },
                Outcome::Error { error, items, .. },
            ) => {
                comparison.check(Code::Error, "", wanted, Some(error));
                wanted_items
                    .iter()
                    .for_each(|wanted| comparison.check(Code::Result, "", wanted, items.as_ref()));
            }
            _ => {}
        }
        let mut ending = match outcome {
            _ if blow == Some(Blow::Crash) => Vec::new(),
            Outcome::Result(result) => vec![("result", result)],
            Outcome::Error { error, items, stack } => {
                self.stage.stacks.extend(stack.map(|stack| (self.endings.len(), stack)));
                vec![("error", error), ("items", items.unwrap_or(Json::Array(Vec::new())))]
            }
            _ => Vec::new(),
        };
        ending.extend(blow.map(|kind| (kind.mark(), true.into())));
        self.stage.overruns.extend(self.struck_at_us.map(|at| (self.endings.len(), (now_us - at) / 1000)));
        self.endings.push(Json::object(ending));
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

    /// Notes that the half has dealt the blow, and tells which it was.
    pub fn strike(&mut self, now_us: u64) -> Option<Blow> {
        self.struck_at_us = Some(now_us);
        Some(self.call()?.interruption.as_ref()?.kind)
    }

    /// Records a call of a fake, and gives its turn if the script has one left.
    pub fn call_fake(&mut self, name: &str, args: Json) -> Option<&Turn> {
        let calls = self.stage.calls.entry(name.to_owned()).or_default();
        calls.push(args);
        self.fakes.get(name)?.get(calls.len() - 1)
    }

    pub fn next_id(&mut self, prefix: &str) -> String {
        let count = self.ids.entry(prefix.to_owned()).or_default();
        *count += 1;
        format!("{prefix}_{count}")
    }

    /// Makes the list of endings a scenario's result, or says in which step it broke off.
    pub fn conclude(self, done: &mut Done) -> Stage {
        let step = self.endings.len();
        if step < self.steps.len() {
            done.crash.iter_mut().for_each(|crash| crash.message.insert_str(0, &format!("in step {step}: ")));
            done.unplain.iter_mut().for_each(|unplain| unplain.path.insert_str(0, &format!("/steps/{step}")));
        }
        if !self.steps.is_empty() && done.result.is_some() {
            done.result = Some(Json::Array(self.endings));
        }
        self.stage
    }

    fn call(&self) -> Option<&Call> {
        self.steps.get(self.endings.len())?.call()
    }
}
