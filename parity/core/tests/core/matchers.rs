//! Values, each matcher passing and failing, captures and outcomes.

use crate::support::{assert_found, file, json, load, operation, result_row, returned, sent, verdict};
use sdk_parity_core::observation::Outcome;
use sdk_parity_core::observation::{Crash, CrashKind};

/// Each line is an expected result, an actual one, and the paths below `/result` that differ, if any.
fn assert_table(table: &str) {
    for line in table.trim().lines() {
        let cells: Vec<&str> = line.trim().split(" | ").collect();
        let path = |path: &&str| format!("result /result{}", path.trim_end_matches('.'));
        let wanted: Vec<String> = cells[2..].iter().map(path).collect();
        let wanted: Vec<&str> = wanted.iter().map(String::as_str).collect();
        assert_found(&result_row(cells[0], cells[1]), &wanted, line);
    }
}

#[test]
fn json_compares_by_value() {
    assert_table(
        r"
        {'a': 1, 'b': 2} | {'b': 2, 'a': 1}
        [75, 0, 1e400, 0.5] | [75.0, -0, 10E+399, 5e-1]
        9007199254740993 | 9007199254740992 | .
        1e400 | 1e401 | .
        1e-400 | 0 | .
        [1, 0, '1', null, []] | [true, false, 1, false, {}] | /0 | /1 | /2 | /3 | /4
        {'a': null} | {} | /a
        {} | {'a/b~': null} | /a~1b~0
        '\u00e9' | 'e\u0301' | .
        [1, 2] | [2, 1] | /0 | /1
        [1, 2, 3] | [1, 9, 2, 3] | /1
        [1, 2, 3] | [2, 3] | /0
        [1] | [1, 1] | /1
        ",
    );
}

#[test]
fn each_matcher_accepts_what_it_says_and_no_more() {
    assert_table(
        r"
        {'a': {'$$any': true}} | {'a': null}
        {'a': {'$$any': true}} | {} | /a
        {'a': {'$$absent': true}} | {}
        {'a': {'$$absent': true}} | {'a': null} | /a
        {'a': {'$$absent': true}} | {'b': 1} | /b
        {'$$each': {'a': {'$$optional': 1}}} | [{}, {'a': 1}, {'a': null}] | /2/a
        {'$$each': {'$$type': 'integer'}} | [1, 1.0, 1e30, 1.5, 1e-1, '1', true] | /3 | /4 | /5 | /6
        {'$$each': {'$$type': 'number'}} | [1, 1.5, '1'] | /2
        {'$$each': {'$$type': 'string'}} | ['', null] | /1
        {'$$each': {'$$type': 'boolean'}} | [false, 0] | /1
        {'$$each': {'$$type': 'null'}} | [null, ''] | /1
        {'$$each': {'$$type': 'array'}} | [[], {}] | /1
        {'$$each': {'$$type': 'object'}} | [{}, [], null] | /1 | /2
        {'$$each': {'$$regex': 'a|ab|1'}} | ['a', 'ab', 'xa', 'abx', 'a\n', 1] | /2 | /3 | /4 | /5
        {'$$regex': '(?m)^a$'} | 'a\nb' | .
        {'$$each': {'$$range': [-1, 10]}} | [-1, 0, 9.5, 1e1, -1.01, 10.00000000000000000001, '5'] | /4 | /5 | /6
        {'$$each': 1} | []
        {'$$each': 1} | {} | .
        {'$$partial': {'a': 1}} | {'a': 1, 'b': 2}
        {'$$partial': {'a': {'b': 1}}} | {'a': {'b': 1, 'c': 2}} | /a/c
        {'$$partial': {'a': {'$$absent': true}}} | {'a': 1} | /a
        {'$$partial': {}} | [] | .
        {'$$unordered': [1, 2, 2]} | [2, 1.0, 2]
        {'$$unordered': [1, 2, 2]} | [2, 1, 1] | /2
        {'$$unordered': [1]} | [1, 1] | /1
        {'$$unordered': [1, 2]} | [1] | .
        {'$$unordered': [{'$$partial': {'a': 1}}, {'$$partial': {'b': 2}}]} | [{'a': 1.0, 'b': 2}, {'a': 1}]
        {'$$unordered': [{'$$partial': {'a': 1}}, {'$$partial': {'b': 2}}]} | [{'a': 1, 'b': 2}, {'b': 3}] | /1/b
        {'$$unordered': [{'$$partial': {'a': 1}}, {'$$type': 'object'}]} | [{'a': 1}, 5] | /1
        {'$$unordered': [{'$$type': 'number'}, {'$$range': [1, 1]}]} | [1, 2]
        {'$$template': 'p{port} {{x}}'} | 'p80 {x}'
        {'$$template': 'p{port}'} | 'p{port}' | .
        {'$$json': {'a': 1}} | '{ \'a\': 1.0 }'
        {'$$json': {'a': 1}} | '{\'a\': 2}' | /a
        {'$$json': {'a': 1}} | '{\'a\': 1,}' | .
        {'$$json': {'a': 1}} | {'a': 1} | .
        {'$$by_half': {'python': 1, 'typescript': 2}, 'reason': 'r'} | 1
        {'$$by_half': {'python': 1, 'typescript': 2}, 'reason': 'r'} | 2 | .
        {'$$by_half': {'*': 2, 'python': 1}, 'reason': 'r'} | 2 | .
        {'$$by_half': {'py*': 1}, 'reason': 'r'} | 1
        {'a': {'$$by_half': {'typescript': 1}, 'reason': 'r'}} | {} | /a
        {'$$literal': {'$$any': true}} | {'$$any': true}
        {'$$literal': {'$$any': true}} | 1 | .
        ",
    );
}

