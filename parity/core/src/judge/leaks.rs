//! Looks for an operation's secrets wherever they must not be.

use super::scenario::incapable;
use crate::fixture::Operation;
use crate::json::{Json, pointer};
use crate::observation::{Observation, Outcome, Request};
use crate::report::{Code, Mismatch};
use crate::secret::Secret;

struct Search {
    secrets: Vec<Secret>,
    found: Vec<Mismatch>,
}

pub(super) fn find(operation: &Operation, Observation { traffic, outcome }: &Observation) -> Vec<Mismatch> {
    if operation.setting.secrets.is_empty() {
        return Vec::new();
    }
    let mut search = Search { secrets: Secret::declared(operation), found: Vec::new() };
    search.requests(operation, &traffic.requests);
    match outcome {
        Outcome::Result(endings) if !operation.steps.is_empty() => {
            search.value("/steps", endings, "what a step gave")
        }
        Outcome::Result(result) => search.value("/result", result, "the result"),
        Outcome::Error { error, items, .. } => {
            items.iter().for_each(|items| search.value("/result", items, "the result"));
            search.value("/error", error, "the error");
        }
        _ => {}
    }
    for (at, text) in traffic.exposed.iter().flatten() {
        search.text(at, text, if pointer::covers("/logs", at) { "the logs" } else { "the exception" });
    }
    if traffic.exposed.is_none() && matches!(outcome, Outcome::Result(_) | Outcome::Error { .. }) {
        search.found.push(incapable(
            "secrets",
            "show its logs and exceptions, which its answer must have as `exposed`",
        ));
    }
    search.found
}

impl Search {
    fn requests(&mut self, operation: &Operation, requests: &[Request]) {
        // The origin at which the chain of redirects under way began.
        let mut home: Option<&str> = None;
        for (index, request) in requests.iter().enumerate() {
            let at = format!("/requests/{index}");
            self.text(&format!("{at}/url"), &request.url(), "the URL");
            if home.is_some_and(|home| home != request.origin) {
                let place = "a request to another origin, after a redirect";
                for (name, value) in &request.headers {
                    self.text(
                        &pointer::join(&format!("{at}/headers"), &name.to_ascii_lowercase()),
                        value,
                        place,
                    );
                }
                let body = crate::observation::Decoded::of(request);
                self.text(&format!("{at}/body"), &String::from_utf8_lossy(body.content().bytes), place);
            }
            let status = request.exchange.and_then(|index| operation.exchanges.get(index)?.reply.status);
            home = matches!(status, Some(300..400)).then(|| home.unwrap_or(&request.origin));
        }
    }

    fn value(&mut self, at: &str, value: &Json, place: &str) {
        match value {
            Json::String(text) => self.text(at, text, place),
            Json::Number(number) => self.text(at, number.as_str(), place),
            Json::Array(items) => items
                .iter()
                .enumerate()
                .for_each(|(index, item)| self.value(&format!("{at}/{index}"), item, place)),
            Json::Object(entries) => entries.iter().for_each(|(key, item)| {
                self.text(at, key, place);
                self.value(&pointer::join(at, key), item, place);
            }),
            _ => {}
        }
    }

    fn text(&mut self, at: &str, text: &str, place: &str) {
        for secret in &self.secrets {
            let Some(spelling) = secret.spelling_in(text) else { continue };
            let subject = format!("the secret `{}` is in ", secret.name);
            if !self.found.iter().any(|seen| seen.path == at && seen.message.starts_with(&subject)) {
                self.found.push(Mismatch::new(Code::SecretLeak, at, format!("{subject}{place}, {spelling}")));
            }
        }
    }
}
