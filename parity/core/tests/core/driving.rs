//! The commands that a half is given, and what its events are taken to mean.

use crate::support::{HALF, assert_found, json, operation};
use sdk_parity_core::fixture::{Call, Fixtures};
use sdk_parity_core::half::command::{Command, Event};
use sdk_parity_core::half::script::{Player, Script};
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Traffic};
use sdk_parity_core::report::{Row, Status};

/// Answers each call with the next of `answers`. Gives the commands in words, and the verdict.
fn drive(fixtures: &Fixtures, answers: &[&str]) -> (String, Row) {
    let own = &fixtures.operations[0];
    let mut player = Player::new(Script::of(own, HALF));
    player.drive(Call::new(own.callee.clone(), own.input.clone(), Vec::new()));
    let (mut words, mut answers, mut event) = (Vec::new(), answers.iter(), Event::Ready);
    while let Some(command) = player.driver.take(event).or_else(|| player.next_step(0)) {
        let (word, answer) = match command {
            Command::Call { input, .. } => (format!("call({input})"), *answers.next().unwrap()),
            other => {
                (json(&serde_json::to_string(&other).unwrap()).get("command").unwrap().to_string(), "'ready'")
            }
        };
        words.push(word.replace('"', ""));
        event = serde_json::from_str(&json(answer).to_string()).unwrap();
    }
    let driven = player.driver.conclude();
    let traffic = Traffic { special: driven.special, scenario: Some(driven.log), ..Traffic::default() };
    let observation = Observation { traffic, outcome: driven.outcome.unwrap() };
    (words.join(" "), judge::verdict(fixtures, 0, HALF, &observation))
}

fn returning(keys: &str, value: &str) -> Row {
    drive(&operation(keys), &[&format!("{{'returned': {value}}}")]).1
}

#[test]
#[rustfmt::skip]
fn the_order_of_commands_follows_from_the_steps_alone() {
    const NULL: &str = "{'returned': null}";
    let table: [(&str, &[&str], &str); 7] = [
        ("'input': 1, 'expect': {}", &[NULL], "open call(1) close"),
        ("'expect': {}", &["{'threw': {'class': 'Error'}}"], "open call({}) describe_error close"),
        ("'steps': [{'advance_ms': 5}, {}]", &[NULL], "open advance call({}) close"),
        ("'steps': [{'new_client': true}, {'new_client': true}]", &[NULL, NULL], "open call({}) close open call({}) close"),
        ("'steps': [{'crash': 'x'}, {'advance_ms': 5}, {}]", &["'dropped'", NULL], "open call({}) advance open call({}) close"),
        ("'steps': [{'expect': {'result': [{'$$capture': 'a'}]}}, {'input': {'$$ref': 'a'}}]", &["{'returned': [7]}", NULL], "open call({}) call(7) close"),
        ("'steps': [{'expect': {'result': [{'$$capture': 'a'}]}}, {'input': {'$$ref': 'a'}}]", &[NULL], "open call({}) close"),
    ];
    for (keys, answers, commands) in table {
        assert_eq!(drive(&operation(keys), answers).0, commands, "{keys}");
    }
}

#[test]
fn no_expected_value_is_in_what_a_half_is_sent() {
    let fixtures = operation(
        "'fakes': {'tool': [{'args': ['HIDDEN']}]}, 'steps': [
            {'expect': {'result': {'id': {'$$capture': 'id'}, 'name': 'HIDDEN', 'tags': ['HIDDEN']},
                'wire': {'method': 'HIDDEN', 'path': '/HIDDEN', 'query': {'a': 'HIDDEN'}, 'body': ['HIDDEN'],
                    'headers': {'a': 'HIDDEN', 'b': {'$$capture': 'b'}}}}},
            {'input': [{'$$ref': 'id'}, {'$$ref': 'b'}], 'expect': {'error': 'HIDDEN', 'result': ['HIDDEN']}}]",
    );
    let script = serde_json::to_string(&Script::of(&fixtures.operations[0], HALF)).unwrap();
    assert!(!script.contains("HIDDEN") && script.matches("$$capture").count() == 2, "{script}");
}

