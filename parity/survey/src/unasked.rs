//! The requests that a client sends by itself when it is made, such as a check of the server's version.
//! They race with those of a call, so they are set aside in every call, and compared once by themselves.

use sdk_parity_core::compare::halves::{Batch, Call, Half, Halves};
use sdk_parity_core::fixture::{Callee, Operation, Step};
use sdk_parity_core::observation::Request;
use sdk_parity_surface::Method;
use std::sync::LazyLock;

/// In virtual time, which passes only once the client's own work is done.
const WAIT_MS: u64 = 2000;

/// Stands for making the client, among the methods.
pub static NEW_CLIENT: LazyLock<Method> = LazyLock::new(|| Method {
    call: "(new client)".to_owned(),
    signatures: vec![Default::default()],
    ..Method::default()
});

/// By half.
pub struct Unasked(Vec<Vec<Request>>);

/// Makes the client, and calls nothing.
pub fn operation(blank: &Operation) -> Operation {
    // The steps stand in for the callee, which only must not be a handler that the half lacks.
    let (name, steps) = (NEW_CLIENT.call.clone(), vec![Step::Advance(WAIT_MS)]);
    Operation { name, callee: Callee::Surface, steps, ..blank.clone() }
}

pub fn is_new_client(operation: &Operation) -> bool {
    operation.name == NEW_CLIENT.call
}

impl Unasked {
    /// Finds none unless every half has a virtual clock to wait by.
    pub fn observe(halves: &mut dyn Halves, blank: &Operation) -> Unasked {
        let mut found = vec![Vec::new(); halves.halves().len()];
        if halves.halves().iter().all(Half::has_clock) {
            let call = Call { operation: operation(blank), sides: (0..found.len()).collect() };
            for (side, own) in halves.observe(&[call], Batch::default()).into_iter().flatten() {
                found[side] = own.traffic.requests;
            }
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

    /// Like `GET http://api.test/version`, each once.
    pub fn of(&self, side: usize) -> Vec<String> {
        let all = self.0[side].iter().map(|own| format!("{} {}{}", own.method, own.origin, own.target));
        indexmap::IndexSet::<_>::from_iter(all).into_iter().collect()
    }
}
