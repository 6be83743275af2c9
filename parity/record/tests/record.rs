//! `record`, on halves in memory.

#[path = "../../core/tests/core/compare/fake.rs"]
mod fake;

use fake::{Pair, fixtures};
use sdk_parity_core::compare::halves::{Batch, Call, Halves};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::judge;
use sdk_parity_core::source::Source;
use sdk_parity_record::record;

/// The new text, or why nothing was recorded.
fn recorded(keys: &str, a: &str, b: &str) -> Result<String, String> {
    let fixtures = fixtures(keys);
    let (report, edits) = record(&fixtures, &[0], &mut Pair::of(a, b), true).unwrap();
    let new = edits.first().map_or(&fixtures.files[0].source, |edit| &edit.new);
    report.unrecorded.first().map_or_else(|| Ok(new.text.clone()), |left| Err(left.reason.clone()))
}

/// Whether each half passes, some minutes after the recording.
fn passes(text: &str, a: &str, b: &str) -> [bool; 2] {
    let operation = Fixtures::load(Source::new("fixtures.json", text)).unwrap().operations.remove(0);
    let (calls, mut pair) = ([Call { operation, sides: vec![0, 1] }], Pair::of(a, b));
    pair.time = 200;
    let observed = pair.observe(&calls, Batch::default()).remove(0);
    [0, 1].map(|side| judge::mismatches(&calls[0].operation, ["a", "b"][side], &observed[side].1).is_empty())
}

#[test]
fn a_recording_holds_later_and_fails_when_stable_text_changes() {
    for text in [
        "POST /\n\nid <hex> colour red\nat <iso>",
        "POST /\n\n{'note': '<base64> (red)'}",
        "PUT /red-<uuid>?t=<now>",
        "GET /\nauthorization: HMAC Credential=from-config/x/red/v4, SignedHeaders=host, Signature=<signed>",
        "GET /\nauthorization: HMAC Credential=FOREIGN/x/red/v4, Signature=<signed>",
        "POST /\ncontent-type: multipart/related; boundary=<hex>\n\n--<hex>\r\n\r\nred <now>\r\n--<hex>--",
        "throw red at <iso>",
    ] {
        let written = recorded("", text, text).unwrap();
        assert_eq!(passes(&written, text, &text.replace("red", "tan")), [true, false], "{written}");
    }
}

#[test]
fn an_id_in_two_requests_is_captured_unless_that_loses_its_text() {
    let twice = |header: &str| format!("GET /\n{header} THEN GET /\n{header}");
    let written = |header| recorded("'exchanges': [{}, {}]", &twice(header), &twice(header)).unwrap();
    assert!(written("x-id: <uuid>").contains("$$ref"));
    assert!(!written("x-id: red <uuid>").contains("$$capture"));
}

#[test]
fn errors_in_different_words_are_pinned_for_each_half() {
    let written = recorded("", "throw no", "throw nein").unwrap();
    assert_eq!(passes(&written, "throw no", "throw nein"), [true, true]);
    assert_eq!(passes(&written, "throw nein", "throw no"), [false, false]);
}

#[test]
fn what_no_strict_matcher_fits_is_left_with_the_reason() {
    for (text, reason) in [
        ("PUT /\n\nÿ<hex>", "/requests/0/body changes from run to run"),
        ("return {'<uuid>': 1}", "/result changes from run to run"),
        ("GET /\nhost: other.test", "`host` must be `api.test`"),
    ] {
        assert!(recorded("", text, text).unwrap_err().contains(reason), "{text}");
    }
}

#[test]
fn a_credential_from_outside_the_fixtures_is_never_written() {
    let stale = "'expect': {'wire': {'method': 'HEAD', 'path': '/old'}, 'result': 0}";
    for text in [
        "GET /\nauthorization: Bearer FOREIGN",
        "GET /\nauthorization: Custom key=FOREIGN, at=<now>",
        "GET /\ncookie: session=FOREIGN; b=c",
        "GET /?access_token=FOREIGN",
        "GET /echo/FOREIGN\nx-api-key: FOREIGN",
        "POST /\ncontent-type: application/x-www-form-urlencoded\n\nclient_secret=FOREIGN",
        "POST /\n\nat=<now>&password=FOREIGN",
        "POST /\n\n{'a': [{'credentials': {'any': ['FOREIGN']}}]}",
        "POST /\n\n{'password': 'FOREIGN words'}",
        "POST /\ncontent-type: multipart/form-data; boundary=B\n\n--B\r\ncontent-disposition: form-data; name=api_key\r\n\r\nFOREIGN\r\n--B--",
        "return {'next': 'http://api.test/?token=FOREIGN'}",
        "throw refused: /a?api_key=FOREIGN",
    ] {
        for keys in ["", stale] {
            let written = recorded(keys, text, text).unwrap();
            assert!(!written.contains("FOREIGN"), "{written}");
            assert_eq!(
                passes(&written, text, &text.replace("FOREIGN", "ANOTHER")),
                [true, true],
                "{written}"
            );
        }
    }
}

#[test]
fn a_user_name_may_be_the_credential() {
    // `FOREIGN:t`
    let text = "GET /\nauthorization: Basic Rk9SRUlHTjp0";
    assert!(recorded("", text, text).unwrap().contains("Basic .+"));
}

#[test]
fn a_credential_from_the_fixtures_is_pinned() {
    for (right, wrong) in [
        ("GET /\nauthorization: Bearer from-config", "GET /\nauthorization: Bearer undefined"),
        ("GET /\nauthorization: Basic ZnJvbS1jb25maWc6", "GET /\nauthorization: Basic dW5kZWZpbmVkOg=="),
        ("POST /\n\n{'password': 'from-input'}", "POST /\n\n{'password': 'another'}"),
    ] {
        let written = recorded("'input': {'password': 'from-input'}", right, right).unwrap();
        assert_eq!(passes(&written, right, wrong), [true, false], "{written}");
    }
}

#[test]
fn a_bare_question_mark_is_recorded_as_an_empty_query() {
    let written = recorded("", "GET /a?", "GET /a").unwrap();
    assert_eq!(passes(&written, "GET /a?", "GET /a?b=1"), [true, false], "{written}");
}
