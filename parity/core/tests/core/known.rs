//! `known`, and how it goes stale.

use crate::support::{HALF, assert_found, json, operation, returned, sent, verdict};
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Outcome, Traffic};
use sdk_parity_core::report::Status;

#[test]
#[rustfmt::skip]
fn known_excuses_what_it_lists_and_fails_once_that_is_gone() {
    let at = |paths: &str| format!("'python': {{'reason': 'r', 'at': [{paths}]}}");
    let table: [(String, &str, Status, &[&str]); 9] = [
        ("'python': 'r'".into(), "{'a': [2], 'ab': 1}", Status::Known, &["result /result/a/0"]),
        ("'py*': 'r'".into(), "{'a': [2], 'ab': 1}", Status::Known, &["result /result/a/0"]),
        ("'typescript': 'r'".into(), "{'a': [2], 'ab': 1}", Status::Fail, &["result /result/a/0"]),
        ("'python': 'r'".into(), "{'a': [1], 'ab': 1}", Status::Fail, &["stale_known"]),
        (at("'/result/a'"), "{'a': [2], 'ab': 1}", Status::Known, &["result /result/a/0"]),
        (at("'/result/a'"), "{'a': [2], 'ab': 2}", Status::Fail, &["result /result/a/0", "result /result/ab"]),
        (at("'/result/a'"), "{'a': [1], 'ab': 1}", Status::Fail, &["stale_known /result/a"]),
        (at("'/result/a'"), "null", Status::Fail, &["result /result", "stale_known /result/a"]),
        (at("'/result/a', '/result/ab'"), "{'a': [1], 'ab': 2}", Status::Fail, &["result /result/ab", "stale_known /result/a"]),
    ];
    for (known, result, status, wanted) in table {
        let fixtures = operation(&format!("'known': {{{known}}}, 'expect': {{'result': {{'a': [1], 'ab': 1}}}}"));
        let row = returned(&fixtures, result);
        assert_found(&row, wanted, &known);
        assert_eq!(row.status, status, "{known} {result}");
        assert_eq!(row.reason.as_deref(), (!known.contains("typescript")).then_some("r"));
    }
}

#[test]
fn known_never_covers_a_broken_run() {
    let fixtures = operation("'known': {'python': 'r'}, 'expect': {}");
    for outcome in [Outcome::crash("x", None), Outcome::Timeout { log: None }, Outcome::Stopped] {
        let row = verdict(&fixtures, Vec::new(), outcome);
        assert_eq!((row.status, row.mismatches.len()), (Status::Fail, 1));
    }
    let traffic = Traffic { escaped: vec!["elsewhere".into()], ..Traffic::default() };
    let row =
        judge::verdict(&fixtures, 0, HALF, &Observation { traffic, outcome: Outcome::Result(json("1")) });
    assert_found(&row, &["escaped_request /requests", "result /result"], "an escape");
    assert_eq!(row.status, Status::Fail);
}

#[test]
fn known_at_requests_excuses_their_number_alone() {
    let fixtures = operation(
        "'known': {'python': {'reason': 'r', 'at': ['/requests']}}, 'expect': {'wire': {'method': 'GET', 'path': '/a'}}",
    );
    assert_eq!(sent(&fixtures, &["GET /a", "GET /a"]).status, Status::Known);
    assert_eq!(sent(&fixtures, &["PUT /a", "GET /a"]).status, Status::Fail);
    assert_found(
        &sent(&fixtures, &["PUT /a"]),
        &["method /requests/0/method", "stale_known /requests"],
        "one",
    );
}
