//! The reply script of one operation, and playing it: the only place where a reply is chosen.

use super::command::Command;
use super::driver::Driver;
use crate::fixture::{
    Call, Callee, Chunk, Content, Exchange, Expectation, Fault, Ignore, Operation, Reply, Step, Turn,
    fits_header,
};
use crate::json::{Json, Map};
use crate::judge;
use crate::limits::EXTRA_REQUESTS;
use crate::observation::Request;
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// The half that it plays for, since a wire may differ by half.
    pub half: String,
    /// What that half calls first.
    pub callee: Option<Callee>,
    /// With whole wires only in `any_order`, where they choose the reply; else with the places of captures.
    pub exchanges: Vec<Exchange>,
    pub ignore: Ignore,
    /// Where virtual time starts, for a half that has it.
    pub clock: Option<u64>,
    /// Of their expectations, only the places of captures are left.
    pub steps: Vec<Step>,
    pub fakes: Map<Vec<Turn>>,
    pub steers_every_host: bool,
}

/// A reply, ready to be written.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Response {
    /// None where a fault comes before any head.
    pub status: Option<u16>,
    pub headers: Vec<(String, String)>,
    pub payload: Payload,
    pub fault: Option<Fault>,
    pub delay_ms: u64,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Payload {
    Whole(Vec<u8>),
    Chunks(Vec<Chunk>),
}

#[derive(Debug)]
pub struct Player {
    script: Script,
    used: Vec<bool>,
    /// For each exchange, how many matchers its wire has.
    looseness: Vec<usize>,
    /// The first exchange that is not used yet.
    next: usize,
    /// The end of the exchanges that may be used now: in a scenario, those of one step.
    end: usize,
    extra: usize,
    captures: Map<Json>,
    pub driver: Driver,
}

impl Script {
    pub fn of(operation: &Operation, half: &str) -> Script {
        let exchanges = &operation.exchanges;
        let neighbours = exchanges.windows(2).filter(|pair| pair[0].group == pair[1].group);
        let shared_groups: HashSet<usize> = neighbours.map(|pair| pair[0].group).collect();
        let mut needs_wires = !shared_groups.is_empty();
        for pattern in exchanges.iter().flat_map(|exchange| exchange.reply.patterns()) {
            pattern.walk(&mut |inner| needs_wires |= matches!(inner, Pattern::Ref(_)));
        }
        needs_wires |= operation.calls().any(|call| !call.references.is_empty());
        // A command that varies a scenario's `input` varies that of its first call.
        let mut steps = operation.steps.clone();
        if let Some(Step::Call(first)) = steps.iter_mut().find(|step| step.call().is_some()) {
            (first.input, first.attachments) = (operation.input.clone(), operation.attachments.clone());
        }
        for step in &mut steps {
            let Step::Call(call) = step else { continue };
            call.expect = match &call.expect {
                Expectation::Result(result) => Expectation::Result(result.only_captures(half)),
                Expectation::Error { error, items } => Expectation::Error {
                    error: error.only_captures(half),
                    items: items.as_ref().map(|items| items.only_captures(half)),
                },
            };
        }
        let without_args = |turn: &Turn| Turn { args: Pattern::Any, ..turn.clone() };
        let fakes = operation.setting.fakes.iter();
        let is_chosen_by_wire = |own: &Exchange| shared_groups.contains(&own.group);
        let scripted = |exchange: &Exchange| Exchange {
            wire: exchange.wire.as_ref().filter(|_| needs_wires).map(|wire| {
                match is_chosen_by_wire(exchange) {
                    true => wire.clone(),
                    false => wire.only_captures(half),
                }
            }),
            reply: exchange.reply.clone(),
            group: exchange.group,
            place: String::new(),
        };
        Script {
            half: half.to_owned(),
            callee: None,
            exchanges: exchanges.iter().map(scripted).collect(),
            ignore: if needs_wires { Ignore::clone(&operation.ignore) } else { Ignore::default() },
            clock: operation.setting.clock,
            steers_every_host: operation.setting.steers_every_host,
            steps,
            fakes: fakes
                .map(|(name, turns)| (name.clone(), turns.iter().map(without_args).collect()))
                .collect(),
        }
    }

    /// Whether any reply comes in pieces.
    pub fn streams(&self) -> bool {
        self.steps.iter().filter_map(Step::call).any(|call| call.interruption.is_some())
            || self
                .exchanges
                .iter()
                .any(|exchange| exchange.reply.chunks().is_some() || exchange.reply.fault.is_some())
    }
}

impl Player {
    pub fn new(script: Script) -> Player {
        Player {
            end: if script.steps.is_empty() { script.exchanges.len() } else { 0 },
            driver: Driver::default(),
            used: vec![false; script.exchanges.len()],
            looseness: script.exchanges.iter().map(looseness).collect(),
            script,
            next: 0,
            extra: 0,
            captures: Map::default(),
        }
    }

    /// For a half that takes commands. `call` is what it does if the script has no steps.
    pub fn drive(&mut self, call: Call) {
        let (steps, fakes) = (std::mem::take(&mut self.script.steps), std::mem::take(&mut self.script.fakes));
        self.driver = match steps.is_empty() {
            true => Driver::new(vec![Step::Call(Box::new(call))], false, fakes),
            false => Driver::new(steps, true, fakes),
        };
    }

