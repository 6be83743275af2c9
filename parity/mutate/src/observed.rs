//! Breaks an observation in one place, and judges it again.

use crate::change::{ADDED, Change};
use crate::{Mutant, Verdict, failures, is_sampled};
use sdk_parity_core::bytes::{from_base64, from_latin1, latin1, to_base64};
use sdk_parity_core::fixture::expected::present;
use sdk_parity_core::fixture::{Operation, Wire};
use sdk_parity_core::json::tree::places;
use sdk_parity_core::json::{Json, pointer};
use sdk_parity_core::observation::body::{Written, form};
use sdk_parity_core::observation::headers;
use sdk_parity_core::observation::{Decoded, Frame, Observation, Outcome, Request, aws_chunked, aws_v4};
use sdk_parity_core::pattern::entry_for;
use sdk_parity_core::report::{Code, Mismatch};

/// Puts a value in an observation; none takes it out.
type Write<'a> = Box<dyn Fn(&mut Observation, Option<Json>) + 'a>;
type WriteRequest<'a> = Box<dyn Fn(&mut Request, Json) + 'a>;

/// A part of an observation, as a value that can be broken.
pub(crate) struct Part<'a> {
    pub path: String,
    pub value: Json,
    write: Write<'a>,
    /// Each is a pointer into `value`, a change there, and the path that it is reported at.
    edits: Vec<(String, Change, String)>,
}

pub(crate) fn mutants(
    operation: &Operation,
    half: &str,
    observation: &Observation,
    most: usize,
) -> Vec<Mutant> {
    let excused = entry_for(&operation.known, half).map_or(&[][..], |known| &known.at);
    let mut parts = parts(operation, half, observation);
    for part in &mut parts {
        part.edits.retain(|(_, _, path)| !excused.iter().any(|known| pointer::covers(known, path)));
    }
    let count = parts.iter().map(|part| part.edits.len()).sum();
    let (mut all, mut numbers) = (Vec::new(), 0..);
    for part in &parts {
        let with = |value: Option<Json>| {
            let mut broken = observation.clone();
            (part.write)(&mut broken, value);
            broken
        };
        // Writing a part back may respell it. That must not pass for the mutant's doing.
        let intact = with(Some(part.value.clone()));
        let respellings = failures(operation, half, &intact);
        for ((at, change, path), number) in part.edits.iter().zip(&mut numbers) {
            let verdict = if is_sampled(number, count, most) {
                let broken = with(change.apply(&part.value, at));
                if is_same(&broken, &intact) {
                    continue;
                }
                let is_evidence =
                    |found: &Mismatch| !respellings.contains(found) && !would_be_renewed(found, path);
                let noticed = failures(operation, half, &broken).iter().any(is_evidence);
                if noticed { Verdict::Killed } else { Verdict::Survived }
            } else {
                Verdict::Skipped
            };
            all.push(Mutant {
                path: path.clone(),
                change: *change,
                place: operation.place_of(path),
                verdict,
            });
        }
    }
    all
}

/// A client that sent this change would sign it, and work out its checksums, anew.
fn would_be_renewed(found: &Mismatch, changed: &str) -> bool {
    let steps: Vec<&str> = changed.split('/').skip(3).collect();
    match (found.code, &steps[..]) {
        (Code::Signature, ["headers", name, ..]) => !aws_v4::HEADERS.contains(name),
        (Code::Signature, ["query", name, ..]) => !aws_v4::QUERY.contains(name),
        (Code::Signature, _) | (Code::Header, ["body", ..]) => true,
        _ => false,
    }
}

/// Whether a change had no form on the wire, as when an empty part loses its content.
fn is_same(one: &Observation, other: &Observation) -> bool {
    fn sent(request: &Request) -> impl PartialEq {
        (&request.method, &request.target, &request.headers, &request.body.0, &request.websocket)
    }
    let [calls, other_calls] = [one, other].map(|own| own.traffic.scenario.as_ref().map(|log| &log.calls));
    calls == other_calls
        && one.outcome == other.outcome
        && one.traffic.requests.iter().map(sent).eq(other.traffic.requests.iter().map(sent))
}

pub(crate) fn parts<'a>(operation: &'a Operation, half: &str, observation: &'a Observation) -> Vec<Part<'a>> {
    let requests = &observation.traffic.requests;
    let mut parts = vec![request_list(operation, requests)];
    let numbers = operation.request_numbers(requests);
    // One request of an exchange stands for its repeats.
    for (index, request) in
        requests.iter().enumerate().filter(|(own, _)| *own == 0 || numbers[own - 1] != numbers[*own])
    {
        let wire = request.exchange.and_then(|exchange| operation.exchanges.get(exchange)?.wire.as_ref());
        let at = format!("/requests/{}", numbers[index]);
        parts.extend(request_parts(&at, index, request, wire, half));
        parts.extend(request.websocket.as_ref().map(|seen| frames(&at, index, &seen.frames)));
    }
    parts.extend(outcome_parts(operation, &observation.outcome));
    for (name, turns) in observation.traffic.scenario.iter().flat_map(|log| &log.calls) {
        parts.extend(turns.iter().enumerate().map(|(turn, args)| {
            Part::whole(format!("{}/{turn}/args", pointer::join("/fakes", name)), args, move |broken| {
                broken.traffic.scenario.as_mut()?.calls.get_mut(name)?.get_mut(turn)
            })
        }));
    }
    parts
}

