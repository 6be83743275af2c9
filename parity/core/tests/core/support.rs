//! Fixtures, requests and verdicts from short texts.

use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::script::{Player, Response, Script};
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Outcome, Request, Traffic};
use sdk_parity_core::report::Row;
use sdk_parity_core::source::{LoadError, Source};

pub const HALF: &str = "python";
const TOP_LEVEL: &str = r#""config": {"base_url": "http://api.test", "control_url": "http://control.test",
    "v1_url": "http://api.test/v1", "api_key": "sk-live/123456", "port": 80}"#;

/// The tables write `'` for `"`.
pub fn quoted(text: &str) -> String {
    text.replace('\'', "\"")
}

pub fn json(text: &str) -> Json {
    Json::parse(&quoted(text)).unwrap_or_else(|error| panic!("{error}: {text}"))
}

pub fn try_load(text: &str) -> Result<Fixtures, LoadError> {
    Fixtures::load(Source::new("fixtures.json", text))
}

pub fn load(text: &str) -> Fixtures {
    try_load(text).unwrap_or_else(|error| panic!("{error}"))
}

/// A file with one operation, which starts on line 3. `top` is further top-level keys, each with its comma.
pub fn file(version: u8, top: &str, operation: &str) -> String {
    quoted(&format!(
        "{{'version': {version}, {TOP_LEVEL}, {top} 'operations': [\n{{'name': 'op', {operation}}}]}}"
    ))
}

pub fn operation(keys: &str) -> Fixtures {
    load(&file(2, "", keys))
}

/// From `METHOD target`, header lines, a blank line and the body.
pub fn request(text: &str) -> Request {
    let (head, body) = text.split_once("\n\n").unwrap_or((text, ""));
    let mut lines = head.lines();
    let (method, target) = lines.next().unwrap().split_once(' ').unwrap();
    let mut headers: Vec<_> = lines.map(|line| line.split_once(": ").unwrap()).collect();
    if !headers.iter().any(|(name, _)| name.eq_ignore_ascii_case("host")) {
        headers.push(("host", "api.test"));
    }
    Request {
        method: method.into(),
        origin: "http://api.test".into(),
        target: target.into(),
        headers: headers.into_iter().map(|(name, value)| (name.into(), value.into())).collect(),
        body: Bytes(quoted(body).into()),
        ..Request::default()
    }
}

/// Plays the first operation's script as a transport does, after the trip that it makes as JSON.
pub fn play(fixtures: &Fixtures, mut requests: Vec<Request>) -> (Traffic, Vec<Response>) {
    let script = serde_json::to_string(&Script::of(&fixtures.operations[0], HALF)).unwrap();
    let mut player = Player::new(serde_json::from_str(&script).unwrap());
    let responses = requests.iter_mut().map(|request| player.answer(request)).collect();
    requests.sort_by_key(|request| request.exchange.unwrap_or(usize::MAX));
    (Traffic { requests, ..Traffic::default() }, responses)
}

pub fn verdict(fixtures: &Fixtures, requests: Vec<Request>, outcome: Outcome) -> Row {
    judge::verdict(fixtures, 0, HALF, &Observation { traffic: play(fixtures, requests).0, outcome })
}

pub fn sent(fixtures: &Fixtures, requests: &[&str]) -> Row {
    verdict(fixtures, requests.iter().map(|text| request(text)).collect(), Outcome::Result(Json::Null))
}

pub fn returned(fixtures: &Fixtures, result: &str) -> Row {
    verdict(fixtures, Vec::new(), Outcome::Result(json(result)))
}

pub fn result_row(expected: &str, actual: &str) -> Row {
    returned(&operation(&format!("'expect': {{'result': {expected}}}")), actual)
}

/// The row has exactly these mismatches: `code path`, and after `: ` any words of the message.
#[track_caller]
pub fn assert_found(row: &Row, wanted: &[&str], case: &str) {
    let found: Vec<_> =
        row.mismatches.iter().map(|each| (format!("{} {}", each.code, each.path), &each.message)).collect();
    let fits = found.len() == wanted.len()
        && found.iter().zip(wanted).all(|((place, message), wanted)| {
            let (wanted_place, words) = wanted.split_once(": ").unwrap_or((wanted, ""));
            place.trim_end() == wanted_place && message.contains(words)
        });
    assert!(fits, "{case}\nwanted {wanted:?}\nfound {found:?}");
}

/// Each row is a wire's keys, a request, and its mismatches with `/requests/0` left out of their paths.
pub fn assert_wires(version: u8, top: &str, table: &[(&str, &str, &[&str])]) {
    for (wire, request, wanted) in table {
        let fixtures = load(&file(version, top, &format!("'expect': {{'wire': {{{wire}}}}}")));
        let wanted: Vec<String> = wanted.iter().map(|each| each.replacen(" /", " /requests/0/", 1)).collect();
        let wanted: Vec<&str> = wanted.iter().map(String::as_str).collect();
        assert_found(&sent(&fixtures, &[request]), &wanted, &format!("{wire} <- {request:?}"));
    }
}
