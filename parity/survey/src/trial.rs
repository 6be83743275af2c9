//! One call of a method in each half that has it, with the same values.

use crate::layout::{ON_THE_WAY, Parameter};
use crate::marks::{Index, holds, marks};
use crate::unasked::{self, NEW_CLIENT, Unasked, is_new_client};
use sdk_parity_core::compare::halves::{Batch, Call, Halves};
use sdk_parity_core::compare::view::{Sent, View};
use sdk_parity_core::fixture::{Callee, Exchange, Operation, PathStep, Reply, path_steps};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::observation::{Observation, Outcome};
use sdk_parity_core::text::shorten;
use sdk_parity_surface::Method;

/// A value, and the parameter that gets it.
#[derive(Clone)]
pub struct Given<'a> {
    pub parameter: Parameter<'a>,
    pub value: Json,
    pub is_guess: bool,
    pub marks: Vec<String>,
}

pub struct Run {
    pub side: usize,
    pub operation: Operation,
    pub observation: Observation,
    pub view: View,
    pub index: Index,
}

pub struct Trial<'a> {
    pub given: Vec<Given<'a>>,
    pub runs: Vec<Run>,
}

/// `blank` is an operation with all but its call and its input.
pub fn operation(blank: &Operation, method: &Method, side: usize, given: &[Given]) -> Operation {
    if method.call == NEW_CLIENT.call {
        return unasked::operation(blank);
    }
    let mut input = Json::Object(Object::default());
    for own in given {
        let Some(place) = &own.parameter.places[side] else { continue };
        let steps =
            if place.is_on_the_way() { vec![key_on_the_way(place.name())] } else { place.path.clone() };
        input.insert_at(&steps, own.value.clone());
    }
    let step = |PathStep { name, inputs }| match inputs {
        Some(inputs) => {
            let inputs = inputs.iter().map(|own| format!("{}={}", own.key, key_on_the_way(&own.key)));
            format!("{name}({})", Vec::from_iter(inputs).join(", "))
        }
        None => name,
    };
    let path = Vec::from_iter(path_steps(&method.call).into_iter().flatten().map(step)).join(".");
    Operation { name: method.call.clone(), callee: Callee::method(&path), ..blank.with_input(&input) }
}

/// It must not be taken for a parameter of the method itself.
pub fn key_on_the_way(name: &str) -> String {
    format!("{name} {}", ON_THE_WAY.trim_matches(['(', ')']))
}

pub fn replying(operation: &Operation, reply: &Reply) -> Operation {
    let exchange = Exchange { reply: reply.clone(), ..Exchange::default() };
    let mut changed = operation.clone();
    changed.exchanges = vec![exchange];
    changed
}

/// Each half runs its own at the same time as the others.
pub fn run(halves: &mut dyn Halves, operations: Vec<(usize, Operation)>, unasked: &Unasked) -> Vec<Run> {
    let calls =
        Vec::from_iter(operations.into_iter().map(|(side, operation)| Call { operation, sides: vec![side] }));
    let observed = halves.observe(&calls, Batch::default()).into_iter().flatten();
    let run = |(Call { operation, .. }, (side, mut observation)): (Call, (usize, Observation))| {
        observation.traffic.requests.retain(|own| is_new_client(&operation) || !unasked.has(side, own));
        let view = View::of(&operation, &halves.halves()[side], &observation);
        Run { index: Index::of_requests(&view.requests), view, side, operation, observation }
    };
    calls.into_iter().zip(observed).map(run).collect()
}

impl Run {
    pub fn first(&self) -> Option<&Sent> {
        self.view.requests.first()
    }

    /// Whether the SDK itself threw, before it sent anything.
    pub fn is_refusal(&self) -> bool {
        self.first().is_none() && matches!(self.observation.outcome, Outcome::Error { .. })
    }

    /// Whether other values might do better.
    pub fn has_failed(&self) -> bool {
        matches!(self.observation.outcome, Outcome::Error { .. } | Outcome::Crash(_))
    }

    /// The rest of a sentence that starts with the half's name.
    pub fn why_nothing_was_sent(&self) -> String {
        let first_line = |text: &str| shorten(text.lines().next().unwrap_or_default(), 200).into_owned();
        match &self.observation.outcome {
            Outcome::Result(_) => "returns without a request".to_owned(),
            Outcome::Error { error, .. } => {
                let message = error.get("message").and_then(Json::as_str);
                format!("refuses the values: {}", first_line(message.unwrap_or(&error.to_string())))
            }
            Outcome::Crash(crash) => format!("cannot make the call: {}", first_line(&crash.message)),
            Outcome::Timeout { .. } | Outcome::Stopped => "does not return".to_owned(),
        }
    }
}

impl Trial<'_> {
    pub fn is_sent_by_all(&self) -> bool {
        self.runs.iter().all(|own| own.first().is_some())
    }

    pub fn run_of(&self, side: usize) -> Option<&Run> {
        self.runs.iter().find(|own| own.side == side)
    }

    /// Like `POST /v1/customers/{id}`.
    pub fn request(&self, side: usize) -> Option<String> {
        let sent = self.run_of(side)?.first()?;
        let segment = |own: &Json| {
            let text = own.as_str().unwrap_or_default().to_owned();
            self.given.iter().fold(text, |text, given| {
                let name = format!("{{{}}}", given.parameter.name);
                given.marks.iter().fold(text, |text, mark| {
                    if holds(&text, mark) { text.replace(mark, &name) } else { text }
                })
            })
        };
        let segments = Vec::from_iter(sent.url.as_array()?.iter().skip(1).map(segment));
        Some(format!("{} /{}", sent.method.as_str()?, segments.join("/")))
    }
}

/// A request without the names of its parameters, which twins choose freely.
pub fn endpoint(request: &str) -> String {
    let steps = request.split('/').map(|own| if own.contains('{') { "{}" } else { own });
    Vec::from_iter(steps.filter(|own| !own.is_empty())).join("/")
}

impl<'a> Given<'a> {
    pub fn new(parameter: &Parameter<'a>, value: Json, is_guess: bool) -> Given<'a> {
        Given { parameter: parameter.clone(), marks: marks(&value), value, is_guess }
    }

    /// The paths in this run's requests at which its value stands.
    pub fn places_of_value(&self, run: &Run) -> Vec<String> {
        run.index.places_of(&self.marks)
    }

    /// Also those that have its name.
    pub fn places_in(&self, run: &Run) -> Vec<String> {
        let named = self.parameter.places.iter().flatten().flat_map(|own| run.index.places_named(own.name()));
        named.chain(self.places_of_value(run)).collect()
    }

    /// Whether its name or its value stands in the difference.
    pub fn is_in(&self, difference: &Index) -> bool {
        let mut names = self.parameter.places.iter().flatten();
        names.any(|own| difference.places_named(own.name()).next().is_some())
            || !difference.places_of(&self.marks).is_empty()
    }
}