    /// Ends the step under way, if there is one, and gives the first command of the next, whose exchanges
    /// alone are then in use. After the last step that is to close the client, and then there is none.
    pub fn next_step(&mut self, now_us: u64) -> Option<Command> {
        self.driver.end_step(now_us, &self.script.half, &mut self.captures);
        let command = self.driver.begin_step(&self.captures, now_us).or_else(|| self.driver.close());
        if self.driver.is_scenario() {
            let exchanges = self.driver.call().map_or(0..0, |call| call.exchanges.clone());
            (self.next, self.end) = (exchanges.start, exchanges.end.min(self.used.len()));
        }
        command
    }

    /// Whether the next connection must be refused.
    pub fn will_refuse(&self) -> bool {
        self.script.exchanges[..self.end].get(self.next).is_some_and(Exchange::is_refused)
    }

    /// Uses up the next exchange if it is a refusal, and tells whether it was.
    pub fn refuse(&mut self) -> bool {
        let refused = self.will_refuse();
        if refused {
            self.take(self.next);
        }
        refused
    }

    /// Whether so many requests came beyond the script that the operation should be stopped.
    pub fn is_runaway(&self) -> bool {
        self.extra > EXTRA_REQUESTS
    }

    /// Chooses the reply to a request, and notes in the request which exchange that was.
    pub fn answer(&mut self, request: &mut Request) -> Response {
        let Some(index) = self.choose(request) else {
            self.extra += 1;
            return Response::refusal("the fixture has no reply for this request");
        };
        self.take(index);
        request.exchange = Some(index);
        let exchange = &self.script.exchanges[index];
        if let Some(wire) = &exchange.wire {
            judge::try_request(wire, request, &self.script.ignore, &self.script.half, &mut self.captures);
        }
        render(&exchange.reply, &self.captures).unwrap_or_else(|| {
            Response::refusal("the reply needs a captured value that no request has given")
        })
    }

    /// The next exchange; within `any_order`, the strictest of those that the request is closest to.
    fn choose(&self, request: &Request) -> Option<usize> {
        let exchanges = &self.script.exchanges[..self.end];
        let group = exchanges.get(self.next).filter(|exchange| !exchange.is_refused())?.group;
        let mut open: Vec<usize> = (self.next..exchanges.len())
            .take_while(|index| exchanges[*index].group == group)
            .filter(|index| !self.used[*index])
            .collect();
        // A loose wire must not use up a request that is the only one to fit a stricter wire.
        open.sort_by_key(|index| self.looseness[*index]);
        let mut best = (usize::MAX, self.next);
        for index in open.iter().copied().filter(|_| open.len() > 1) {
            let distance = exchanges[index].wire.as_ref().map_or(0, |wire| {
                judge::try_request(
                    wire,
                    request,
                    &self.script.ignore,
                    &self.script.half,
                    &mut self.captures.clone(),
                )
            });
            best = best.min((distance, index));
            if distance == 0 {
                break;
            }
        }
        Some(best.1)
    }

    fn take(&mut self, index: usize) {
        self.used[index] = true;
        self.next += self.used[self.next..].iter().take_while(|used| **used).count();
    }
}

impl Response {
    /// A quick error of a status that clients do not retry.
    pub fn refusal(why: &str) -> Response {
        let message = Json::from(format!("sdk-parity: {why}"));
        let body =
            Json::object([("message", message.clone()), ("error", Json::object([("message", message)]))]);
        Response {
            status: Some(400),
            headers: vec![("content-type".to_owned(), "application/json".to_owned())],
            payload: Payload::Whole(body.to_string().into()),
            fault: None,
            delay_ms: 0,
        }
    }

    pub fn has_header(&self, name: &str) -> bool {
        self.headers.iter().any(|(own, _)| own.eq_ignore_ascii_case(name))
    }
}

fn looseness(exchange: &Exchange) -> usize {
    let Some(wire) = &exchange.wire else { return usize::MAX };
    let mut matchers = 0;
    for pattern in wire.patterns() {
        pattern.walk(&mut |inner| {
            matchers +=
                usize::from(!matches!(inner, Pattern::Scalar(_) | Pattern::Array(_) | Pattern::Object(_)));
        });
    }
    matchers
}

fn render(reply: &Reply, captures: &Map<Json>) -> Option<Response> {
    let text = |pattern: &Pattern| match pattern.fill(captures)? {
        Json::String(text) => Some(text),
        other => Some(other.to_string()),
    };
    let header = |(name, value): &(String, Pattern)| {
        Some((name.clone(), text(value).filter(|text| text.chars().all(fits_header))?))
    };
    let (payload, content_type) = match &reply.content {
        Content::None => (Payload::Whole(Vec::new()), None),
        Content::Json(body) => {
            (Payload::Whole(body.fill(captures)?.to_string().into()), Some("application/json"))
        }
        Content::Text(body) => (Payload::Whole(text(body)?.into()), None),
        Content::Bytes(bytes) => (Payload::Whole(bytes.0.clone()), None),
        Content::Chunks(chunks) => (Payload::Chunks(chunks.clone()), None),
        Content::Events(chunks) => (Payload::Chunks(chunks.clone()), Some("text/event-stream")),
    };
    let headless = matches!(reply.fault, Some(Fault::Reset | Fault::Hang))
        && matches!(reply.content, Content::None)
        && reply.headers.is_empty();
    let mut response = Response {
        status: reply.status.or((!headless).then_some(200)),
        headers: reply.headers.iter().map(header).collect::<Option<_>>()?,
        payload,
        fault: reply.fault,
        delay_ms: reply.delay_ms,
    };
    if let Some(content_type) = content_type.filter(|_| !response.has_header("content-type")) {
        response.headers.push(("content-type".to_owned(), content_type.to_owned()));
    }
    Some(response)
}
