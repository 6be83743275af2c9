//! Steps and fakes as the judge sees them, and the names of the checks that passed.

use crate::support::{HALF, assert_found, json, operation, play, request, returned, verdict};
use sdk_parity_core::judge::{self, Unchecked};
use sdk_parity_core::observation::{Crash, CrashKind, Observation, Outcome, Request, ScenarioLog, Traffic};
use sdk_parity_core::report::{Row, Status};

const CANCEL: &str = "'steps': [{'cancel': 'before_dispatch', 'expect': {'error': 1}}]";
const CANCELLED: &str = "[{'error': 1, 'cancelled': true}]";

fn played() -> Traffic {
    Traffic { scenario: Some(ScenarioLog::default()), virtual_clock: true, ..Traffic::default() }
}

#[track_caller]
fn assert_judged(keys: &str, result: &str, traffic: Traffic, wanted: &[&str]) {
    let observation = Observation { traffic, outcome: Outcome::Result(json(result)) };
    assert_found(
        &judge::verdict(&operation(keys), 0, HALF, &observation),
        wanted,
        &format!("{keys} <- {result}"),
    );
}

#[test]
#[rustfmt::skip]
fn each_steps_ending_is_judged_with_all_its_keys() {
    let (one, crash) = ("'steps': [{'expect': {'result': 1}}]", "'steps': [{'crash': 'before_send'}]");
    let table: [(&str, &str, &[&str]); 12] = [
        (one, "[{'result': 1}]", &[]),
        (one, "[{'result': 2}]", &["result /steps/0/result"]),
        (one, "[{'error': 2}]", &["error /steps/0/error: threw"]),
        (one, "[]", &["step /steps/0: did not run"]),
        (one, "[{'result': 1}, {'result': 1}]", &["step /steps: more steps"]),
        (one, "[{'result': 1, 'cancelled': true}]", &["step /steps/0/cancelled: not expected"]),
        (CANCEL, CANCELLED, &[]),
        (CANCEL, "[{'error': 1}]", &["step /steps/0/cancel: nothing to cancel"]),
        (CANCEL, "[{'error': 1, 'cancelled': true, 'other': 1}]", &["step /steps/0/other"]),
        (crash, "[{'crashed': true}]", &[]),
        (crash, "[{'result': 1}]", &["step /steps/0/crash: nothing to crash"]),
        (crash, "[{'crashed': true, 'result': 1}]", &["step /steps/0/result"]),
    ];
    for (keys, endings, wanted) in table {
        assert_judged(keys, endings, played(), wanted);
    }
}

#[test]
fn a_cancelled_call_may_go_on_for_a_moment_and_for_longer_in_real_time() {
    for (time, is_real, fails) in
        [(100, false, false), (101, false, true), (600, true, false), (601, true, true)]
    {
        let scenario = Some(ScenarioLog { overruns: [(0, time)].into(), ..ScenarioLog::default() });
        let traffic =
            Traffic { scenario, virtual_clock: !is_real, cancels_in_real_time: is_real, ..played() };
        assert_judged(
            CANCEL,
            CANCELLED,
            traffic,
            if fails { &["step /steps/0/cancel: went on"] } else { &[] },
        );
    }
}

#[test]
fn what_a_half_did_not_play_is_no_pass() {
    assert_judged("'steps': [{}]", "[{'result': 1}]", Traffic::default(), &["capability: run `steps`"]);
    assert_judged("'fakes': {'f': []}, 'expect': {}", "1", Traffic::default(), &["capability: play `fakes`"]);
    assert_judged(
        CANCEL,
        CANCELLED,
        Traffic { virtual_clock: false, ..played() },
        &["capability: virtual clock"],
    );
}

#[test]
fn each_call_of_a_fake_is_judged() {
    let table: [(&str, &str, &[&str]); 4] = [
        ("f", "[[1]]", &[]),
        ("f", "[[2]]", &["fake /fakes/f/0/args/0"]),
        ("f", "[[1], [1]]", &["fake /fakes/f: and 2 came"]),
        ("g", "[[1]]", &["fake /fakes/f: and 0 came", "fake /fakes/g: and 1 came"]),
    ];
    for (name, calls, wanted) in table {
        let calls = [(name.to_owned(), json(calls).as_array().unwrap().to_vec())].into_iter().collect();
        let traffic = Traffic { scenario: Some(ScenarioLog { calls, ..ScenarioLog::default() }), ..played() };
        assert_judged("'fakes': {'f': [{'args': [1]}]}, 'expect': {}", "null", traffic, wanted);
    }
}

