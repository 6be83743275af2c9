//! Whether two runs of one operation in one half differ where no matcher allows it.

use super::mismatches;
use crate::fixture::{Body, Expectation, Operation};
use crate::json::{Json, Number};
use crate::observation::{Observation, Outcome};
use crate::report::{Code, Mismatch};

/// What a run showed that no matcher covers, by path: wrong values, and those that nothing checks.
pub struct Unchecked(Vec<(String, Option<Json>, String)>);

impl Unchecked {
    pub fn of(operation: &Operation, half: &str, observation: &Observation) -> Unchecked {
        let Observation { traffic, outcome } = observation;
        let wrong = mismatches(operation, half, observation).into_iter().map(|mismatch| {
            // A wait in real time is never the same twice.
            let is_exact = mismatch.code != Code::Wait || traffic.virtual_clock;
            let actual = mismatch.actual().filter(|_| is_exact).cloned();
            (mismatch.path, actual, format!("{}: {}", mismatch.code, mismatch.message))
        });
        let mut values: Vec<_> = wrong.collect();
        let mut note =
            |path: String, value| values.push((path, Some(value), "no matcher covers this".to_owned()));
        for (index, request) in traffic.requests.iter().enumerate() {
            let wire = request.exchange.and_then(|index| operation.exchanges.get(index)?.wire.as_ref());
            if wire.is_some_and(|wire| matches!(wire.body, Body::Unchecked)) {
                note(format!("/requests/{index}/body"), Json::from_bytes(&request.body.0));
            }
            if let Some(waited) = request.waited_ms().filter(|_| traffic.virtual_clock)
                && wire.is_none_or(|wire| wire.after_ms.is_none())
            {
                note(format!("/requests/{index}/after_ms"), Json::Number(Number::from(waited)));
            }
        }
        match (outcome, &operation.expect) {
            (Outcome::Error { items: Some(items), .. }, Some(Expectation::Error { items: None, .. })) => {
                note("/result".to_owned(), items.clone())
            }
            (Outcome::Result(endings), _) => {
                for (index, step) in operation.steps.iter().enumerate() {
                    if let Some(Expectation::Error { items: None, .. }) = step.call().map(|call| &call.expect)
                        && let Some(items) = endings.at(&format!("/{index}/items"))
                    {
                        note(format!("/steps/{index}/result"), items.clone());
                    }
                }
            }
            _ => {}
        }
        Unchecked(values)
    }

    /// The first place at which run number `run` differs from this, the first.
    pub fn variation(&self, later: &Unchecked, run: u64) -> Option<Mismatch> {
        let lacks = |values: &Unchecked, entry: &(String, Option<Json>, String)| {
            !values.0.iter().any(|own| own.0 == entry.0 && own.1 == entry.1)
        };
        let (path, _, what) = (later.0.iter().find(|entry| lacks(self, entry)))
            .or_else(|| self.0.iter().find(|entry| lacks(later, entry)))?;
        let value = |values: &Unchecked| values.0.iter().find(|entry| entry.0 == *path)?.1.clone();
        let mismatch = Mismatch::new(Code::Unstable, path, format!("run {run} differs from run 1 ({what})"));
        Some(mismatch.between(value(self), value(later)))
    }
}
