//! Halves on a real HTTP client, judged as under `cargo test`.

use sdk_parity::{Bytes, File, Half};
use serde::Deserialize;
use serde_json::{Value, json};
use std::collections::BTreeMap;
use std::sync::mpsc;
use std::time::Duration;

#[derive(Deserialize)]
struct Config {
    base_url: String,
    files_url: String,
}

type Sample = Half<Config, ureq::Error>;

fn half() -> Sample {
    Half::new(|config: Config| config)
}

fn get(url: String) -> Result<String, ureq::Error> {
    ureq::get(url).call()?.body_mut().read_to_string()
}

fn check(half: &Sample, operations: Value) -> Result<Value, sdk_parity::Failure> {
    let config = json!({ "base_url": "https://api.test/v1", "files_url": "https://files.test" });
    let fixtures =
        json!({ "version": 2, "config": config, "ignore_headers": ["user-agent"], "operations": operations });
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, fixtures.to_string()).unwrap();
    half.check(&file)
}

/// A line for each result: operation, status, and the code and path of each mismatch.
fn verdicts(half: &Sample, operations: Value) -> Vec<String> {
    let report = check(half, operations).unwrap_or_else(|failure| failure.report.clone().expect("a report"));
    let line = |row: &Value| {
        let found =
            row["mismatches"].as_array().unwrap().iter().flat_map(|each| [&each["code"], &each["path"]]);
        let words = [&row["operation"], &row["status"]].into_iter().chain(found).filter_map(Value::as_str);
        words.collect::<Vec<_>>().join(" ").trim_end().to_owned()
    };
    report["results"].as_array().unwrap().iter().map(line).collect()
}

#[test]
fn the_request_and_the_result_are_judged() {
    let half = half().blocking_handler("send", |config, body: Value| {
        let request = ureq::post(format!("{}/items?a=1", config.base_url)).header("x-tag", "one");
        request.header("x-tag", "two").send(body.to_string())?.body_mut().read_to_string()
    });
    let wire =
        json!({ "method": "POST", "path": "/items?a=1", "headers": { "x-tag": "one, two" }, "body": [1] });
    let cases = json!({
        "same": {},
        "body": { "input": [true] },
        "header": { "expect": { "wire": { "headers": { "x-tag": "one" } } } },
        "result": { "response": 6 },
        "status": { "response_status": 500 },
    });
    let operation = json!({ "name": "send", "input": [1], "response": 5, "expect": { "wire": wire, "result": "5" }, "cases": cases });
    let expected = [
        "send/body fail body /requests/0/body/0",
        "send/header fail header /requests/0/headers/x-tag",
        "send/result fail result /result",
        "send/same pass",
        "send/status fail error /error",
    ];
    assert_eq!(verdicts(&half, json!([operation])), expected);
}

#[test]
fn origins_are_mapped_outward_in_replies_and_back_in_results() {
    let half = half().blocking_handler("follow", |config, _: Value| {
        Ok([get(format!("{}/a", config.base_url))?, config.files_url])
    });
    let moved = json!({ "status": 302, "headers": { "location": "https://files.test/b" } });
    let exchanges = json!([
        { "wire": { "method": "GET", "path": "/a" }, "reply": moved },
        { "wire": { "method": "GET", "base": "files", "path": "/b" }, "reply": { "chunks": ["he", "re"] } },
    ]);
    let expect = json!({ "result": ["here", "https://files.test"] });
    check(&half, json!([{ "name": "follow", "exchanges": exchanges, "expect": expect }])).unwrap();
}

#[test]
fn a_fault_of_the_half_never_passes() {
    let half = half()
        .handler("panics", async |_, _: Value| -> Result<(), _> { panic!("a typo") })
        .handler("wrong_type", async |_, number: u8| Ok(number))
        .handler("nan", async |_, _: Value| Ok(BTreeMap::from([("a/b", [Some(f64::NAN)])])))
        .blocking_handler("hangs", |_, _: Value| -> Result<(), _> {
            loop {
                std::thread::park();
            }
        })
        .blocking_handler("retries", |config, _: Value| -> Result<(), _> {
            while !matches!(get(config.base_url.clone()), Err(ureq::Error::Io(_))) {}
            Ok(())
        })
        .handler("spare", async |_, _: Value| Ok(()));
    let throws = json!({ "error": { "$$any": true } });
    let found = verdicts(
        &half,
        json!([
            { "name": "panics", "expect": throws },
            { "name": "wrong_type", "input": "seven", "expect": throws },
            { "name": "nan", "expect": { "result": { "a/b": [null] } } },
            { "name": "hangs", "timeout_ms": 50, "expect": {} },
            { "name": "retries", "expect": {} },
            { "name": "absent", "expect": {} },
        ]),
    );
    let expected = [
        "panics fail crash",
        "wrong_type fail crash",
        "nan fail result /result/a~1b/0",
        "hangs fail timeout",
        "retries fail request_count",
        "absent fail missing_handler",
        "spare fail unused_handler",
    ];
    assert_eq!(found.len(), expected.len());
    for (found, expected) in found.iter().zip(expected) {
        assert!(found.starts_with(expected), "{found}");
    }
}

