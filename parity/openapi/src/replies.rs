//! The replies that a description has for a request, and the endpoints that no request goes to.

use crate::description::{Description, entries};
use crate::draft::reply;
use crate::route::Router;
use crate::schema::Validators;
use crate::sent::Sent;
use sdk_parity_core::fixture::{Fixtures, Operation, Reply};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Request;
use sdk_parity_core::source::Source;
use std::collections::HashSet;

pub struct Replies<'a> {
    description: &'a Description,
    router: Router<'a>,
    validators: Validators<'a>,
    /// Its `config` has the base URL.
    operation: Operation,
}

impl<'a> Replies<'a> {
    pub fn new(description: &'a Description, operation: Operation) -> Replies<'a> {
        Replies {
            description,
            router: Router::new(description, None),
            validators: Validators::new(description),
            operation,
        }
    }

    /// Its success, and then an error that a client does not retry; none if it is not described.
    pub fn to(&mut self, request: &Request) -> Vec<Reply> {
        let Some(endpoint) = self.endpoint(request).map(|at| &self.router.endpoints[at]) else {
            return Vec::new();
        };
        let Some(success) = self.description.success(endpoint) else { return Vec::new() };
        let mut responses = entries(endpoint.operation.get("responses"));
        let error =
            responses.find(|(status, _)| ["400", "401", "403", "404", "422"].contains(&status.as_str()));
        let error = error.map(|(status, own)| (status.as_str(), self.description.resolve(own)));
        let load = |described| {
            let keys = reply(self.description, &mut self.validators, Some(described));
            let operation = Json::object([("name", "reply".into())].into_iter().chain(keys));
            let file = Json::object([
                ("version", 2.into()),
                ("config", Json::object([("base_url", "http://api.test".into())])),
                ("operations", Json::Array(vec![operation])),
            ]);
            let mut fixtures = Fixtures::load(Source::new("", file.to_string())).ok()?;
            Some(fixtures.operations.pop()?.exchanges.pop()?.reply)
        };
        [success].into_iter().chain(error).map_while(load).collect()
    }

    pub fn unreached(&self, requests: &[Request]) -> Vec<String> {
        let reached: HashSet<usize> = requests.iter().filter_map(|own| self.endpoint(own)).collect();
        let all = self.router.endpoints.iter().enumerate();
        all.filter(|(at, _)| !reached.contains(at)).map(|(_, own)| own.label()).collect()
    }

    fn endpoint(&self, request: &Request) -> Option<usize> {
        Some(self.router.route(&Sent::of_request(request, &self.operation)).ok()?.endpoint)
    }
}