fn outcome_parts<'a>(operation: &Operation, outcome: &Outcome) -> Vec<Part<'a>> {
    fn value_of(broken: &mut Observation) -> Option<&mut Json> {
        match &mut broken.outcome {
            Outcome::Result(value) | Outcome::Error { error: value, .. } => Some(value),
            _ => None,
        }
    }
    fn items_of(broken: &mut Observation) -> Option<&mut Json> {
        if let Outcome::Error { items, .. } = &mut broken.outcome { items.as_mut() } else { None }
    }
    let has_items = |items: &&Json| items.as_array().is_some_and(|items| !items.is_empty());
    let mut parts = Vec::new();
    match outcome {
        _ if operation.is_request_only => {}
        Outcome::Result(Json::Array(endings)) if !operation.steps.is_empty() => {
            for (step, ending) in endings.iter().enumerate() {
                for (key, name) in [("result", "result"), ("error", "error"), ("items", "result")] {
                    let Some(value) = ending.get(key).filter(|value| key != "items" || has_items(value))
                    else {
                        continue;
                    };
                    parts.push(Part::whole(format!("/steps/{step}/{name}"), value, move |broken| {
                        value_of(broken)?.at_mut(&format!("/{step}/{key}"))
                    }));
                }
            }
        }
        Outcome::Result(result) => parts.push(Part::whole("/result".to_owned(), result, value_of)),
        Outcome::Error { error, items, .. } => {
            parts.push(Part::whole("/error".to_owned(), error, value_of));
            parts.extend(
                items
                    .as_ref()
                    .filter(has_items)
                    .map(|items| Part::whole("/result".to_owned(), items, items_of)),
            );
        }
        _ => {}
    }
    parts
}

impl<'a> Part<'a> {
    /// A value that is always there, in the place that `slot` finds.
    fn whole(
        path: String,
        value: &Json,
        slot: impl Fn(&mut Observation) -> Option<&mut Json> + 'a,
    ) -> Part<'a> {
        let write = move |broken: &mut Observation, value: Option<Json>| {
            if let Some((slot, value)) = slot(broken).zip(value) {
                *slot = value;
            }
        };
        Part::new(path, value.clone(), Box::new(write), |at, change| !at.is_empty() || change != Change::Drop)
    }

    /// With every edit that `allows` lets through, by its pointer and change.
    fn new(path: String, value: Json, write: Write<'a>, allows: impl Fn(&str, Change) -> bool) -> Part<'a> {
        let mut edits = Vec::new();
        for (at, inner) in places(&value) {
            let own = format!("{path}{at}");
            let first = match Change::added_step(inner) {
                Some(step) => (Change::Add, pointer::join(&own, &step)),
                None => (Change::Change, own.clone()),
            };
            let all = [first, (Change::Retype, own.clone()), (Change::Drop, own)];
            let allowed = all.into_iter().filter(|(change, _)| allows(&at, *change));
            edits.extend(allowed.map(|(change, path)| (at.clone(), change, path)));
        }
        Part { path, value, write, edits }
    }
}

/// The requests by their numbers, so that one can be dropped or sent twice.
fn request_list<'a>(operation: &Operation, requests: &'a [Request]) -> Part<'a> {
    let is_counted = |request: Option<&Request>| {
        request.and_then(|own| operation.exchanges.get(own.exchange?)).is_none_or(|own| own.times.is_exact())
    };
    let write = |broken: &mut Observation, numbers: Option<Json>| {
        let numbers = numbers.unwrap_or_default();
        let pick =
            |number: &Json| number.as_u64().map_or_else(Request::default, |at| requests[at as usize].clone());
        broken.traffic.requests = numbers.as_array().unwrap_or_default().iter().map(pick).collect();
    };
    Part::new(
        "/requests".to_owned(),
        (0..requests.len()).map(Json::from).collect(),
        Box::new(write),
        |at, change| match at.strip_prefix('/').and_then(|own| own.parse::<usize>().ok()) {
            Some(index) => change == Change::Drop && is_counted(requests.get(index)),
            None => change == Change::Add && is_counted(requests.last()),
        },
    )
}

fn frames<'a>(at: &str, index: usize, sent: &[Frame]) -> Part<'a> {
    let write = move |broken: &mut Observation, frames: Option<Json>| {
        if let Some((seen, Json::Array(frames))) =
            broken.traffic.requests[index].websocket.as_mut().zip(frames)
        {
            seen.frames = frames.into_iter().map(Frame::of_value).collect();
        }
    };
    let allows = |at: &str, change| !at.is_empty() || change == Change::Add;
    Part::new(format!("{at}/frames"), sent.iter().map(Frame::value).collect(), Box::new(write), allows)
}

