//! The model-labelled cases in `tests/cases`, many of them reconstructions of reported SDK bugs.

use crate::support::{HALF, load, play, try_load};
use sdk_parity_core::bytes::{Bytes, from_base64};
use sdk_parity_core::half::script::{Payload, Response};
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Crash, CrashKind};
use sdk_parity_core::observation::{Observation, Outcome, Request};

const CONFIG: &str = r#"{"base_url": "http://api.test", "control_url": "http://control.test"}"#;

fn cases(with_key: &str) -> Vec<Json> {
    let lines =
        concat!(include_str!("../cases/version-1.jsonl"), include_str!("../cases/version-2.jsonl")).lines();
    lines.map(|line| Json::parse(line).unwrap()).filter(|case| case.get(with_key).is_some()).collect()
}

fn text<'a>(value: &'a Json, key: &str) -> Option<&'a str> {
    value.get(key)?.as_str()
}

fn list<'a>(value: &'a Json, key: &str) -> &'a [Json] {
    value.get(key).and_then(Json::as_array).unwrap_or_default()
}

fn request(send: &Json) -> Request {
    let side = |pair: &Json, at| pair.at(at).unwrap().as_str().unwrap().to_owned();
    let bytes = text(send, "base64").map(|encoded| from_base64(encoded).unwrap());
    let mut request = Request {
        method: text(send, "method").unwrap().into(),
        origin: text(&Json::parse(CONFIG).unwrap(), text(send, "base").unwrap_or("base_url")).unwrap().into(),
        target: text(send, "target").unwrap().into(),
        headers: list(send, "headers").iter().map(|pair| (side(pair, "/0"), side(pair, "/1"))).collect(),
        body: Bytes(bytes.unwrap_or_else(|| text(send, "text").unwrap_or_default().into())),
        ..Request::default()
    };
    let host = request.origin.split_once("://").unwrap().1.to_owned();
    request.headers.push(("host".into(), host));
    request
}

fn echo(response: Response) -> Json {
    let Some(status) = response.status else { return "network error".into() };
    let bytes = match response.payload {
        Payload::Whole(bytes) => bytes,
        Payload::Chunks(chunks) => chunks.into_iter().flat_map(|chunk| chunk.bytes.0).collect(),
    };
    Json::object([("status", usize::from(status).into()), ("text", Json::from_bytes(&bytes))])
}

#[test]
fn each_operation_case_gets_its_verdict() {
    let cases = cases("operation");
    assert_eq!(cases.len(), 58);
    for case in cases {
        let keys = |key| case.get(key).unwrap().to_string()[1..].to_owned();
        let operations = format!(r#""operations": [{{"name": "op", {}]"#, keys("operation"));
        let fixtures = load(&format!(r#"{{"config": {CONFIG}, {operations}, {}"#, keys("file")));
        let (traffic, responses) = play(&fixtures, list(&case, "sends").iter().map(request).collect());
        let outcome = match case.get("throws") {
            Some(message) => Outcome::Error {
                error: Json::object([("message", message.clone())]),
                items: None,
                stack: None,
            },
            None if case.get("no_handler").is_some() => {
                Outcome::Crash(Crash::new(CrashKind::MissingCallee, "no handler"))
            }
            None if case.get("echo").is_some() => Outcome::Result(responses.into_iter().map(echo).collect()),
            None => Outcome::Result(case.get("returns").cloned().unwrap_or_default()),
        };
        let judged = |half| {
            judge::verdict(
                &fixtures,
                0,
                half,
                &Observation { traffic: traffic.clone(), outcome: outcome.clone() },
            )
        };
        let row = judged(list(&case, "halves").first().and_then(Json::as_str).unwrap_or(HALF));
        assert_eq!(Some(row.status.to_string().as_str()), text(&case, "verdict"), "{case}\n{row:?}");
        let has_code = |code| row.mismatches.iter().any(|mismatch| mismatch.code.to_string() == code);
        assert!(text(&case, "code").is_none_or(has_code), "{case}\n{row:?}");
    }
}

#[test]
fn each_file_case_loads_or_is_refused_with_its_words() {
    let cases = cases("text");
    assert_eq!(cases.len(), 10);
    for case in cases {
        let error = try_load(text(&case, "text").unwrap().trim_start_matches('\u{feff}')).err();
        assert_eq!(error.is_some(), case.get("exit").unwrap().as_u64() == Some(2), "{case}");
        if let Some(error) = error {
            let mentions = |word: &Json| error.to_string().contains(word.as_str().unwrap());
            assert!(list(&case, "mentions").iter().all(mentions), "{error}");
        }
    }
}
