//! Credentials stay out of rows.

use crate::support::{operation, result_row, sent, verdict};
use sdk_parity_core::json::Json;
use sdk_parity_core::mask::Mask;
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
        ("PUT /\n\nuser%5Bpassword%5D=hunter2", "hunter2"),
        ("PUT /\n\n{'sk-live/123456': 1}", "123456"),
        ("PUT /\n\n{'password': 7654321}", "7654321"),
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

#[test]
fn a_credential_in_config_is_masked_in_every_spelling() {
    let config = r#"{"credentials": {"a": ["Zq/é \"Xw~+7"]}, "proxy": "http://ada:Jv%40pass@proxy.test"}"#;
    let mask = Mask::of(&Json::parse(config).unwrap());
    for spelt in [
        "Zq/é \"Xw~+7",
        "Zq/%C3%A9%20%22Xw~%2B7",
        "Zq%2f%c3%a9+%22Xw%7E%2B7",
        r#"Zq\/\u00e9 \"Xw~+7"#,
        r#"Zq/\\u00E9 \\\"Xw~+7"#,
        r#"Zq/\xc3\xa9 "Xw~+7"#,
        "Zq~1é \"Xw~0+7",
        "Zq/Ã© &quot;Xw~+7",
        "YWRhOlpxL8OpICJYd34rNw==",
        "Jv@pass",
    ] {
        let mut text = format!("<{spelt}>");
        mask.text(&mut text);
        assert!(
            text.contains("***") && !["Zq", "Xw", "L8Op", "Jv"].iter().any(|part| text.contains(part)),
            "{text}"
        );
    }
}

#[test]
fn text_that_names_a_credential_is_masked_once() {
    for written in [
        "GET https://ada:hunter2@api.test/",
        "GET https://hunter2@api.test/",
        "url=https://api.test/?token=hunter2",
        "{'api_key': 'hunter2'}",
        "{ apiKey: 'hunter2' }",
        "Client(api_key=\"hunter2\")",
        r#""{\"password\":\"hunter2\"}""#,
        "> Authorization: Bearer hunter2\r\n",
        "--B\r\nContent-Disposition: form-data; name=\"api_key\"\r\nA: b\r\n\r\nhunter2\r\n--B--",
    ] {
        let mut once = written.to_owned();
        Mask::default().text(&mut once);
        let mut twice = once.clone();
        Mask::default().text(&mut twice);
        assert!(!once.contains("hunter2") && once == twice, "{once} {twice}");
    }
}

#[test]
fn no_piece_of_a_long_credential_is_left() {
    let key: String = (1000..1300).map(|number| number.to_string()).collect();
    let mut text = key.clone();
    Mask::of(&Json::object([("key", key.into())])).text(&mut text);
    assert_eq!(text, "***key".repeat(3));
}

#[test]
fn a_preview_is_cut_after_it_is_masked() {
    let fixtures = operation("'expect': {'wire': {'method': 'PUT', 'path': '/'}}");
    assert_hidden(&sent(&fixtures, &[&format!("PUT /\n\n{}sk-live/123456", "x".repeat(2040))]), "sk-live");
}

#[test]
fn a_multipart_field_is_masked_by_its_name() {
    let request = "PUT /\ncontent-type: multipart/form-data; boundary=B\n\n\
        --B\r\nContent-Disposition: form-data; name=api_key\r\n\r\nhunter2\r\n--B--\r\n";
    for parts in ["[]", "[{'name': 'api_key', 'text': 'hunter3'}]", "[{'name': 'other', 'text': 'a'}]"] {
        let wire = format!("'expect': {{'wire': {{'method': 'PUT', 'path': '/', 'multipart': {parts}}}}}");
        assert_hidden(&sent(&operation(&wire), &[request]), "hunter");
    }
}
