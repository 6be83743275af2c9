//! The requests that a client sends by itself when it is made, such as a check of the server's version.
//! They race with those of the call, so they are set aside in every call.

use sdk_parity_core::compare::halves::{Batch, Call, Halves};
use sdk_parity_core::fixture::{Callee, Operation, Step};
use sdk_parity_core::observation::Request;

/// In virtual time, which passes only once the client's own work is done.
const WAIT_MS: u64 = 2000;

/// By half.
pub struct Unasked(Vec<Vec<Request>>);

impl Unasked {
    /// Makes each client, and calls nothing.
    pub fn observe(halves: &mut dyn Halves, blank: &Operation) -> Unasked {
        let mut found = vec![Vec::new(); halves.halves().len()];
        // The steps stand in for the callee, which only must not be a handler that the half lacks.
        let operation =
            Operation { callee: Callee::Surface, steps: vec![Step::Advance(WAIT_MS)], ..blank.clone() };
        let sides = (0..found.len()).filter(|side| halves.halves()[*side].has_clock()).collect();
        for (side, own) in
            halves.observe(&[Call { operation, sides }], Batch::default()).into_iter().flatten()
        {
            found[side] = own.traffic.requests;
        }
        Unasked(found)
    }

    pub fn is_empty(&self) -> bool {
        self.0.iter().all(Vec::is_empty)
    }

    pub fn has(&self, side: usize, request: &Request) -> bool {
        self.0[side].iter().any(|own| {
            (&own.method, &own.origin, &own.target, &own.body)
                == (&request.method, &request.origin, &request.target, &request.body)
        })
    }

    /// Like `GET /version`, each once.
    pub fn of(&self, side: usize) -> Vec<String> {
        let all = self.0[side].iter().map(|own| format!("{} {}", own.method, own.target));
        indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
    }
}
