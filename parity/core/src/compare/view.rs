//! An observation, decoded: what its requests mean, and how its handler ended.

use crate::compare::ending::Ending;
use crate::compare::halves::Half;
use crate::compare::pace::{self, Pace};
use crate::compare::verified::Verified;
use crate::fixture::{Operation, Setting};
use crate::json::{Json, Map};
use crate::observation::body::{Format, Written, form, graphql};
use crate::observation::special::{Special, SpecialKind};
use crate::observation::websocket::Conversation;
use crate::observation::{CrashKind, Decoded, Observation, Outcome, Request, checksum, headers};
use crate::pattern::entry_for;
use crate::report::Code;
use crate::text::glob;
use crate::url;
use std::borrow::Cow;

/// Stands for a multipart boundary, which is framing and means nothing.
pub const ANY_BOUNDARY: &str = "boundary=…";

#[derive(Clone, Debug)]
pub struct View {
    /// By the number that their paths have.
    pub requests: Vec<Sent>,
    pub refused: usize,
    /// Whether the operation has `times`, and its number of requests keeps to them.
    pub keeps_to_times: bool,
    /// Empty in a scenario, which has one for each step instead.
    pub ending: Ending,
    pub steps: Vec<Ending>,
    /// For each scripted fake, the arguments of each call.
    pub fakes: Map<Vec<Json>>,
    /// The paths of the date objects, each with the digits of a second that it keeps.
    pub dates: Map<u16>,
    pub failure: Option<Failure>,
}

/// Why an observation says nothing that could be compared.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Failure {
    pub code: Code,
    pub message: String,
    pub detail: Option<String>,
    pub crash: Option<CrashKind>,
}

#[derive(Clone, Debug, Default)]
pub struct Sent {
    pub method: Json,
    /// The origin, then each segment decoded.
    pub url: Json,
    pub query: Json,
    pub headers: Json,
    pub body: Option<Json>,
    /// None if there is no body, or if `body` only says in words why it cannot be read.
    pub format: Option<&'static Format>,
    pub is_aborted: bool,
    /// The `host` header; null if there is none.
    pub host: Json,
    /// Why a server would refuse that header.
    pub host_error: Option<String>,
    /// Why a server could not read the request or its body.
    pub read_error: Option<String>,
    pub origin: String,
    pub raw_path: String,
    /// Without the names that are ignored.
    pub raw_query: String,
    /// Whether nothing follows the `?` of its target.
    pub has_empty_query: bool,
    pub raw_body: Vec<u8>,
    pub pace: Option<Pace>,
    /// Whether `query` holds a decoded GraphQL request.
    pub is_graphql_in_query: bool,
    /// With one, `headers` and `query` lack the names that make it up.
    pub signature: Option<Verified>,
    pub websocket: Option<Conversation>,
    /// The later requests of the same exchange.
    pub repeats: Vec<Sent>,
}

impl View {
    pub fn of(operation: &Operation, half: &Half, observation: &Observation) -> View {
        let Observation { traffic, outcome } = observation;
        let sent = |(index, request)| Sent {
            pace: pace::of(operation, traffic, index),
            ..Sent::of(operation, request)
        };
        let endings = if let Outcome::Result(endings) = outcome { endings.as_array() } else { None };
        let endings = endings.filter(|_| !operation.is_request_only);
        let date = |own: &Special| {
            if let SpecialKind::Date(digits) = own.kind { Some((own.path.clone(), digits)) } else { None }
        };
        let step = |index| Ending::of_step(endings.and_then(|all| all.get(index)), half);
        View {
            requests: by_number(operation, &traffic.requests, traffic.requests.iter().enumerate().map(sent)),
            keeps_to_times: operation.has_times()
                && crate::judge::count::mismatches(operation, traffic).is_empty(),
            refused: traffic.refused,
            ending: if operation.steps.is_empty() && !operation.is_request_only {
                Ending::of(outcome, half)
            } else {
                Ending::default()
            },
            steps: (0..operation.steps.len()).map(step).collect(),
            fakes: traffic.scenario.iter().flat_map(|log| log.calls.clone()).collect(),
            dates: traffic.special.iter().filter_map(date).collect(),
            failure: failure(operation, half, observation),
        }
    }

    /// Its requests and refused connections. Any number that `times` allows is as good as another.
    pub fn count(&self) -> Json {
        let sent = self.requests.iter().filter(|own| own.was_sent()).map(|own| 1 + own.repeats.len());
        if self.keeps_to_times {
            "as `times` allows".into()
        } else {
            (sent.sum::<usize>() + self.refused).into()
        }
    }

    /// That of the step with this number, or else of the one call.
    pub fn ending_of(&self, step: Option<usize>) -> &Ending {
        step.and_then(|step| self.steps.get(step)).unwrap_or(&self.ending)
    }

    /// Whether the call ended in an error before anything was sent.
    pub fn is_refusal(&self) -> bool {
        !self.requests.iter().any(Sent::was_sent)
            && self.refused == 0
            && (self.ending.error.is_some() || self.failure.is_some())
    }
}

/// An exchange that was left out, as its `times` allow, keeps its place.
fn by_number(operation: &Operation, requests: &[Request], sent: impl Iterator<Item = Sent>) -> Vec<Sent> {
    let mut all: Vec<Sent> = Vec::new();
    for (sent, number) in sent.zip(operation.request_numbers(requests)) {
        all.resize_with(all.len().max(number + 1), Sent::default);
        if all[number].was_sent() { all[number].repeats.push(sent) } else { all[number] = sent }
    }
    let optional = operation.answered().skip(all.len()).take_while(|own| own.times.least == 0);
    all.extend(optional.map(|_| Sent::default()));
    all
}

