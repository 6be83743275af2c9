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
    println!(
        "\n## the core alone\n\n| bytes each way | judging, µs | serde_json, µs | ratio |\n|---|---|---|---|"
    );
    for records in [1, 10, 1_000, 100_000] {
        let record = |id| json!({ "id": id, "name": format!("item {id}"), "tags": ["a", "b"], "price": 9.5 });
        let body = (0..records).map(record).collect::<Value>().to_string();
        let (fixtures, mut observation) = (fixtures(&body), observation(&body));
        // The result comes from a half as text, so parsing it is part of judging.
        let judging = fastest(body.len(), || {
            observation.outcome = Outcome::Result(Json::parse(black_box(&body)).expect("JSON"));
            assert_eq!(judge::verdict(&fixtures, 0, "half", &observation).status, Status::Pass);
        });
        let parsing = fastest(body.len(), || {
            for _ in 0..2 {
                black_box(serde_json::from_slice::<Value>(black_box(body.as_bytes())).expect("JSON"));
            }
        });
        println!("| {} | {judging:.1} | {parsing:.1} | {:.2} |", body.len(), judging / parsing);
    }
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
