//! Judging an observation, beside serde_json parsing the same bodies into `Value`.

use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Outcome, Request, Traffic};
use sdk_parity_core::report::Status;
use sdk_parity_core::source::Source;
use serde_json::{Value, json};
use std::hint::black_box;
use std::time::{Duration, Instant};

fn main() {
    let heads = "| bytes each way | serde_json, µs | judging, µs | ratio | with keys reversed, µs | ratio |";
    println!("\n## the core alone\n\n{heads}\n|---|---|---|---|---|---|");
    for records in [1, 10, 1_000, 100_000] {
        let [body, reversed] = [false, true].map(|is_reversed| body(records, is_reversed));
        let fixtures = fixtures(&body);
        let parsing = fastest(body.len(), || {
            for _ in 0..2 {
                black_box(serde_json::from_slice::<Value>(black_box(body.as_bytes())).expect("JSON"));
            }
        });
        // Keys in the fixture's order are found sooner, so the other is the harder case.
        let cells = [&body, &reversed].map(|sent| {
            let judging = judging(&fixtures, sent);
            format!("{judging:.1} | {:.2}", judging / parsing)
        });
        println!("| {} | {parsing:.1} | {} |", body.len(), cells.join(" | "));
    }
}

fn body(records: usize, is_reversed: bool) -> String {
    let record = |id| {
        let mut members = [
            format!(r#""id":{id}"#),
            format!(r#""name":"item {id}""#),
            r#""price":9.5"#.to_owned(),
            r#""tags":["a","b"]"#.to_owned(),
        ];
        if is_reversed {
            members.reverse();
        }
        format!("{{{}}}", members.join(","))
    };
    format!("[{}]", (0..records).map(record).collect::<Vec<_>>().join(","))
}

fn judging(fixtures: &Fixtures, body: &str) -> f64 {
    let mut observation = observation(body);
    // The result comes from a half as text, so parsing it is part of judging.
    fastest(body.len(), || {
        observation.outcome = Outcome::Result(Json::parse(black_box(body)).expect("JSON"));
        assert_eq!(judge::verdict(fixtures, 0, "half", &observation).status, Status::Pass);
    })
}

fn fixtures(body: &str) -> Fixtures {
    let body: Value = serde_json::from_str(body).expect("JSON");
    let headers = json!({ "authorization": "Bearer k", "content-type": "application/json" });
    let wire = json!({ "method": "POST", "path": "/items", "query": { "dry": "true" }, "headers": headers, "body": body });
    let operation = json!({ "name": "create", "expect": { "wire": wire, "result": body } });
    let file =
        json!({ "version": 2, "config": { "base_url": "http://api.test" }, "operations": [operation] });
    Fixtures::load(Source::new("bench.json", file.to_string())).expect("fixtures")
}

fn observation(body: &str) -> Observation {
    let headers = [
        ("host", "api.test"),
        ("authorization", "Bearer k"),
        ("content-type", "application/json"),
        ("accept", "*/*"),
        ("content-length", &body.len().to_string()),
    ];
    let request = Request {
        method: "POST".to_owned(),
        origin: "http://api.test".to_owned(),
        target: "/items?dry=true".to_owned(),
        headers: headers.map(|(name, value)| (name.to_owned(), value.to_owned())).into(),
        body: Bytes(body.into()),
        exchange: Some(0),
        ..Request::default()
    };
    let traffic = Traffic { requests: vec![request], ..Traffic::default() };
    Observation { traffic, ..Observation::without_traffic(Outcome::Result(Json::Null)) }
}

/// Microseconds for one call, in the fastest of some batches.
fn fastest(bytes: usize, mut work: impl FnMut()) -> f64 {
    let calls = (100_000 / bytes).max(1);
    let batch = |_| {
        let started = Instant::now();
        (0..calls).for_each(|_| work());
        started.elapsed()
    };
    (0..15).map(batch).min().unwrap_or(Duration::ZERO).as_secs_f64() * 1e6 / calls as f64
}
