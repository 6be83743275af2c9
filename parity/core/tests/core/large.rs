//! A large JSON body is judged piece by piece, and gets the verdict that a small one would.

use crate::support::{assert_found, assert_wires, operation, result_row, sent};
use sdk_parity_core::limits::MISMATCHES_LISTED;
use sdk_parity_core::observation::body::json::LARGE_BYTES;

/// Each `_` is blank space that makes the value around it large.
#[test]
#[rustfmt::skip]
fn blank_space_changes_no_verdict() {
    let table: [(&str, &str, &[&str]); 20] = [
        ("{'$$each': 1}", "[1,_1]", &[]),
        ("{'$$each': 1}", "[1,_2]", &["body /body/1"]),
        ("{'$$each': 1}", "[1,_1", &["body /body: not JSON"]),
        ("[1, 2]", "[1,_2]", &[]),
        ("[1, 2]", "[1,_3]", &["body /body/1"]),
        ("[1, 2]", "[1_]", &["body /body/1: missing"]),
        ("[1]", "[1,_2]", &["body /body/1"]),
        ("[[1], 2]", "[[_1], 2]", &[]),
        ("[[1], 2]", "[[_0], 2]", &["body /body/0/0"]),
        ("{'a': 1}", "{'a':_1}", &[]),
        ("{'a': 1, 'b': 2}", "{'a':_0}", &["body /body/a", "body /body/b: missing"]),
        ("{'a': 1}", "{'a':_1, 'b': 2}", &["body /body/b"]),
        ("{'a': 1}", "{'a':_1, 'a': 1}", &["body /body: repeated"]),
        ("{'$$partial': {'a': 1}}", "{'a':_1, 'b': 2}", &[]),
        ("{'$$partial': {'a': 1}}", "{'a':_0, 'b': 2}", &["body /body/a"]),
        ("{'$$unordered': [1, 2]}", "[2,_1]", &[]),
        ("{'$$unordered': [1, 2]}", "[3,_1]", &["body /body/0"]),
        ("{'$$type': 'array'}", "[1_]", &[]),
        ("{'$$type': 'object'}", "[1_]", &["body /body"]),
        ("[{'$$capture': 'x'}, {'$$ref': 'x'}]", "[[1,_2], [1,_3]]", &["body /body/1"]),
    ];
    for (expected, body, wanted) in table {
        for blank in [" ".to_owned(), " ".repeat(LARGE_BYTES)] {
            let wire = format!("'method': 'POST', 'path': '/', 'body': {expected}");
            assert_wires(2, "", &[(&wire, &format!("POST /\n\n{}", body.replace('_', &blank)), wanted)]);
        }
    }
}

fn paths(expected: &str, body: &str) -> Vec<String> {
    let fixtures =
        operation(&format!("'expect': {{'wire': {{'method': 'POST', 'path': '/', 'body': {expected}}}}}"));
    let row = sent(&fixtures, &[&format!("POST /\n\n{}", body.replace('_', &" ".repeat(LARGE_BYTES)))]);
    row.mismatches.iter().map(|own| own.path.replace("/requests/0/body", "")).collect()
}

fn numbers(range: impl Iterator<Item = usize>) -> String {
    Vec::from_iter(range.map(|own| own.to_string())).join(",")
}

#[test]
fn a_value_past_those_that_a_report_shows_is_judged() {
    let long = format!("[{}_2]", "1,".repeat(25_000));
    for (expected, body, path) in [
        ("{'$$each': 1}", long.clone(), "/25000"),
        ("[{'$$each': 1}]", format!("[{long}]"), "/0/25000"),
        ("{'a': {'$$each': 1}}", format!("{{'a': {long}}}"), "/a/25000"),
        ("{'$$partial': {'a': {'$$each': 1}}}", format!("{{'a': {long}}}"), "/a/25000"),
        ("[{'$$capture': 'x'}, {'$$ref': 'x'}]", format!("[{long}, {}]", long.replace('2', "3")), "/1"),
    ] {
        assert_eq!(paths(expected, &body), [path], "{expected}");
    }
}

#[test]
fn one_element_dropped_from_a_long_list_is_one_mismatch() {
    assert_eq!(paths(&format!("[{}]", numbers(0..1500)), &format!("[_{}]", numbers(1..1500))), ["/0"]);
}

#[test]
fn mismatches_past_the_limit_are_counted_at_their_list() {
    let row = result_row("{'$$each': 0}", &format!("[{}, 0]", numbers(1..=MISMATCHES_LISTED + 3)));
    let mut wanted = Vec::from_iter((0..MISMATCHES_LISTED).map(|index| format!("result /result/{index}")));
    wanted.push("result /result: 3 more differ".to_owned());
    assert_found(&row, &Vec::from_iter(wanted.iter().map(String::as_str)), "");

    let wrong = "2,".repeat(MISMATCHES_LISTED);
    for (element, right, other) in [("[1]", "[_1]", "[_2]"), ("{'a': 1}", "{'a':_1}", "{'a':_2}")] {
        for (last, more) in [(right, 0), (other, 1)] {
            let found = paths(&format!("{{'$$each': {element}}}"), &format!("[{wrong}{last}]"));
            assert_eq!(found.len(), MISMATCHES_LISTED + more, "{last}");
        }
    }
}
