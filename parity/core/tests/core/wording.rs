//! How a failure reads: near misses, lines and the explanation.

use crate::support::{assert_found, operation, request, result_row, returned, sent, verdict};
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Outcome;
use sdk_parity_core::report::Row;

#[test]
fn near_misses_are_named() {
    let table: [(&str, &str, &[&str]); 10] = [
        ("'a/b'", "'a%2Fb'", &["result /result: same after percent-decoding"]),
        ("'a%20b'", "'a+b'", &["result /result: `+` as a space"]),
        ("'a%2Fb'", "'a%252Fb'", &["result /result: encoded twice"]),
        ("'true'", "'True'", &["result /result: `True` for `true`"]),
        ("'a'", "'A'", &["result /result: letter case"]),
        ("1", "'1'", &["result /result: a string for a number"]),
        ("9007199254740993", "9007199254740992", &["result /result: rounded to a double"]),
        ("{}", "{'a': null}", &["result /result/a: null for absent"]),
        ("{'a': null}", "{}", &["result /result/a: absent for null"]),
        ("{'a_b': 1}", "{'aB': 1}", &["result /result/a_b: camelCase for snake_case", "result /result/aB"]),
    ];
    for (expected, actual, wanted) in table {
        assert_found(&result_row(expected, actual), wanted, actual);
    }
    assert_eq!(result_row("'a'", "'b'").mismatches[0].message, "wrong value");
}

fn lines(row: &Row) -> Vec<usize> {
    row.mismatches.iter().map(|mismatch| mismatch.line.unwrap()).collect()
}

#[test]
fn each_mismatch_names_the_line_that_expects_it() {
    let fixtures = operation(
        "'exchanges': [{'wire': {
            'method': 'PUT',
            'segments': ['a'],
            'query': {
                'q': '1'},
            'headers': {
                'h': '1'},
            'lines': [1,
                {'$$partial': {
                    'a': 1}}]}}],
        'expect': {
            'result': 1}",
    );
    let row = sent(&fixtures, &["POST /b?q=2&extra\nh: 2\n\n1\n{'a': 2}", "GET /"]);
    assert_eq!(lines(&row), [3, 4, 5, 7, 6, 9, 12, 14]);
}

#[test]
fn a_mismatch_in_a_row_names_the_row_only_for_what_the_row_wrote() {
    let fixtures = operation(
        "'expect': {'result': {
            'a': 1,
            'b': 1}},
        'cases': {
            'r': {'expect': {'result': {
                'b': 2}}}}",
    );
    let row = returned(&fixtures, "{'a': 0, 'b': 0}");
    assert_eq!((row.line, lines(&row)), (Some(7), vec![4, 8]));
}

fn explained(expected: &str, actual: &str) -> String {
    explain::row(&result_row(expected, actual), "f.json", Paint(false))
}

#[test]
fn a_failure_shows_place_expected_and_actual() {
    let wanted = "FAIL op [python]\n  result /result/a: missing\n    at       fixtures.json:3\n    expected 1\n    actual   (absent)";
    assert_eq!(explained("{'a': 1}", "{}"), wanted);
}

#[test]
fn long_values_are_cut_around_their_difference_and_long_lists_are_counted() {
    let start = "é".repeat(5000);
    let text = explained(&format!("'{start}LEFT'"), &format!("'{start}RIGHT'"));
    assert!(text.contains("éLEFT") && text.contains("éRIGHT") && text.len() < 1000, "{text}");
    assert!(explained("[]", &format!("{:?}", [0; 20])).contains("and 8 more"));
}

#[test]
fn users_text_cannot_command_a_terminal_or_a_runner() {
    let text = explained("{}", r"{'\u001b[2J\n::error::': '##[group]\u202e'}");
    assert!(
        !text.contains(['\x1b', '\u{202e}']) && !text.contains("\n::") && !text.contains("##["),
        "{text}"
    );
}

