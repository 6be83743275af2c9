//! An observation, decoded: what its requests mean, and how its handler ended.

use crate::ending::Ending;
use crate::halves::Half;
use crate::pace::{self, Pace};
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::fixture::{Operation, Setting};
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::judge::{body, headers, multipart};
use sdk_parity_core::observation::{Observation, Outcome, Request};
use sdk_parity_core::report::Code;
use sdk_parity_core::text::glob;
use sdk_parity_core::url;

/// Stands for a multipart boundary, which is framing and means nothing.
pub const ANY_BOUNDARY: &str = "boundary=…";

#[derive(Clone, Debug)]
pub struct View {
    pub requests: Vec<Sent>,
    pub refused: usize,
    /// Empty in a scenario, which has one for each step instead.
    pub ending: Ending,
    pub steps: Vec<Ending>,
    /// For each scripted fake, the arguments of each call.
    pub fakes: Json,
    pub failure: Option<Failure>,
}

/// Why an observation says nothing that could be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    pub detail: Option<String>,
}

#[derive(Clone, Debug)]
pub struct Sent {
    pub method: Json,
    /// The origin, then each segment decoded.
    pub url: Json,
    pub query: Json,
    pub headers: Json,
    pub body: Option<Json>,
    /// The key under which a wire would give this body.
    pub body_key: &'static str,
    pub origin: String,
    pub raw_path: String,
    /// Without the names that are ignored.
    pub raw_query: String,
    pub raw_body: Vec<u8>,
    pub pace: Option<Pace>,
}

impl View {
    pub fn of(operation: &Operation, half: &Half, observation: &Observation) -> View {
        let Observation { traffic, outcome } = observation;
        let sent = |(index, request)| Sent {
            pace: pace::of(operation, traffic, index),
            ..Sent::of(operation, request)
        };
        let endings = if let Outcome::Result(endings) = outcome { endings.as_array() } else { None };
        let step = |index| Ending::of_step(endings.and_then(|all| all.get(index)), half);
        let calls = |own: &Vec<Json>| own.iter().map(|args| Json::object([("args", args.clone())])).collect();
        let fakes = traffic.stage.iter().flat_map(|stage| &stage.calls).map(|(name, own)| (name, calls(own)));
        View {
            requests: traffic.requests.iter().enumerate().map(sent).collect(),
            refused: traffic.refused,
            ending: if operation.steps.is_empty() { Ending::of(outcome, half) } else { Ending::default() },
            steps: (0..operation.steps.len()).map(step).collect(),
            fakes: Json::object(fakes),
            failure: failure(operation, observation),
        }
    }

    /// That of the step with this number, or else of the one call.
    pub fn ending_of(&self, step: Option<usize>) -> &Ending {
        step.and_then(|step| self.steps.get(step)).unwrap_or(&self.ending)
    }

    /// Whether the call ended in an error before anything was sent.
    pub fn is_refusal(&self) -> bool {
        self.requests.is_empty()
            && self.refused == 0
            && (self.ending.error.is_some() || self.failure.is_some())
    }
}

impl Failure {
    /// A slip in the handler's own code, such as reading a key that the input lacks.
    pub fn is_handlers_own(&self) -> bool {
        self.code == Code::Crash && self.message.starts_with("a bug in the half")
    }

    pub fn has_ended_process(&self) -> bool {
        self.code == Code::Crash && self.message.starts_with("the half failed")
    }
}

/// The judge's own words for whatever no expectation could make right.
fn failure(operation: &Operation, observation: &Observation) -> Option<Failure> {
    let has_ended = matches!(observation.outcome, Outcome::Result(_) | Outcome::Error { .. });
    let Setting { secrets, fakes, .. } = &operation.setting;
    let is_plain = secrets.is_empty() && fakes.is_empty() && operation.steps.is_empty();
    if has_ended && is_plain && observation.traffic.escaped.is_empty() {
        return None;
    }
    let is_unplain = matches!(observation.outcome, Outcome::Unplain(_));
    let found = sdk_parity_core::judge::mismatches(operation, "", observation);
    let fault = found.iter().find(|mismatch| !mismatch.code.is_excusable());
    let mismatch = fault.or(found.last().filter(|_| is_unplain))?;
    let place = if is_unplain || mismatch.code == Code::SecretLeak {
        format!("{}: ", mismatch.path)
    } else {
        String::new()
    };
    Some(Failure { code: mismatch.code, message: place + &mismatch.message, detail: mismatch.detail.clone() })
}

