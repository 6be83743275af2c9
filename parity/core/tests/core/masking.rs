//! Credentials stay out of rows.

use crate::support::{operation, result_row, sent, verdict};
use sdk_parity_core::observation::Outcome;
use sdk_parity_core::report::{Row, Status};

#[track_caller]
fn assert_hidden(row: &Row, secret: &str) {
    let text = serde_json::to_string(row).unwrap();
    assert!(row.status == Status::Fail && text.contains("***") && !text.contains(secret), "{text}");
}

#[test]
fn a_credential_is_masked_wherever_a_request_carries_it() {
    let fixtures = operation("'expect': {'wire': {'method': 'PUT', 'path': '/'}}");
    let table = [
        ("PUT /\nx-other: sk-live/123456", "123456"),
        ("PUT /sk-live%2F123456", "123456"),
        ("PUT /\nx-other: c2stbGl2ZS8xMjM0NTY6", "c2stbGl2"),
        ("PUT /\nAuthorization: Bearer hunter2", "hunter2"),
        ("PUT /\nCookie: a=hunter2", "hunter2"),
        ("PUT /?access_token=hunter2", "hunter2"),
        ("PUT /\n\n{'user': {'password': 'hunter2'}}", "hunter2"),
        ("PUT /\n\n{'credentials': {'pass': 'hunter2'}}", "hunter2"),
        ("PUT /\n\nclient_secret=hunter2&a=1", "hunter2"),
        ("PUT /\n\n[{'password': 'hunter2", "hunter2"),
    ];
    for (request, secret) in table {
        assert_hidden(&sent(&fixtures, &[request]), secret);
    }
    assert_hidden(&sent(&fixtures, &["PUT /", "PUT /?api_key=hunter2"]), "hunter2");
}

#[test]
fn a_credential_is_masked_in_expectations_results_and_stacks() {
    assert_hidden(
        &result_row("{'token': {'$$by_half': {'python': 'hunter2'}, 'reason': 'r'}}", "1"),
        "hunter2",
    );
    let fixtures = operation("'expect': {'error': 1}");
    assert_hidden(&crate::support::returned(&fixtures, "{'password': 'hunter2'}"), "hunter2");
    let crash = Outcome::crash("bad key sk-live/123456", Some("at login(sk-live/123456)".into()));
    assert_hidden(&verdict(&fixtures, Vec::new(), crash), "123456");
}

#[test]
fn masked_values_still_differ_and_other_values_stay_readable() {
    let row = result_row(
        "{'authorization': 'Bearer a', 'next_page_token': 'p1'}",
        "{'authorization': 'Bearer b', 'next_page_token': 'p2'}",
    );
    let [credential, cursor] = &row.mismatches[..] else { panic!("{row:?}") };
    assert!(credential.actual.as_str().unwrap().starts_with("Bearer ***"));
    assert_ne!(credential.expected, credential.actual);
    assert_eq!(cursor.actual.as_str(), Some("p2"));
}

#[test]
fn a_missing_key_that_is_sent_as_a_word_stays_readable() {
    let fixtures = operation("'expect': {'wire': {'method': 'GET', 'path': '/'}}");
    let row = sent(&fixtures, &["GET /\nauthorization: Bearer None"]);
    assert_eq!(row.mismatches[0].actual.as_str(), Some("Bearer None"));
}