#[test]
fn a_captured_name_has_one_value() {
    assert_table(
        "
        [{'$$capture': 'n'}, {'$$ref': 'n'}] | [{'a': 1}, {'a': 1.0}]
        [{'$$capture': 'n'}, {'$$ref': 'n'}] | [1, true] | /1
        [{'$$ref': 'n'}, {'$$capture': 'n'}] | [1, 1]
        [{'$$ref': 'n'}, {'$$capture': 'n'}] | [1, 2] | /0
        {'$$each': {'$$capture': 'n'}} | [1, 1, 2] | /2
        {'$$unordered': [{'$$capture': 'n'}, {'$$capture': 'n'}]} | [1, 2] | /1
        {'a': {'$$optional': {'$$capture': 'n'}}, 'b': {'$$ref': 'n'}} | {'b': 1} | /b
        ",
    );
}

#[test]
fn a_retry_must_repeat_the_captured_key() {
    let fixtures = operation(
        "'expect': {}, 'exchanges': [
            {'wire': {'method': 'GET', 'path': '/', 'headers': {'key': {'$$capture': 'k'}}}},
            {'wire': {'method': 'GET', 'path': '/', 'headers': {'key': {'$$ref': 'k'}}}}]",
    );
    assert_found(&sent(&fixtures, &["GET /\nkey: 1", "GET /\nkey: 1"]), &[], "the same key");
    let row = sent(&fixtures, &["GET /\nkey: 1", "GET /\nkey: 2"]);
    assert_found(&row, &["header /requests/1/headers/key: captured as `k`"], "a new key");
}

#[test]
fn version_one_has_no_matchers() {
    let fixtures = load(&file(1, "", "'expect': {'result': {'$$any': true}}"));
    assert_found(&returned(&fixtures, "{'$$any': true}"), &[], "the literal");
    assert_found(&returned(&fixtures, "1"), &["result /result"], "another value");
}

#[test]
fn the_outcome_must_be_of_the_expected_kind() {
    let result = |text| Outcome::Result(json(text));
    let threw =
        |items: Option<&str>| Outcome::Error { error: json("1"), items: items.map(json), stack: None };
    let table: [(&str, Outcome, &[&str]); 14] = [
        ("", result("null"), &[]),
        ("", result("{}"), &["result /result"]),
        ("'result_from': 'response'", result("[7]"), &[]),
        ("'result_from': 'response'", result("[8]"), &["result /result/0"]),
        ("'result': {'$$any': true}", threw(None), &["error /error: should have returned"]),
        ("'error': 1", threw(None), &[]),
        ("'error': 2", threw(None), &["error /error"]),
        ("'error': 1", result("1"), &["error /error: should have thrown"]),
        ("'error': 1, 'result': [5]", threw(Some("[5]")), &[]),
        ("'error': 1, 'result': [5]", threw(None), &["result /result/0"]),
        ("'error': {'$$any': true}", Outcome::crash("a typo", None), &["crash: a typo"]),
        ("'error': {'$$any': true}", Outcome::Timeout { log: None }, &["timeout: 10000 ms"]),
        ("'error': {'$$any': true}", Outcome::Stopped, &["timeout: retry loop"]),
        ("", Outcome::Crash(Crash::new(CrashKind::MissingCallee, "no handler")), &["missing_handler"]),
    ];
    for (expect, outcome, wanted) in table {
        let fixtures = operation(&format!("'response': [7], 'expect': {{{expect}}}"));
        assert_found(&verdict(&fixtures, Vec::new(), outcome), wanted, expect);
    }
}