#[test]
fn a_stream_that_gives_other_items_before_its_error_in_a_later_run_is_unstable() {
    let threw = |items| Outcome::Error { error: json("1"), items: Some(json(items)), stack: None };
    let in_step = |items| Outcome::Result(json(&format!("[{{'error': 1, 'items': {items}}}]")));
    for (keys, runs, path) in [
        ("'expect': {'error': 1}", ["[1]", "[2]"].map(threw), "/result"),
        ("'steps': [{'expect': {'error': 1}}]", ["[1]", "[2]"].map(in_step), "/steps/0/result"),
    ] {
        let fixtures = operation(keys);
        let [first, later] = runs.map(|outcome| {
            Unchecked::of(&fixtures.operations[0], HALF, &Observation { traffic: played(), outcome })
        });
        let found = first.variation(&later, 2).unwrap();
        assert_eq!((found.path.as_str(), found.actual), (path, json("[2]")));
    }
}

#[test]
fn a_wrong_wait_must_repeat_only_under_a_virtual_clock() {
    let fixtures =
        operation("'expect': {'wire': {'method': 'GET', 'path': '/', 'after_ms': {'$$range': [0, 10]}}}");
    let run = |time: u64, virtual_clock| {
        let sent = Request { waited_us: Some(time * 1000), ..request("GET /") };
        let traffic = Traffic { virtual_clock, ..play(&fixtures, vec![sent]).0 };
        Observation { traffic, outcome: Outcome::Result(json("null")) }
    };
    assert_found(&judge::verdict(&fixtures, 0, HALF, &run(200, false)), &[], "within the tolerance");
    for is_virtual in [false, true] {
        let [first, later] =
            [900, 901].map(|time| Unchecked::of(&fixtures.operations[0], HALF, &run(time, is_virtual)));
        assert_eq!(first.variation(&later, 2).is_some(), is_virtual);
    }
}

#[test]
fn a_call_that_pins_only_its_request_may_throw_but_not_crash() {
    let fixtures = operation("'expect': {'wire': {'method': 'GET', 'path': '/'}, 'request_only': true}");
    let ended = |outcome| verdict(&fixtures, vec![request("GET /")], outcome);
    assert_found(&ended(Outcome::Error { error: json("1"), items: None, stack: None }), &[], "");
    assert_found(
        &ended(Outcome::Crash(Crash::new(CrashKind::MissingParameter, ""))),
        &["missing_parameter"],
        "",
    );
}

#[test]
fn a_call_that_pins_only_its_request_shows_what_it_threw_before_that() {
    let fixtures = operation("'expect': {'wire': {'method': 'GET', 'path': '/'}, 'request_only': true}");
    let threw = Outcome::Error { error: json("{'message': 'no such key'}"), items: None, stack: None };
    let row = verdict(&fixtures, Vec::new(), threw);
    assert!(row.mismatches[0].message.starts_with("the call threw \"no such key\": expected 1 request"));
}

#[test]
#[rustfmt::skip]
fn only_the_checks_that_held_are_named() {
    let checks = |keys: &str, row: Option<&Row>| judge::passed_checks(&operation(keys).operations[0], row).join(" ");
    let wire = "/requests /requests/0/method /requests/0/url /requests/0/query /requests/0/headers /requests/0/body";
    assert_eq!(checks("'expect': {'wire': {'method': 'GET', 'path': '/'}, 'request_only': true}", None), wire);
    assert_eq!(checks("'expect': {'error': 1, 'result': []}", None), "/requests /result /error");
    assert_eq!(checks(CANCEL, None), "/requests /steps/0/cancel /steps/0/error");
    let keys = "'expect': {'result': [1]}";
    let row = returned(&operation(keys), "[2]");
    assert_eq!(checks(keys, Some(&row)), "/requests");
    assert_eq!(checks(keys, Some(&Row { status: Status::Unsupported, ..row })), "");
}
