//! One run in full, for a reader: each request with its reply, and how the call ended.

use crate::fixture::{Operation, written};
use crate::json::Json;
use crate::mask::Mask;
use crate::observation::{Decoded, Observation, Outcome, Request};
use crate::text::{count, shorten};
use indexmap::IndexMap;

/// Of so many operations, one that passes keeps its transcript too.
pub const PASSES_KEPT: usize = 5000;
/// Of one body or result.
const MOST_CHARACTERS: usize = 4000;
const MOST_REQUESTS: usize = 10;

/// By the title of an operation or a finding: each half's name and transcript.
pub type Transcripts = IndexMap<String, Vec<(String, String)>>;

/// With its credentials masked.
pub fn transcript(operation: &Operation, observation: &Observation) -> String {
    let requests = &observation.traffic.requests;
    let mask = Mask::for_run(operation, requests);
    let shown = |path: &str, mut value: Json| {
        mask.value_at(path, &mut value);
        let text =
            value.as_str().filter(|_| !path.is_empty()).map_or_else(|| value.to_string(), str::to_owned);
        shorten(&text, MOST_CHARACTERS).into_owned()
    };
    let replies = written::exchanges(operation);
    let exchange = |request: &Request| {
        let headers = request.headers.iter().map(|(name, value)| {
            format!("{name}: {}", shown(&crate::json::pointer::join("", name), value.as_str().into()))
        });
        let body = Decoded::of(request).start_of_body().map(|body| shown("/body", body));
        let reply = match request.exchange.and_then(|index| replies.at(&format!("/{index}/reply"))) {
            Some(reply) => {
                let rest = reply.as_object().into_iter().flatten().filter(|(key, _)| *key != "status");
                let rest = rest.map(|(key, own)| format!("\n{key}: {}", shown("", own.clone())));
                let usual = if request.websocket.is_some() { 101 } else { 200 };
                format!("{}{}", reply.get("status").unwrap_or(&usual.into()), String::from_iter(rest))
            }
            None => "400, since no reply was given for it".to_owned(),
        };
        let line = format!("→ {}", shown("/url", request.line().into()));
        let frames = request.websocket.iter().flat_map(|own| &own.frames).take(MOST_REQUESTS);
        let frames = frames.map(|own| format!("→ {}", shown("/frames", own.value())));
        let lines = [line].into_iter().chain(headers).chain(body).chain([format!("← {reply}")]);
        Vec::from_iter(lines.chain(frames)).join("\n")
    };
    let more = requests.len().checked_sub(MOST_REQUESTS).filter(|more| *more > 0);
    let ending = match &observation.outcome {
        Outcome::Result(result) => format!("returned {}", shown("", result.clone())),
        Outcome::Error { error, .. } => format!("threw {}", shown("", error.clone())),
        Outcome::Crash(crash) => format!("crashed: {}", shown("/crash", crash.message.as_str().into())),
        Outcome::Timeout { .. } | Outcome::Stopped => "did not return".to_owned(),
    };
    let exchanges = requests.iter().take(MOST_REQUESTS).map(exchange);
    Vec::from_iter(
        exchanges.chain(more.map(|more| format!("… and {}", count(more, "more request")))).chain([ending]),
    )
    .join("\n")
}