fn request_parts<'a>(
    at: &str,
    index: usize,
    request: &'a Request,
    wire: Option<&Wire>,
    half: &str,
) -> [Part<'a>; 5] {
    let part = |name: &str, value: Json, allows: &dyn Fn(&str, Change) -> bool, write: WriteRequest<'a>| {
        let write = move |broken: &mut Observation, value: Option<Json>| match value {
            Some(value) => write(&mut broken.traffic.requests[index], value),
            None => broken.traffic.requests[index].body.0.clear(),
        };
        Part::new(format!("{at}/{name}"), value, Box::new(write), allows)
    };
    let text = |value: &Json| value.as_str().unwrap_or_default().to_owned();
    let is_textual =
        |at: &str, change| change != Change::Retype && !(at.is_empty() && change == Change::Drop);
    let decoded = Decoded::of(request);
    let (path, query) = (decoded.path, decoded.raw_query);
    let target =
        |path: &str, query: Option<&str>| query.map_or(path.to_owned(), |query| format!("{path}?{query}"));

    let method = part(
        "method",
        request.method.as_str().into(),
        &is_textual,
        Box::new(move |sent, value| sent.method = text(&value)),
    );
    let write_path = move |sent: &mut Request, segments: Json| {
        let path: String =
            segments.as_array().unwrap_or_default().iter().map(|each| format!("/{}", text(each))).collect();
        sent.target = target(&path, query);
    };
    let mut url =
        part("url", path.split('/').skip(1).map(Json::from).collect(), &is_textual, Box::new(write_path));
    url.edits.iter_mut().for_each(|(_, _, path)| path.clone_from(&url.path));
    let write_query = move |sent: &mut Request, table: Json| {
        let encoded = form::write(&table, query.unwrap_or_default());
        sent.target =
            target(path, Some(encoded.as_str()).filter(|encoded| !encoded.is_empty() || query == Some("")));
    };
    let query = part("query", decoded.query(), &is_textual, Box::new(write_query));

    let named = wire.and_then(|wire| present(&wire.headers, half).fields());
    let own =
        headers::counted(&request.headers, &[], |name| named.is_some_and(|named| named.contains_key(name)));
    let replaced: Vec<String> = own.keys().cloned().collect();
    let write_headers = move |sent: &mut Request, table: Json| {
        sent.headers.retain(|(name, _)| !replaced.contains(&name.to_ascii_lowercase()));
        sent.headers
            .extend(table.as_object().into_iter().flatten().map(|(name, value)| (name.clone(), text(value))));
    };
    let headers = part("headers", Json::Object(own), &is_textual, Box::new(write_headers));

    let (format, mut value) = decoded
        .body_as(wire.and_then(|wire| wire.body.format()))
        .map_or((None, Json::Null), |body| (Some(body.format), body.value));
    let written = format.map(|format| format.written);
    // A changed letter of base64 need not be base64, so it is the bytes that are changed.
    recode_bytes(&mut value, written, |text| latin1(&from_base64(text).unwrap_or_default()));
    let allows = |at: &str, change| match written {
        None => false,
        Some(Written::Value | Written::Keys | Written::Graphql) => true,
        Some(Written::List) => !at.is_empty() || change != Change::Retype,
        _ => change != Change::Retype,
    };
    let write_body = move |sent: &mut Request, mut value: Json| {
        recode_bytes(&mut value, written, |text| to_base64(&from_latin1(text)));
        sent.body.0 = match format {
            None if value == Json::Null => Vec::new(),
            None => Json::object([(ADDED, value)]).to_string().into(),
            Some(format) => (format.encode)(&value, decoded.content()),
        };
        if aws_chunked::is_used(sent) {
            sent.headers.retain(|(name, _)| !name.eq_ignore_ascii_case(aws_v4::PAYLOAD_HASH));
        }
        let packed =
            sent.headers.iter_mut().filter(|(name, _)| name.eq_ignore_ascii_case("content-encoding"));
        packed.for_each(|(_, coding)| "identity".clone_into(coding));
    };
    let mut body = part("body", value, &allows, Box::new(write_body));
    if format.is_none() {
        body.edits.push((String::new(), Change::Add, body.path.clone()));
    }
    [method, url, query, headers, body]
}

/// Rewrites each string of a decoded body that stands for bytes.
fn recode_bytes(body: &mut Json, written: Option<Written>, recode: impl Fn(&str) -> String) {
    let all = match (written, body) {
        (Some(Written::Base64), whole) => vec![whole],
        (Some(Written::Parts), Json::Array(parts)) => {
            parts.iter_mut().filter_map(|part| part.at_mut("/base64")).collect()
        }
        _ => Vec::new(),
    };
    all.into_iter().for_each(|own| own.for_each_string(&mut |text| *text = recode(text)));
}
