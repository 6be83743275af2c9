//! The method, URL, query, headers and number of requests.

use crate::support::{HALF, assert_found, assert_wires, file, load, operation, request, sent, verdict};
use sdk_parity_core::json::Json;
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Outcome, Request, Traffic};

#[test]
#[rustfmt::skip]
fn method_and_path_compare_byte_for_byte() {
    for version in [1, 2] {
        assert_wires(version, "", &[
            ("'method': 'GET', 'path': '/a?b=1&c'", "GET /a?b=1&c", &[]),
            ("'method': 'GET', 'path': '/a'", "get /a/", &["method /method", "url /url: trailing slash"]),
            ("'method': 'GET', 'path': '/a!'", "GET /a%21", &["url /url: same after percent-decoding"]),
            ("'method': 'GET', 'path': '/a?b&c'", "GET /a?c&b", &["url /url: another order"]),
            ("'method': 'GET', 'path': '/a'", "GET /a?", &["url /url"]),
            ("'method': 'GET', 'path': '/a'", "GET /a?&", &["url /url"]),
            ("'method': 'GET', 'path': '/a', 'base': 'control'", "GET /a", &["url /url"]),
        ]);
    }
    assert_wires(1, "", &[
        ("'method': 'GET', 'path': '/a'", "GET /a?b=1", &["url /url"]),
        ("'method': 'GET', 'path': '/a', 'base': 'v1'", "GET /a", &[]),
    ]);
    assert_wires(2, "", &[
        ("'method': 'GET', 'path': '/a', 'base': 'v1'", "GET /v1/a", &[]),
        ("'method': 'GET', 'path': '/a', 'base': 'v1'", "GET /a", &["url /url"]),
        ("'method': 'GET', 'path': {'$$regex': '/.*'}", "GET /a", &[]),
        ("'method': 'GET', 'path': {'$$regex': '/.*'}", "GET /a?b=1", &["query /query/b"]),
        ("'method': 'GET', 'path': {'$$any': true}, 'base': 'control'", "GET /a", &["url /url: base URL"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn segments_are_decoded_once() {
    assert_wires(2, "", &[
        ("'method': 'GET', 'segments': ['a!', 'b/c']", "GET /a%21/b%2Fc", &[]),
        ("'method': 'GET', 'segments': ['9%', '%z'], 'query': {'a': '%'}", "GET /9%25/%25z?a=%25", &[]),
        ("'method': 'GET', 'segments': ['9%']", "GET /9%", &["url /url"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': '%z z'}", "GET /?a=%z+z", &["query /query/a"]),
        ("'method': 'GET', 'segments': ['b/c']", "GET /b/c", &["url /url: 2 segments for 1"]),
        ("'method': 'GET', 'segments': ['b/c']", "GET /b%252Fc", &["url /url"]),
        ("'method': 'GET', 'segments': ['a#b']", "GET /a%23b", &[]),
        ("'method': 'GET', 'segments': ['a#b']", "GET /a#b", &["url /url: not percent-encoded"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': 'b#c'}", "GET /?a=b#c", &["url /url: not percent-encoded"]),
        ("'method': 'GET', 'segments': ['a b']", "GET /a+b", &["url /url"]),
        ("'method': 'GET', 'segments': ['a']", "GET /a/", &["url /url"]),
        ("'method': 'GET', 'segments': ['\\ufffd']", "GET /%FF", &["url /url"]),
        ("'method': 'GET', 'segments': []", "GET /", &[]),
        ("'method': 'GET', 'segments': [], 'base': 'v1'", "GET /v1", &[]),
        ("'method': 'GET', 'segments': [], 'base': 'v1'", "GET /v1/", &["url /url"]),
        ("'method': 'GET', 'segments': [''], 'base': 'v1'", "GET /v1/", &[]),
        ("'method': 'GET', 'segments': ['a'], 'base': 'v1'", "GET /v1a", &["url /url"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_query_keeps_order_within_a_name_only() {
    assert_wires(2, "'ignore_query': ['x-*'],", &[
        ("'method': 'GET', 'path': '/', 'query': {'a': ['1', '2'], 'b': 'x y+'}", "GET /?a=1&b=x+y%2B&a=2", &[]),
        ("'method': 'GET', 'path': '/', 'query': {'a': ['1', '2']}", "GET /?a=2&a=1", &["query /query/a/0", "query /query/a/1"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': ['1', '2']}", "GET /?a=1,2", &["query /query/a/0", "query /query/a/1"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': ['1']}", "GET /?a=1", &[]),
        ("'method': 'GET', 'path': '/', 'query': {'a': '1'}", "GET /?a=1&a=1", &["query /query/a"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': 'true'}", "GET /?a=True", &["query /query/a: `True` for `true`"]),
        ("'method': 'GET', 'path': '/', 'query': {'a': {'$$json': {'$$range': [1, 5]}}}", "GET /?a=3", &[]),
        ("'method': 'GET', 'path': '/'", "GET /?a=None", &["query /query/a: `None` for absent"]),
        ("'method': 'GET', 'path': '/'", "GET /?x-agent=1", &[]),
        ("'method': 'GET', 'path': '/?a=1'", "GET /?x-agent=1&a=1", &[]),
        ("'method': 'GET', 'path': '/?x-agent=2'", "GET /?x-agent=1", &["url /url"]),
        ("'method': 'GET', 'path': '/', 'query': {'x-agent': {'$$absent': true}}", "GET /?x-agent=1", &["query /query/x-agent"]),
    ]);
}

#[test]
#[rustfmt::skip]
fn headers_count_unless_they_are_the_clients_own_or_ignored() {
    assert_wires(2, "'header_sets': {'std': {'A': '1', 'b': '1'}}, 'ignore_headers': ['X-Sdk-*'],", &[
        ("'method': 'GET', 'path': '/', 'headers': 'std'", "GET /\na: 1\nB: 1", &[]),
        ("'method': 'GET', 'path': '/', 'headers': ['std', {'B': '2'}]", "GET /\na: 1\nb: 1", &["header /headers/b"]),
        ("'method': 'GET', 'path': '/', 'headers': ['std', {'$$partial': {}}]", "GET /\nb: 1\nc: 1", &["header /headers/a"]),
        ("'method': 'GET', 'path': '/', 'headers': {'a': '1, 2'}", "GET /\na: 1\nA: 2", &[]),
        ("'method': 'GET', 'path': '/', 'headers': {'a': '1'}", "GET /\na: 1\nA: 1", &["header /headers/a"]),
        ("'method': 'GET', 'path': '/', 'headers': {'a': '1, 2'}", "GET /\na: 1,2", &["header /headers/a"]),
        ("'method': 'GET', 'path': '/'", "GET /\nHost: api.test\nAccept: */*\nUser-Agent: python-requests/2.1\nx-sdk-os: l", &[]),
        ("'method': 'GET', 'path': '/'", "GET /\nUser-Agent: sdk/1\nContent-Type: a/b", &["header /headers/user-agent", "header /headers/content-type"]),
        ("'method': 'GET', 'path': '/', 'headers': {'x-sdk-os': 'm'}", "GET /\nx-sdk-os: l", &["header /headers/x-sdk-os"]),
        ("'method': 'GET', 'path': '/', 'headers': {'$$optional': {'x-sdk-os': 'm'}}", "GET /\nx-sdk-os: l", &["header /headers/x-sdk-os"]),
        ("'method': 'GET', 'path': '/', 'headers': {'accept': {'$$absent': true}}", "GET /\naccept: */*", &["header /headers/accept"]),
    ]);
    assert_wires(1, "'std': {'A': '1'},", &[
        ("'method': 'GET', 'path': '/', 'headers': 'std'", "GET /\na: 1", &[]),
        ("'method': 'GET', 'path': '/', 'headers': 'std'", "GET /\nb: 1", &["header /headers/a", "header /headers/b"]),
    ]);
}

#[test]
fn the_number_of_requests_is_exact() {
    for version in [1, 2] {
        let one = load(&file(version, "", "'expect': {'wire': {'method': 'GET', 'path': '/'}}"));
        assert_found(&sent(&one, &[]), &["request_count /requests: 0 came"], "none");
        assert_found(&sent(&one, &["GET /", "GET /"]), &["request_count /requests: 2 came"], "two");
        let none = load(&file(version, "", "'expect': {}"));
        assert_found(&sent(&none, &["GET /"]), &["request_count /requests"], "one");
    }
    let refused = operation("'exchanges': [{'reply': {'fault': 'refuse'}}], 'expect': {}");
    assert_found(&sent(&refused, &[]), &["request_count /requests: to be refused"], "no attempt");
}

#[test]
fn how_a_request_ended_is_judged() {
    let whole = || request("PUT /");
    let table: [(&str, Request, &[&str]); 8] = [
        ("'aborted': true", Request { aborted: true, ..request("PUT /\n\nhalf") }, &[]),
        ("'aborted': true", whole(), &["body /requests/0/body: should have been aborted"]),
        ("", Request { aborted: true, ..whole() }, &["body /requests/0/body: stopped after 0 bytes"]),
        (
            "",
            Request { aborted: true, ..request("PUT /\ncontent-length: 9\n\nhalf") },
            &["body /requests/0/body: `content-length` is 9"],
        ),
        ("'disconnects': true", Request { disconnected: true, ..whole() }, &[]),
        ("'disconnects': true", whole(), &["request_count /requests/0/disconnects"]),
        (
            "'disconnects': false",
            Request { disconnected: true, ..whole() },
            &["request_count /requests/0/disconnects"],
        ),
        ("", Request { unreadable: Some("too big".into()), ..whole() }, &["body /requests/0: too big"]),
    ];
    for (keys, request, wanted) in table {
        let fixtures = operation(&format!("'expect': {{'wire': {{'method': 'PUT', 'path': '/', {keys}}}}}"));
        assert_found(&verdict(&fixtures, vec![request], Outcome::Result(Json::Null)), wanted, keys);
    }
}

#[test]
#[rustfmt::skip]
fn a_path_covers_the_query_only_if_it_has_a_question_mark() {
    assert_wires(2, "", &[
        (r"'method': 'GET', 'path': {'$$regex': '/a\\?b=.'}", "GET /a?b=1", &[]),
        ("'method': 'GET', 'path': {'$$regex': '/a[?]b=.'}", "GET /a?b=1", &[]),
        ("'method': 'GET', 'path': {'$$regex': '/a[?]b=.'}", "GET /a?b=12", &["url /url"]),
        ("'method': 'GET', 'segments': ['a'], 'query': {'b': '1'}", "GET /a?", &["query /query/b"]),
        ("'method': 'GET', 'segments': ['a']", "GET /a?", &[]),
        ("'method': 'GET', 'path': '/a', 'query': {'b': '1'}", "GET /a?", &["query /query/b"]),
    ]);
}

#[test]
fn a_request_that_the_script_had_no_place_for_fails_though_the_count_is_right() {
    let fixtures = operation("'expect': {'wire': {'method': 'GET', 'path': '/'}}");
    let traffic = Traffic { requests: vec![request("GET /")], ..Traffic::default() };
    let row =
        judge::verdict(&fixtures, 0, HALF, &Observation { traffic, outcome: Outcome::Result(Json::Null) });
    assert_found(&row, &["request_count /requests/0: no place"], "unanswered");
}

#[test]
#[rustfmt::skip]
fn the_host_header_names_where_the_request_went() {
    let get = "'method': 'GET', 'path': '/'";
    assert_wires(2, "", &[
        (get, "GET /\nHost: API.test:80", &[]),
        (get, "GET /\nHost: other.test", &["header /headers/host: must be `api.test`"]),
        (get, "GET /\nHost: api.test:81", &["header /headers/host"]),
        (get, "GET /\nHost: me@api.test", &["header /headers/host"]),
        (get, "GET /\nHost: api.test\nHost: api.test", &["header /headers/host: more than one"]),
        ("'method': 'GET', 'path': '/', 'headers': {'Host': 'other.test'}", "GET /\nHost: other.test", &[]),
    ]);
    let fixtures = crate::support::operation(&format!("'expect': {{'wire': {{{get}}}}}"));
    let bare = Request { headers: Vec::new(), ..request("GET /") };
    let row = crate::support::verdict(&fixtures, vec![bare], Outcome::Result(Json::Null));
    assert_found(&row, &["header /requests/0/headers/host: no `host`"], get);
}

#[test]
fn a_base_url_and_a_path_share_their_slash_from_version_two_on() {
    for (version, path, right, wrong) in [
        (2, "'/a'", "GET /v1/a", "GET /v1//a"),
        (2, "'a'", "GET /v1/a", "GET /v1//a"),
        (2, "{'$$regex': '/a.*'}", "GET /v1/ab", "GET /v1//ab"),
        (1, "'/a'", "GET /v1//a", "GET /v1/a"),
    ] {
        let text = file(version, "", &format!("'expect': {{'wire': {{'method': 'GET', 'path': {path}}}}}"));
        let fixtures = load(&text.replacen("http://api.test", "http://api.test/v1/", 1));
        assert_found(&crate::support::sent(&fixtures, &[right]), &[], right);
        assert_found(&crate::support::sent(&fixtures, &[wrong]), &["url /requests/0/url"], wrong);
    }
}
