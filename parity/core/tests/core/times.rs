//! `times`: which exchange answers a request, and how the requests are counted and numbered.

use crate::support::{assert_found, file, operation, play, request, sent, try_load};
use sdk_parity_core::fixture::Fixtures;

/// Each exchange is a path and its `times`.
fn script(exchanges: &[(&str, &str)]) -> Fixtures {
    let exchange = |(path, times): &(&str, &str)| {
        format!("{{'wire': {{'method': 'GET', 'path': '/{path}'}}, 'times': {times}}}")
    };
    operation(&format!(
        "'exchanges': [{}], 'expect': {{}}",
        Vec::from_iter(exchanges.iter().map(exchange)).join(",")
    ))
}

fn lines(paths: &str) -> Vec<String> {
    paths.split_whitespace().map(|path| format!("GET /{path}")).collect()
}

#[test]
fn each_exchange_is_held_to_its_range() {
    let fixtures = script(&[("a", "[2, 3]"), ("b", "[0, null]"), ("c", "[1, 1]")]);
    for (paths, wanted) in [
        ("a a c", &[][..]),
        ("a a a b b b b c", &[]),
        ("a c", &["request_count /requests: 3 or more requests, and 2 came", "url /requests/0/url"]),
        ("a a a", &["request_count /requests: request 2 1 time, and it came 0"]),
        ("a a a a c", &["url /requests/1/url"]),
        ("a a c c", &["request_count /requests/3: no place"]),
        ("a a?x=1 a?x=1 b c?y=1", &["query /requests/0/query/x", "query /requests/2/query/y"]),
    ] {
        assert_found(
            &sent(&fixtures, &Vec::from_iter(lines(paths).iter().map(String::as_str))),
            wanted,
            paths,
        );
    }
}

#[test]
fn of_two_that_fit_the_first_is_used_up_unless_it_has_no_end() {
    for (times, wanted) in
        [("[1, 3]", [Some(0), Some(0), Some(0), Some(1)]), ("[2, null]", [Some(0), Some(0), Some(1), None])]
    {
        let requests = lines("a a a a").iter().map(|own| request(own)).collect();
        let (traffic, _) = play(&script(&[("a", times), ("a", "[1, 1]")]), requests);
        assert_eq!(Vec::from_iter(traffic.requests.iter().map(|own| own.exchange)), wanted);
    }
}

#[test]
fn members_of_any_order_may_repeat_among_each_other() {
    let fixtures = operation(
        "'expect': {}, 'exchanges': [{'any_order': [{'wire': {'method': 'GET', 'path': '/a'}, 'times': [2, null]},
          {'wire': {'method': 'GET', 'path': '/b'}}]}]",
    );
    assert_found(&sent(&fixtures, &["GET /a", "GET /b", "GET /a", "GET /a"]), &[], "mixed");
    assert_found(&sent(&fixtures, &["GET /a", "GET /a", "GET /a"]), &["request_count /requests"], "no b");
}

#[test]
fn what_makes_no_sense_is_refused() {
    for (top, keys, words) in [
        ("", "'exchanges': [{'times': 2}]", "[least, most]"),
        ("", "'exchanges': [{'times': [3, 2]}]", "from 3 to 10000"),
        ("", "'exchanges': [{'times': [0, 0]}]", "from 1 to 10000"),
        ("", "'exchanges': [{'times': [1, 2], 'any_order': []}]", "beside `any_order`"),
        ("", "'exchanges': [{'websocket': [{'close': 1006}]}]", "cannot be sent"),
        ("", "'exchanges': [{'websocket': [{'drop': true}, {'send': 'a'}]}]", "has ended"),
        ("", "'exchanges': [{'websocket': [{'send': 'a', 'expect': 'b'}]}]", "cannot stand beside"),
        (
            "",
            "'exchanges': [{'websocket': [{'send': {'$$ref': 'a'}}, {'expect': {'$$capture': 'a'}}]}]",
            "by this frame",
        ),
        ("", "'exchanges': [{'websocket': [], 'reply': {'status': 401}}]", "leave `websocket` out"),
        ("", "'env': {'A=B': 'c'}", "not the name"),
        ("", "'env': {'A': 1}", "a string"),
        ("", "'expect': {'wire': {'method': 'GET', 'path': '/', 'host': 'https://a.test'}}", "a host's name"),
        ("'hosts': ['a*.test'],", "'expect': {}", "stands alone"),
        ("'hosts': ['https://a.test'],", "'expect': {}", "no scheme"),
    ] {
        let error = try_load(&file(2, top, keys)).unwrap_err().to_string();
        assert!(error.contains(words), "{keys}: {error}");
    }
}
