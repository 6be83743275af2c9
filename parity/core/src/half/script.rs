//! The reply script of one operation, and playing it: the only place where a reply is chosen.

use super::command::Command;
use super::driver::Driver;
use crate::fixture::{
    Call, Callee, Chunk, Content, Exchange, Expectation, Fault, FrameStep, Ignore, Operation, Reply, Step,
    Turn, fits_header,
};
use crate::json::{Json, Map};
use crate::judge::{self, Comparison};
use crate::limits::{EXCHANGES, EXTRA_REQUESTS};
use crate::observation::websocket::handshake_error;
use crate::observation::{Frame, Request};
use crate::pattern::Pattern;
use serde::{Deserialize, Serialize};
use std::collections::HashSet;

pub const SWITCHING_PROTOCOLS: u16 = 101;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Script {
    /// The half that it plays for, since a wire may differ by half.
    pub half: String,
    /// What that half calls first.
    pub callee: Option<Callee>,
    /// With whole wires only where they choose the reply, as in `any_order`; else with the places of captures.
    pub exchanges: Vec<Exchange>,
    pub ignore: Ignore,
    /// Where virtual time starts, for a half that has it.
    pub clock: Option<u64>,
    /// Of their expectations, only the places of captures are left.
    pub steps: Vec<Step>,
    pub fakes: Map<Vec<Turn>>,
    /// Patterns of the hosts to steer, beside those in `config` and `env`.
    pub hosts: Vec<String>,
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
    /// How often each exchange has been used.
    counts: Vec<usize>,
    /// For each exchange, how many matchers its wire has.
    looseness: Vec<usize>,
    /// The first exchange that may still be used.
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
        let has_times = operation.has_times();
        let mut needs_wires = has_times || !shared_groups.is_empty();
        for pattern in exchanges.iter().flat_map(Exchange::sent) {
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
        let is_chosen_by_wire = |own: &Exchange| has_times || shared_groups.contains(&own.group);
        let scripted = |exchange: &Exchange| Exchange {
            wire: exchange.wire.as_ref().filter(|_| needs_wires).map(|wire| {
                match is_chosen_by_wire(exchange) {
                    true => wire.clone(),
                    false => wire.only_captures(half),
                }
            }),
            reply: exchange.reply.clone(),
            times: exchange.times,
            websocket: exchange.websocket.as_ref().map(|steps| {
                steps.iter().map(|own| own.with_expected(|expected| expected.only_captures(half))).collect()
            }),
            group: exchange.group,
            place: String::new(),
        };
        Script {
            half: half.to_owned(),
            callee: None,
            exchanges: exchanges.iter().map(scripted).collect(),
            ignore: if needs_wires { Ignore::clone(&operation.ignore) } else { Ignore::default() },
            clock: operation.setting.clock,
            hosts: operation.setting.hosts.clone(),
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
            counts: vec![0; script.exchanges.len()],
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
            (self.next, self.end) = (exchanges.start, exchanges.end.min(self.counts.len()));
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
        match (render(&exchange.reply, &self.captures), &exchange.websocket) {
            (None, _) => Response::refusal("the reply needs a captured value that no request has given"),
            (Some(response), None) => response,
            (_, Some(_)) if handshake_error(request).is_some() => {
                Response::refusal("this is no WebSocket handshake")
            }
            (Some(response), Some(_)) => {
                request.websocket = Some(Box::default());
                Response { status: Some(SWITCHING_PROTOCOLS), ..response }
            }
        }
    }

    pub fn frame_steps(&self, exchange: usize) -> &[FrameStep] {
        self.script.exchanges[exchange].frame_steps()
    }

    /// Binds what a frame of the client captures.
    pub fn hear(&mut self, expected: &Pattern, frame: &Frame) {
        let comparison = &mut Comparison::binding(&self.script.half, &mut self.captures);
        judge::frames::compare_frame(comparison, "", expected, Some(frame));
    }

    /// None if it needs a capture that nothing has given.
    pub fn frame(&self, sent: &Pattern) -> Option<Frame> {
        sent.fill(&self.captures).map(Frame::of_value)
    }

    /// The next exchange. Where several may come next, the first that the request fits, or else the closest.
    fn choose(&self, request: &Request) -> Option<usize> {
        let exchanges = &self.script.exchanges[..self.end];
        let is_due = |index: usize| self.counts[index] < exchanges[index].times.least;
        let (mut open, mut start) = (Vec::new(), self.next);
        for group in exchanges.get(self.next..)?.chunk_by(|one, next| one.group == next.group) {
            let mut members = start..start + group.len();
            start = members.end;
            open.extend(members.clone().filter(|own| self.is_open(*own) && !exchanges[*own].is_refused()));
            if members.any(is_due) {
                break;
            }
        }
        // An exchange with no end must give way, or none after it could be reached. A loose wire must
        // not use up a request that is the only one to fit a stricter wire.
        open.sort_by_key(|&own| {
            let gives_way = exchanges[own].times.most.is_none() && !is_due(own);
            (gives_way, exchanges[own].group, !is_due(own), self.looseness[own])
        });
        let mut best = (usize::MAX, *open.first()?);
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
        self.counts[index] += 1;
        let (exchanges, group) = (&self.script.exchanges, self.script.exchanges[index].group);
        let is_over = |own: &usize| exchanges[*own].group < group || !self.is_open(*own);
        self.next += (self.next..exchanges.len()).take_while(is_over).count();
    }

    fn is_open(&self, index: usize) -> bool {
        self.counts[index] < self.script.exchanges[index].times.most.unwrap_or(EXCHANGES)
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