#[test]
fn a_hint_is_given_only_where_it_is_true() {
    let table = [
        ("true", "false", "wrong value"),
        ("'x'", "'True'", "wrong value"),
        ("'false'", "'False'", "wrong value: `False` for `false`"),
        ("'?a'", "'?b'", "wrong value"),
        ("'a_b'", "'a-b'", "wrong value: kebab-case for snake_case"),
        ("'a_b'", "'AB'", "wrong value: PascalCase for snake_case"),
        ("'a_b'", "'ab'", "wrong value: lower case for snake_case"),
        ("'a_b'", "'a__b'", "wrong value: spelt another way"),
        ("{'a': {'$$absent': true}}", "{'a': 1}", "not expected"),
    ];
    for (expected, actual, wanted) in table {
        assert_eq!(result_row(expected, actual).mismatches[0].message, wanted);
    }
    let unwanted = result_row("{'a': {'$$absent': true}}", "{'a': 1}");
    assert_eq!(unwanted.mismatches[0].expected(), None);
    assert_found(&result_row("{'a_b': {'$$optional': 1}}", "{'aB': 1}"), &["result /result/aB"], "optional");
    assert_found(&result_row("{'a_b': 1}", "{'a_b': 1, 'aB': 1}"), &["result /result/aB"], "both");
}

#[test]
fn the_segment_that_differs_is_the_one_explained() {
    let fixtures =
        operation("'expect': {'wire': {'method': 'GET', 'segments': [{'$$any': true}, 'a', 'b']}}");
    assert_found(&sent(&fixtures, &["GET /x/a/B"]), &["url /requests/0/url: letter case"], "the last");
}

#[test]
fn rewriting_is_suggested_only_if_nothing_came_and_the_handler_threw() {
    let get = "{'wire': {'method': 'GET', 'path': '/'}}";
    let fixtures = operation(&format!("'exchanges': [{get}, {get}], 'expect': {{'error': null}}"));
    let threw = || Outcome::Error { error: Json::Null, items: None, stack: None };
    let suggests =
        |requests, outcome| verdict(&fixtures, requests, outcome).mismatches[0].message.contains("rewrite");
    assert!(suggests(Vec::new(), threw()));
    assert!(!suggests(vec![request("GET /")], threw()));
    assert!(!suggests(Vec::new(), Outcome::Result(Json::Null)));
}

#[test]
fn an_unexpected_body_is_shown_as_json_only_if_it_is_an_object() {
    let fixtures = operation("'expect': {'wire': {'method': 'PUT', 'path': '/'}}");
    let shown = |text| sent(&fixtures, &[text]).mismatches[0].actual.to_string();
    assert_eq!([shown("PUT /\n\n{'a':1}"), shown("PUT /\n\n1")], [r#"{"a":1}"#, r#""1""#]);
}

#[test]
fn long_values_all_show_where_they_differ() {
    use sdk_parity_core::json::Json;
    use sdk_parity_core::report::finding::{Finding, Kind, Severity, Value};
    let table: [&[&str]; 4] = [
        &[r#""~LEFT~""#, r#""~RIGHT~""#],
        &[r#"["~LEFT"]"#, r#""~RIGHT""#],
        &[r#"{"a":"~","b":"LEFT","c":"~"}"#, r#"{"c":"~","b":"RIGHT","a":"~"}"#],
        &[r#""B~LEFT~""#, r#""B~RIGHT~""#, r#""A~""#],
    ];
    for texts in table {
        let value = |text: &&str| Value::Json(Json::parse(&text.replace('~', &"x".repeat(500))).unwrap());
        let values = texts.iter().map(|text| (String::new(), value(text))).collect();
        let finding = Finding { values, ..Finding::new(Kind::Violation, Severity::Error, "", "") };
        let shown = sdk_parity_core::explain::values(&finding, 90);
        let (left, right) = (&shown[0].1, &shown[1].1);
        assert!(left.contains("LEFT") && right.contains("RIGHT") && left.len() < 110, "{left} {right}");
    }
}
