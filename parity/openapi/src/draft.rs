//! Drafts operations for `parity record` to complete.

use crate::description::{Description, Endpoint, entries, text};
use crate::route::Router;
use crate::schema::{Direction, Validators};
use crate::sent::Sent;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::fixture::path_steps;
use sdk_parity_core::json::{Json, Object};
use sdk_parity_core::text::snake_case;
use std::collections::HashSet;

/// A fixtures file with these operations. Its host is made up, so that no client reaches the real one.
pub fn new_file(description: &Description, operations: Vec<Json>) -> Json {
    let prefix =
        description.endpoints().first().and_then(|first| description.prefixes(first).into_iter().next());
    let base_url = format!("https://api.example.test{}", prefix.unwrap_or_default());
    Json::object([
        ("version", 2.into()),
        ("config", Json::object([("base_url", base_url.into()), ("api_key", "fake-key".into())])),
        ("operations", Json::Array(operations)),
    ])
}

/// An operation for each endpoint that no wire covers and no earlier draft stands for.
pub fn drafts(description: &Description, fixtures: Option<&Fixtures>) -> Vec<Json> {
    let router = Router::new(description, fixtures);
    let operations = || fixtures.into_iter().flat_map(|fixtures| &fixtures.operations);
    let wires =
        operations().flat_map(|operation| &operation.exchanges).filter_map(|exchange| exchange.wire.as_ref());
    let covered: HashSet<usize> =
        wires.filter_map(|wire| Some(router.route(&Sent::of_wire(wire, "")).ok()?.endpoint)).collect();
    let (finished, unfinished): (Vec<_>, Vec<_>) =
        operations().partition(|operation| operation.is_judgeable());
    let mut taken: HashSet<String> =
        finished.iter().flat_map(|own| [own.name.clone(), snake_case(&own.callee.to_string())]).collect();
    let mut validators = Validators::new(description);
    let mut all = Vec::new();
    for (_, endpoint) in router.endpoints.iter().enumerate().filter(|(index, _)| !covered.contains(index)) {
        let base = name_of(endpoint);
        let numbered =
            (1..).map(|number| if number == 1 { base.clone() } else { format!("{base}_{number}") });
        let name = numbered.into_iter().find(|name| taken.insert(name.clone())).unwrap_or_default();
        if unfinished.iter().all(|own| own.name != name) {
            all.push(draft(description, &mut validators, endpoint, name));
        }
    }
    all
}

fn name_of(endpoint: &Endpoint) -> String {
    let words = text(endpoint.operation, "operationId").map_or_else(|| endpoint.label(), str::to_owned);
    let snake = snake_case(&words);
    let name =
        Vec::from_iter(snake.split(|each: char| !each.is_alphanumeric()).filter(|word| !word.is_empty()))
            .join("_");
    if name.is_empty() { endpoint.method.to_ascii_lowercase() } else { name }
}

fn draft<'a>(
    description: &'a Description,
    validators: &mut Validators<'a>,
    endpoint: &Endpoint<'a>,
    name: String,
) -> Json {
    let mut example = |holder, direction| as_data(validators.example(description, holder, direction));
    let mut input = Object::default();
    for parameter in
        description.parameters(endpoint).iter().filter(|own| own.is_required || own.location == "path")
    {
        let holder =
            entries(parameter.object.get("content")).next().map_or(parameter.object, |(_, media)| media);
        input.insert(parameter.name.to_owned(), example(holder, Direction::Request));
    }
    if let Some((_, media)) = description.request_body(endpoint).and_then(preferred_media) {
        input.insert("body".to_owned(), example(media, Direction::Request));
    }
    let reply = reply(description, validators, description.success(endpoint));
    let summary = text(endpoint.operation, "summary").and_then(|summary| summary.lines().next());
    let words =
        summary.map_or_else(|| endpoint.label(), |summary| format!("{}: {summary}", endpoint.label()));
    let id = text(endpoint.operation, "operationId").map(|id| id.replace('/', "."));
    let call = id.filter(|id| !id.contains('(') && path_steps(id).is_some()).map(|id| ("call", id.into()));
    let head = [("name", name.into()), ("description", words.into())];
    Json::object(head.into_iter().chain(call).chain([("input", Json::Object(input))]).chain(reply))
}

/// The keys of an operation that give it this response, which comes after its status.
pub(crate) fn reply<'a>(
    description: &'a Description,
    validators: &mut Validators<'a>,
    described: Option<(&str, &'a Json)>,
) -> Vec<(&'static str, Json)> {
    let status = described
        .and_then(|(status, _)| status.parse::<usize>().ok())
        .filter(|status| (200..600).contains(status));
    let status = status.filter(|status| *status != 200).map(Json::from);
    let media =
        described.and_then(|(_, response)| preferred_media(response)).filter(|_| status != Some(204.into()));
    match media.map(|(kind, media)| (kind, as_data(validators.example(description, media, Direction::Reply))))
    {
        Some((kind, body)) if is_json(kind) => {
            status.map(|status| ("response_status", status)).into_iter().chain([("response", body)]).collect()
        }
        other => {
            let content = other.into_iter().flat_map(|(kind, body)| other_content(kind, body));
            let reply = Json::object(status.map(|status| ("status", status)).into_iter().chain(content));
            vec![("exchanges", Json::Array(vec![Json::object([("reply", reply)])]))]
        }
    }
}

fn is_json(kind: &str) -> bool {
    kind.split(';')
        .next()
        .is_some_and(|kind| kind.ends_with("/json") || kind.ends_with("+json") || kind == "*/*")
}

fn preferred_media(owner: &Json) -> Option<(&String, &Json)> {
    entries(owner.get("content")).min_by_key(|(kind, _)| !is_json(kind))
}

fn other_content(kind: &str, body: Json) -> Vec<(&'static str, Json)> {
    if kind.starts_with("text/event-stream") {
        return vec![("events", Json::Array(vec![Json::object([("data", body)])]))];
    }
    let text = body.as_str().map_or_else(|| format!("{body}\n"), str::to_owned);
    let is_header = !kind.contains('*') && kind.bytes().all(|byte| matches!(byte, b' '..=b'~'));
    let headers = is_header.then(|| ("headers", Json::object([("content-type", kind.into())])));
    headers.into_iter().chain([("body_text", text.into())]).collect()
}

/// An example's keys may start with `$$` too.
fn as_data(value: Json) -> Json {
    let has_marker = sdk_parity_core::json::tree::members(&value).any(|(key, _)| key.starts_with("$$"));
    if has_marker { Json::object([("$$literal", value)]) } else { value }
}