impl Failure {
    /// Whether the input never reached the SDK: the handler failed on it, or no argument could be made of it.
    pub fn is_handlers_own(&self) -> bool {
        matches!(self.crash, Some(CrashKind::Handler | CrashKind::MissingParameter | CrashKind::Argument))
    }

    pub fn has_ended_process(&self) -> bool {
        self.crash == Some(CrashKind::Process)
    }
}

/// The judge's own words for whatever no expectation could make right.
fn failure(operation: &Operation, half: &Half, observation: &Observation) -> Option<Failure> {
    let has_ended = matches!(observation.outcome, Outcome::Result(_) | Outcome::Error { .. });
    let Setting { secrets, fakes, .. } = &operation.setting;
    let is_plain = secrets.is_empty() && fakes.is_empty() && operation.steps.is_empty();
    let known = entry_for(&operation.known, &half.profile.name);
    let is_excused = |path: &str| operation.is_request_only || known.is_some_and(|known| known.covers(path));
    let not_json = crate::judge::not_json(observation).find(|own| !is_excused(&own.path));
    if has_ended && is_plain && observation.traffic.escaped.is_empty() && not_json.is_none() {
        return None;
    }
    let is_not_json = not_json.is_some();

    let found = crate::judge::mismatches(operation, "", observation);
    let fault = found.iter().find(|mismatch| !mismatch.code.is_excusable());
    let mismatch = fault.or(not_json.as_ref())?;
    let place = if is_not_json || mismatch.code == Code::SecretLeak {
        format!("{}: ", mismatch.path)
    } else {
        String::new()
    };
    Some(Failure {
        code: mismatch.code,
        message: place + &mismatch.message,
        detail: mismatch.detail.clone(),
        crash: if let Outcome::Crash(crash) = &observation.outcome { Some(crash.kind) } else { None },
    })
}

impl Sent {
    fn of(operation: &Operation, request: &Request) -> Sent {
        let decoded = Decoded::of(request);
        let (path, query) = (decoded.path, decoded.raw_query);
        let wire = request.exchange.and_then(|index| operation.exchanges.get(index)?.wire.as_ref());
        let (signature, mut ignore) =
            (Verified::of(operation, wire, &decoded), Cow::Borrowed(&*operation.ignore));
        signature.iter().for_each(|own| ignore.to_mut().add_signature(own.is_presigned));
        let counts = |piece: &&str| {
            let is_ignored = |name: &str| ignore.query.iter().any(|pattern| glob(pattern, name));
            url::pairs(piece.as_bytes()).first().is_some_and(|(name, _)| !is_ignored(name))
        };
        let raw_query = query.unwrap_or_default().split('&').filter(counts).collect::<Vec<_>>().join("&");
        let raw_body = decoded.content().bytes.to_vec();
        let read_error = request
            .unreadable
            .clone()
            .or(decoded.encoding_error().filter(|_| !request.aborted).map(Into::into));
        let (format, body) = match &read_error {
            Some(why) => (None, Some(format!("(unreadable: {why})").into())),
            None if request.aborted => (None, Some("(the upload was aborted)".into())),
            None => decoded.body().map(|body| (body.format, body.value)).unzip(),
        };
        let is_host_pinned = wire.is_some_and(|wire| wire.names_header("host"));
        let is_host_free =
            is_host_pinned || operation.ignore.headers.iter().any(|pattern| glob(pattern, "host"));
        let mut headers =
            headers::counted(&decoded.headers(), &ignore.headers, |name| is_host_pinned && name == "host");
        if format.is_some_and(|format| format.written == Written::Parts)
            && let Some(Json::String(content_type)) = headers.get_mut("content-type")
        {
            *content_type = without_boundary(content_type);
        }
        for (header, value) in &mut headers {
            if let Some(name) =
                value.as_str().and_then(|own| checksum::identify(header, own, decoded.payload()))
            {
                *value = checksum::label(name).into();
            }
        }
        let mut table = form::read(raw_query.as_bytes());
        Sent {
            is_graphql_in_query: request.method == "GET" && graphql::decode_in_query(&mut table).is_ok(),
            signature,
            websocket: request.websocket.as_deref().cloned(),
            repeats: Vec::new(),
            method: request.method.as_str().into(),
            url: std::iter::once(request.origin.as_str().into()).chain(url::segments(path)).collect(),
            query: table,
            headers: Json::Object(headers),
            origin: request.origin.clone(),
            raw_path: path.to_owned(),
            body,
            format,
            is_aborted: request.aborted,
            host: request.header("host").map(Into::into).unwrap_or_default(),
            host_error: decoded.host_error().filter(|_| !is_host_free),
            read_error,
            has_empty_query: query == Some(""),
            raw_query,
            raw_body,
            pace: None,
        }
    }

    pub fn was_sent(&self) -> bool {
        self.method != Json::Null
    }

    pub fn raw_url(&self) -> String {
        format!("{}{}", self.origin, self.raw_path)
    }
}

fn without_boundary(content_type: &str) -> String {
    let is_boundary = |piece: &str| piece.to_ascii_lowercase().starts_with("boundary=");
    let pieces = content_type.split(';').map(str::trim);
    pieces.map(|piece| if is_boundary(piece) { ANY_BOUNDARY } else { piece }).collect::<Vec<_>>().join("; ")
}
