//! Compares results and errors, with replies from the API's description.

use super::Examination;
use crate::causes::Occurrence;
use crate::trial::{self, Run, Trial};
use sdk_parity_core::compare::contrast::contrast;
use sdk_parity_core::compare::values::Subject;
use std::rc::Rc;

const RESULT_DIFFERENCES: usize = 5;

impl<'a> Examination<'a, '_> {
    pub(super) fn replies(&mut self) {
        let request = &self.first.runs[0].observation.traffic.requests[0];
        let replies = (self.context.replies)(request);
        if !replies.is_empty() && !self.context.unasked.is_empty() {
            let why = "a client's own request may take the reply".to_owned();
            return self.found.uncompared.push(("(the result)".to_owned(), why));
        }
        for (index, reply) in replies.iter().enumerate() {
            let operation = |own: &Run| {
                let operation = trial::replying(&own.operation, reply);
                (own.side, sdk_parity_core::fixture::Operation { is_request_only: false, ..operation })
            };
            let runs = self.context.run(self.first.runs.iter().map(operation).collect());
            if runs.iter().any(|own| own.view.requests.len() != 1 || own.view.failure.is_some()) {
                let why = "a half needs more than one reply, or gives what has no JSON form".to_owned();
                self.found.uncompared.extend((index == 0).then(|| ("(the result)".to_owned(), why)));
                continue;
            }
            let trial = Rc::new(Trial { given: self.first.given.clone(), runs });
            let mut differences =
                contrast(&Vec::from_iter(trial.runs.iter().map(|own| (own.side, &own.view))));
            differences
                .retain(|own| matches!(own.subject, Subject::Ending | Subject::Result | Subject::Error));
            if index == 0 && differences.is_empty() && trial.runs[0].view.ending.error.is_none() {
                self.found.with_reply = Some(trial.clone());
            }
            let found = differences
                .into_iter()
                .take(RESULT_DIFFERENCES)
                .map(|own| Occurrence::new(own, &trial, None, None));
            self.found.occurrences.extend(found);
        }
    }
}