#[test]
fn a_late_request_is_blamed_on_its_own_operation() {
    let (leave, left) = mpsc::channel();
    let left = std::sync::Mutex::new(left);
    let half = half()
        .blocking_handler("first", move |config, _: Value| Ok(leave.send(config.base_url).is_ok()))
        .blocking_handler("second", move |_, _: Value| {
            Ok(get(left.lock().unwrap().recv_timeout(Duration::from_secs(60)).unwrap()).is_err())
        });
    let operations = ["first", "second"].map(|name| json!({ "name": name, "expect": { "result": true } }));
    let found = verdicts(&half, json!(operations));
    assert!(found[0].starts_with("first fail late_request"), "{found:?}");
    assert_eq!(found[1], "second pass");
}

#[test]
fn faults_are_played_and_the_target_is_seen_as_it_was_sent() {
    let half = half()
        .blocking_handler("get", |config, path: String| get(config.base_url + &path))
        .unsupported("uploads", "not written yet");
    let with = |name: &str, sent: &str, reply: Value, expect: Value| {
        let exchanges = json!([{ "wire": { "method": "GET", "path": "/b" }, "reply": reply }]);
        json!({ "name": name, "handler": "get", "input": sent, "exchanges": exchanges, "expect": expect })
    };
    let (late, text) = (json!({ "chunks": [{ "text": "a", "delay_ms": 5 }] }), json!({ "result": "a" }));
    let operations = json!([
        with("fault", "/b", json!({ "fault": "reset" }), json!({ "error": { "message": { "$$regex": "io: .+" } } })),
        with("timed", "/b", late.clone(), text.clone()),
        with("dots", "/a/../b", late, text),
        { "name": "own", "handler": "get", "requires": ["uploads"], "expect": {} },
        { "name": "steps", "handler": "get", "steps": [{ "expect": {} }] },
    ]);
    let expected =
        ["fault pass", "timed pass", "dots fail url /requests/0/url", "own unsupported", "steps unsupported"];
    assert_eq!(verdicts(&half, operations), expected);
}

#[test]
fn a_wait_is_judged_in_real_time() {
    let half = half().blocking_handler("wait", |config, pause: u64| {
        get(format!("{}/", config.base_url))?;
        std::thread::sleep(Duration::from_millis(pause));
        get(format!("{}/", config.base_url)).map(drop)
    });
    let waiting = |name: &str, pause: u64, least: u64| {
        let second = json!({ "method": "GET", "path": "/", "after_ms": { "$$range": [least, 600_000] } });
        let exchanges = json!([{ "wire": { "method": "GET", "path": "/" } }, { "wire": second }]);
        json!({ "name": name, "handler": "wait", "input": pause, "exchanges": exchanges, "expect": {} })
    };
    let found = verdicts(&half, json!([waiting("waits", 100, 100), waiting("hurries", 0, 500_000)]));
    assert!(found[0] == "waits pass" && found[1].ends_with("/requests/1/after_ms"), "{found:?}");
}

#[test]
fn bytes_files_and_large_integers_reach_the_handler() {
    let half = half().handler("take", async |_, (bytes, file, large): (Bytes, File, u64)| {
        Ok((bytes.0, file.name, file.content.0, large))
    });
    let input = json!([{ "$$bytes": "AP8=" }, { "$$file": { "name": "a.txt", "text": "A" } }, u64::MAX]);
    let expect = json!({ "result": [[0, 255], "a.txt", [65], u64::MAX] });
    check(&half, json!([{ "name": "take", "input": input, "expect": expect }])).unwrap();
}

#[test]
fn fixtures_that_cannot_be_used_give_their_place_and_no_report() {
    let failure = check(&half(), json!([{ "name": "a", "expct": {} }])).unwrap_err();
    assert!(failure.report.is_none() && failure.to_string().contains("did you mean `expect`"), "{failure}");
}

#[test]
#[should_panic(expected = "the half has no handler `get_item`")]
fn test_panics_with_the_judges_message() {
    half().test("examples/fixtures.json");
}
