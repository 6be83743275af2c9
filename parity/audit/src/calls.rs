//! The calls of an operation: its one, or those of its steps.

use sdk_parity_core::fixture::{Attachment, Exchange, Expectation, Operation, Wire};
use sdk_parity_core::json::Json;

pub struct Call<'a> {
    /// Its index in `steps`.
    pub step: Option<usize>,
    pub input: &'a Json,
    pub attachments: &'a [Attachment],
    pub exchanges: &'a [Exchange],
    pub expect: Option<&'a Expectation>,
    /// A step cancels it or crashes it.
    pub is_interrupted: bool,
}

pub fn calls(operation: &Operation) -> Vec<Call<'_>> {
    if operation.steps.is_empty() {
        let Operation { input, attachments, exchanges, expect, .. } = operation;
        return vec![Call {
            step: None,
            input,
            attachments,
            exchanges,
            expect: expect.as_ref(),
            is_interrupted: false,
        }];
    }
    let numbered = operation.steps.iter().enumerate().filter_map(|(index, step)| Some((index, step.call()?)));
    numbered
        .map(|(index, call)| Call {
            step: Some(index),
            input: &call.input,
            attachments: &call.attachments,
            exchanges: &operation.exchanges[call.exchanges.clone()],
            expect: Some(&call.expect),
            is_interrupted: call.interruption.is_some(),
        })
        .collect()
}

/// The operations that the file spells out, with their indices; a contract makes its own.
pub fn written(operations: &[Operation]) -> impl Iterator<Item = (usize, &Operation)> {
    operations.iter().enumerate().filter(|(_, operation)| operation.contract.is_none())
}

pub fn wires(exchanges: &[Exchange]) -> impl Iterator<Item = (&Exchange, &Wire)> {
    exchanges.iter().filter_map(|exchange| Some((exchange, exchange.wire.as_ref()?)))
}

impl Call<'_> {
    /// A pointer to one of its keys, in the operation or in an observation.
    pub fn at(&self, rest: &str) -> String {
        self.step.map_or_else(|| rest.to_owned(), |step| format!("/steps/{step}{rest}"))
    }
}
