//! Choosing and rendering replies.

use crate::support::{HALF, assert_found, operation, play, quoted, request, sent};
use sdk_parity_core::fixture::Fault;
use sdk_parity_core::half::script::{Payload, Player, Response, Script};
use sdk_parity_core::limits::EXTRA_REQUESTS;

fn replies(keys: &str, requests: &[&str]) -> Vec<Response> {
    play(&operation(keys), requests.iter().map(|text| request(text)).collect()).1
}

/// Status, headers and body, with `|` between chunks.
fn shown(response: &Response) -> String {
    let pieces = match &response.payload {
        Payload::Whole(bytes) => vec![bytes.clone()],
        Payload::Chunks(chunks) => chunks.iter().map(|chunk| chunk.bytes.0.clone()).collect(),
    };
    let headers: String = response.headers.iter().map(|(name, value)| format!("{name}={value} ")).collect();
    format!("{} {headers}{}", response.status.unwrap_or(0), String::from_utf8(pieces.join(&b'|')).unwrap())
}

#[test]
#[rustfmt::skip]
fn a_reply_is_sent_as_written() {
    let table = [
        ("", "200 "),
        ("'body': {'b': 1.50, 'a': 9007199254740993}", "200 content-type=application/json {'b':1.50,'a':9007199254740993}"),
        ("'body': {'$$literal': {'$$ref': 1}}", "200 content-type=application/json {'$$ref':1}"),
        ("'status': 429, 'headers': {'Content-Type': 'a/b', 'c': ['1', '2']}, 'body': null", "429 Content-Type=a/b c=1 c=2 null"),
        ("'body_text': {'$$template': '{base_url}/next'}", "200 http://api.test/next"),
        ("'body_base64': 'YQ=='", "200 a"),
        ("'chunks': ['a', {'base64': 'Yg=='}, {'text': 'c'}]", "200 a|b|c"),
        (r"'events': ['a\r\nb\n', {'data': {'n': 1}, 'event': 'e', 'id': '7', 'retry': 5, 'comment': 'c'}]",
            "200 content-type=text/event-stream data: a\ndata: b\ndata: \n\n|: c\nevent: e\nid: 7\nretry: 5\ndata: {'n':1}\n\n"),
        ("'fault': 'reset'", "0 "),
        ("'fault': 'hang', 'status': 201", "201 "),
        ("'fault': 'truncate', 'chunks': ['a']", "200 a"),
    ];
    for (reply, wanted) in table {
        let response = &replies(&format!("'exchanges': [{{'reply': {{{reply}}}}}]"), &["GET /"])[0];
        assert_eq!(shown(response), quoted(wanted), "{reply}");
    }
}

#[test]
fn the_short_form_answers_with_json_or_a_reset() {
    assert_eq!(shown(&replies("'input': 1", &["GET /"])[0]), "200 content-type=application/json {}");
    assert_eq!(replies("'transport': 'error'", &["GET /"])[0].fault, Some(Fault::Reset));
}

#[test]
fn a_reply_inserts_what_a_request_gave() {
    let keys = "'exchanges': [{'wire': {'method': 'PUT', 'path': '/', 'body': {'id': {'$$capture': 'id'}}},
        'reply': {'headers': {'id': {'$$ref': 'id'}}, 'body': [{'$$ref': 'id'}]}}]";
    let reply = |request| shown(&replies(keys, &[request])[0]);
    assert_eq!(reply("PUT /\n\n{'id': 1.0}"), "200 id=1.0 content-type=application/json [1.0]");
    assert!(reply("PUT /\n\n{}").starts_with("400 "));
    assert!(reply("PUT /\n\n{'id': 'a\\r\\nb: c'}").starts_with("400 "));
}

const GROUP: &str = "'expect': {}, 'exchanges': [
    {'any_order': [
        {'wire': {'method': 'GET', 'path': {'$$regex': '/[ab]'}}, 'reply': {'body_text': 'loose'}},
        {'wire': {'method': 'GET', 'path': '/a'}, 'reply': {'body_text': 'a'}},
        {'wire': {'method': 'GET', 'path': '/c'}, 'reply': {'body_text': 'c'}}]},
    {'wire': {'method': 'GET', 'path': '/last'}, 'reply': {'body_text': 'last'}}]";

#[test]
fn within_any_order_a_request_gets_the_reply_of_the_strictest_wire_that_fits() {
    let requests = ["GET /c", "GET /a", "GET /b", "GET /last"];
    let answers: Vec<String> = replies(GROUP, &requests).iter().map(shown).collect();
    assert_eq!(answers, ["200 c", "200 a", "200 loose", "200 last"]);
    assert_found(&sent(&operation(GROUP), &requests), &[], "in another order");
}

#[test]
fn any_order_frees_neither_the_content_nor_the_order_around_it() {
    let table: [([&str; 4], &[&str]); 3] = [
        (["GET /c?x=1", "GET /a", "GET /b", "GET /last"], &["query /requests/2/query/x"]),
        (["GET /a", "GET /a", "GET /a", "GET /last"], &["url /requests/2/url"]),
        (["GET /a", "GET /b", "GET /last", "GET /c"], &["url /requests/2/url", "url /requests/3/url"]),
    ];
    for (requests, wanted) in table {
        assert_found(&sent(&operation(GROUP), &requests), wanted, &requests.join(" "));
    }
}

#[test]
fn a_refusal_is_used_once_and_a_retry_loop_is_noticed() {
    let fixtures = operation("'exchanges': [{'reply': {'fault': 'refuse'}}, {}]");
    let mut player = Player::new(Script::of(&fixtures.operations[0], HALF));
    assert!(player.refuse() && !player.refuse());
    assert_eq!(player.answer(&mut request("GET /")).status, Some(200));
    for _ in 0..=EXTRA_REQUESTS {
        assert!(!player.is_runaway());
        assert_eq!(player.answer(&mut request("GET /")).status, Some(400));
    }
    assert!(player.is_runaway());
}

#[test]
fn within_any_order_a_reference_that_is_not_bound_yet_fits_any_value() {
    let keys = "'expect': {}, 'exchanges': [{'any_order': [
        {'wire': {'method': 'GET', 'path': '/', 'query': {'a': {'$$ref': 'n'}}}, 'reply': {'body_text': 'second'}},
        {'wire': {'method': 'GET', 'path': '/', 'query': {'a': {'$$ref': 'n'}}, 'headers': {'h': {'$$capture': 'n'}}}},
        {'wire': {'method': 'GET', 'path': '/', 'query': {'a': {'$$regex': '.'}, 'b': {'$$optional': '1'}}}, 'reply': {'body_text': 'loose'}}]}]";
    assert_eq!(shown(&replies(keys, &["GET /?a=1"])[0]), "200 second");
}