#[test]
#[rustfmt::skip]
fn a_date_object_compares_as_a_time_at_its_own_precision() {
    let date = |text: &str| format!(r"{{'\u0000date': '2024-01-02T{text}'}}");
    let table = [
        ("'2024-01-02T03:04:24.100Z'", date("03:04:24.100000Z"), true),
        ("'2024-01-02T04:04:24.1+01:00'", date("03:04:24.100Z"), true),
        ("'2024-01-02T03:04:24.123456789Z'", date("03:04:24.123Z"), true),
        ("'2024-01-02T03:04:24.123456789Z'", date("03:04:24.123000Z"), false),
        ("'2024-01-02T03:04:24.101Z'", date("03:04:24.100Z"), false),
        ("'2024-01-02T03:04:24.100'", date("03:04:24.100000"), true),
        ("'2024-01-02T03:04:24.100Z'", date("03:04:24.100000"), false),
        ("'2024-01-02'", date("00:00:00.000Z"), true),
        ("'2024-01-02T03:04:24.100Z'", "'2024-01-02T03:04:24.1Z'".to_owned(), false),
        ("{'$$unordered': [1, {'at': '2024-01-02T03:04:24.000Z'}]}", format!("[{{'at': {}}}, 1]", date("03:04:24.000Z")), true),
    ];
    for (expected, returned, holds) in table {
        for keys in [format!("'expect': {{'result': {expected}}}"), format!("'steps': [{{'expect': {{'result': {expected}}}}}]")] {
            assert_eq!(returning(&keys, &returned).status == Status::Pass, holds, "{keys} {returned}");
        }
    }
}

#[test]
fn a_set_is_sorted_with_all_that_is_inside_it() {
    let row = returning(
        "'expect': {'result': [['a', null], ['b', 1]]}",
        r"{'\u0000set': [['b', 1], ['a', {'\u0000not_json': 'NaN'}]]}",
    );
    assert_found(&row, &["result /result/0/1: NaN"], "a set");
}

#[test]
#[rustfmt::skip]
fn an_excuse_covers_only_what_it_names() {
    let nan = r"{'\u0000not_json': 'NaN'}";
    let threw = |items: &str| format!("{{'threw': {{'message': 'cut', 'items': {items}}}}}");
    let table = [
        ("/result/a", "'result': {'a': 1, 'b': 2}", format!("{{'returned': {{'a': {nan}, 'b': 2}}}}"), None),
        ("/result/a", "'result': {'a': 1, 'b': 2}", format!("{{'returned': {{'a': {nan}, 'b': 3}}}}"), Some("/result/b")),
        ("/result/a", "'result': {'a': 1, 'b': null}", format!("{{'returned': {{'a': {nan}, 'b': {nan}}}}}"), Some("/result/b")),
        ("/error", "'result': [1, 2, 3]", threw("[1, 2]"), None),
        ("/error", "'result': [1, 2, 3]", threw("[1, 9]"), Some("/result/1")),
        ("/error", "'result': {'$$unordered': [1, 2, 3]}", threw("[3, 1]"), None),
        ("/error", "'result': {'$$unordered': [1, 2, 3]}", threw("[3, 9]"), Some("/result/1")),
        ("/error", "'result': [1], 'error': 'e'", "{'returned': [1]}".to_owned(), None),
        ("/error", "'result': [1], 'error': 'e'", "{'returned': [9]}".to_owned(), Some("/result/0")),
    ];
    for (at, expect, answer, unexcused) in table {
        let keys = format!("'known': {{'python': {{'reason': 'r', 'at': ['{at}']}}}}, 'expect': {{{expect}}}");
        let row = drive(&operation(&keys), &[&answer]).1;
        let found: Vec<&str> = row.mismatches.iter().filter(|own| !own.known).map(|own| own.path.as_str()).collect();
        assert_eq!(found, Vec::from_iter(unexcused), "{keys} {answer}");
    }
}

#[test]
fn the_narrowest_name_of_a_half_wins_in_any_order_and_a_tie_fails() {
    let by_half =
        |entries: &str| format!("'expect': {{'result': {{'$$by_half': {{{entries}}}, 'reason': 'r'}}}}");
    for entries in ["'*': 1, 'p*': 1, 'py*': 2", "'py*': 2, '*': 1", "'py*': 1, '*on': 1, 'python': 2"] {
        let statuses =
            [1, 2].map(|value| returning(&by_half(entries), &Json::from(value).to_string()).status);
        assert_eq!(statuses, [Status::Fail, Status::Pass], "{entries}");
    }
    assert_found(&returning(&by_half("'py*': 1, '*on': 2"), "1"), &["result /result: narrowest"], "a tie");
    let known =
        "'known': {'*': 'r', 'py*': {'reason': 'r', 'at': ['/result/0']}}, 'expect': {'result': [1, 1]}";
    assert_eq!(returning(known, "[2, 2]").status, Status::Fail);
    assert_found(
        &returning("'known': {'*on': 'r', 'py*': 'r'}, 'expect': {}", "null"),
        &["stale_known: narrowest"],
        "a tie",
    );
}