impl Sent {
    fn of(operation: &Operation, request: &Request) -> Sent {
        let (path, query) = url::split_target(&request.target);
        let counts = |piece: &&str| {
            let is_ignored = |name: &str| operation.ignore.query.iter().any(|pattern| glob(pattern, name));
            url::pairs(piece.as_bytes()).first().is_some_and(|(name, _)| !is_ignored(name))
        };
        let raw_query = query.unwrap_or_default().split('&').filter(counts).collect::<Vec<_>>().join("&");
        let raw_body = body::unpacked(request).map_or_else(|_| request.body.0.clone(), Into::into);
        let (body_key, body) = match &request.unreadable {
            Some(why) => ("body_text", Some(format!("(unreadable: {why})").into())),
            None if request.aborted => ("aborted", Some("(the upload was aborted)".into())),
            None => decode_body(request, &raw_body),
        };
        let mut headers = headers::counted(request, &operation.ignore.headers, |_| false);
        if let ("multipart", Some(Json::String(content_type))) = (body_key, headers.get_mut("content-type")) {
            *content_type = without_boundary(content_type);
        }
        Sent {
            method: request.method.as_str().into(),
            url: std::iter::once(request.origin.as_str().into()).chain(url::segments(path)).collect(),
            query: Json::Object(decode_pairs(raw_query.as_bytes())),
            headers: Json::Object(headers),
            origin: request.origin.clone(),
            raw_path: path.to_owned(),
            body,
            body_key,
            raw_query,
            raw_body,
            pace: None,
        }
    }

    pub fn raw_url(&self) -> String {
        format!("{}{}", self.origin, self.raw_path)
    }
}

fn decode_pairs(encoded: &[u8]) -> Object {
    url::group(url::pairs(encoded), |_| false)
}

fn without_boundary(content_type: &str) -> String {
    let is_boundary = |piece: &str| piece.to_ascii_lowercase().starts_with("boundary=");
    let pieces = content_type.split(';').map(str::trim);
    pieces.map(|piece| if is_boundary(piece) { ANY_BOUNDARY } else { piece }).collect::<Vec<_>>().join("; ")
}

/// Goes by the bytes more than by `content-type`, since clients label JSON as text or as a form.
fn decode_body(request: &Request, bytes: &[u8]) -> (&'static str, Option<Json>) {
    if bytes.is_empty() {
        return ("body", None);
    }
    let content_type = request.header("content-type").unwrap_or_default().to_ascii_lowercase();
    let parts = || {
        let part = |part: &multipart::Part| {
            let is_json = matches!(body::json(part.content), Ok(Json::Object(_) | Json::Array(_)));
            part.to_json(match std::str::from_utf8(part.content) {
                Ok(_) if is_json && !part.head.contains_key("filename") => "json",
                Ok(_) => "text",
                Err(_) => "base64",
            })
        };
        Some(("multipart", multipart::parts(request, bytes).ok()?.iter().map(part).collect()))
    };
    let lines = || Some(("lines", body::lines(bytes).ok()?));
    let says = |word: &str| content_type.contains(word);
    let decoded = (says("multipart/").then(parts).flatten())
        .or_else(|| (says("ndjson") || says("jsonl")).then(lines).flatten())
        .or_else(|| Some(("body", body::json(bytes).ok()?)))
        .or_else(|| says("x-www-form-urlencoded").then(|| ("form", Json::Object(decode_pairs(bytes)))))
        .or_else(|| bytes.starts_with(b"{").then(lines).flatten())
        .or_else(|| Some(("body_text", std::str::from_utf8(bytes).ok()?.into())));
    let (key, value) = decoded.unwrap_or_else(|| ("body_base64", to_base64(bytes).into()));
    (key, Some(value))
}
