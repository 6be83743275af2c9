//! Differences between requests: their words, their harm, spellings and waits.

use super::diff::{adjusted, compared, paths, said};
use super::fake::fixtures;
use crate::support::json;
use sdk_parity_core::compare::harm::Harm;
use sdk_parity_core::compare::pace::{self, Pace};
use sdk_parity_core::compare::values::{Difference, Subject};
use sdk_parity_core::observation::{Observation, Request, Traffic};

const FORM: &str = "POST /\ncontent-type: application/x-www-form-urlencoded\n\n";
const XML: &str = "POST /\ncontent-type: application/xml\n\n";

fn parts(names: &[&str]) -> String {
    let part = |name| format!("--B\r\ncontent-disposition: form-data; name={name}\r\n\r\n{name}\r\n");
    format!(
        "POST /\ncontent-type: multipart/form-data; boundary=B\n\n{}--B--",
        String::from_iter(names.iter().map(part))
    )
}

#[test]
#[rustfmt::skip]
fn a_divergence_says_what_differs() {
    for (a, b, wanted) in [
        ("GET /a", "GET /b", "/requests/0/url: another URL"),
        ("GET /", "GET / THEN GET /", "/requests: another number of requests"),
        ("GET /?a=true", "GET /?a=True", "/requests/0/query/a: `True` for `true`"),
        ("POST /\n\n[1]", "POST /\n\n[1,2]", "/requests/0/body: lists of different lengths"),
        ("POST /\n\n[]", "POST /\n\nnull", "/requests/0/body: an array against null"),
        ("POST /\n\n'a'", "POST /\n\na", "/requests/0/body: another value"),
        (&format!("{FORM}a=1"), FORM, "/requests/0/body/a: a string against nothing"),
        (&format!("{XML}<r><a/><b/></r>"), &format!("{XML}<r><b/><a/></r>"), "/requests/0/body/r/#order: the elements come in another order"),
        ("return 1", "throw no", "/error: an error against a success"),
        ("GET /\nhost: other.test", "GET /", "/requests/0/headers/host: another value"),
    ] {
        assert_eq!(said(&compared("", a, b).divergences), wanted);
    }
    assert_eq!(compared("", "GET /a%2fb", "GET /a").divergences[0].values, json("{'a': 'http://api.test/a%2fb', 'b': 'http://api.test/a'}"));
    assert_eq!(compared("", "return 1", "throw no").divergences[0].values, json("{'a': {'$$absent': true}, 'b': {'message': 'no'}}"));
    assert!(!compared("", "GET /\nx-token: hidden-1", "GET /?q=hidden-1\nx-token: hidden-1").divergences[0].values.to_string().contains("hidden"));
}

#[test]
#[rustfmt::skip]
fn a_spelling_is_no_divergence_and_says_its_manner() {
    for (a, b, path, manner) in [
        ("GET /a!", "GET /a%21", "url", "what is escaped"),
        ("GET /?a=b+c&d=1", "GET /?a=b%20c&d=1", "query/a", "what is escaped"),
        ("GET /?a=1&b=2", "GET /?b=2&a=1", "query", "the order"),
        ("POST /\n\n{'a':[1]}", "POST /\n\n{'a':[1.0]}", "body/a/0", "the form of a number"),
        ("POST /\n\n{'a':1}", "POST /\n\n{'a': 1}", "body", "blank space"),
        (&format!("{FORM}a=b+c"), &format!("{FORM}a=b%20c"), "body/a", "what is escaped"),
        (&format!("{XML}<r><a/></r>"), &format!("{XML}<r> <a/> </r>"), "body", "blank space"),
        (&parts(&["a", "b"]), &parts(&["b", "a"]), "body", "the order"),
    ] {
        let found = compared("", a, b);
        let wanted = format!("/requests/0/{path}: the same, but for {manner}");
        assert_eq!((said(&found.divergences), said(&found.spellings)), (String::new(), wanted));
    }
    for (a, b) in [
        (format!("{XML}<r><a/><b/></r>"), format!("{XML}<r><b/><a/></r>")),
        ("POST /\n\n{'a':1,'at':<now>}".into(), "POST /\n\n{'a': 1,'at':<now>}".into()),
    ] {
        assert_eq!(said(&compared("", &a, &b).spellings), "");
    }
}

#[test]
fn a_later_request_of_one_exchange_is_compared_and_an_allowed_number_is_not() {
    let keys = "'exchanges': [{'times': [1, 3]}]";
    let polled =
        |_, own: &mut Observation| own.traffic.requests.iter_mut().for_each(|sent| sent.exchange = Some(0));
    for (a, b, wanted) in [
        ("GET /", "GET / THEN GET /", &[][..]),
        ("GET /", "GET / THEN GET /?a=1", &["/requests/0/query/a"]),
        ("GET /?a=1", "GET /?a=2 THEN GET /?a=3", &["/requests/0/query/a"]),
        ("GET /", "GET / THEN GET / THEN GET / THEN GET /", &["/requests"]),
    ] {
        assert_eq!(paths(&adjusted(keys, a, b, polled).divergences), wanted, "{b}");
    }
}

#[test]
fn a_refused_connection_counts_and_an_aborted_upload_is_not_read() {
    let found = adjusted("", "GET /", "GET /", |side, own| own.traffic.refused = side);
    assert_eq!(found.divergences[0].values, json("{'a': 1, 'b': 2}"));
    let aborted = |_, own: &mut Observation| own.traffic.requests[0].aborted = true;
    assert_eq!(said(&adjusted("", "PUT /\n\nab", "PUT /\n\na", aborted).divergences), "");
}

#[test]
fn a_wait_is_early_on_time_or_late_to_the_millisecond() {
    for (waited_ms, is_virtual, verdict) in [
        (1999, true, "early"),
        (2000, true, "on time"),
        (2600, true, "on time"),
        (2601, true, "late"),
        (1979, false, "early"),
        (1980, false, "on time"),
        (9000, false, "on time"),
    ] {
        assert_eq!(Pace { waited_ms, asked_ms: 2000, is_virtual }.verdict(), verdict, "{waited_ms}");
    }
}

#[test]
fn retry_after_is_read_as_seconds_or_as_a_date_and_ends_with_its_step() {
    let asked = |keys: &str| {
        let first = Request { exchange: Some(0), replied_us: Some(500_000), ..Request::default() };
        let requests = vec![first, Request { waited_us: Some(0), ..Request::default() }];
        let traffic = Traffic { requests, virtual_clock: true, ..Traffic::default() };
        let fixtures = fixtures(&format!("'clock': '2030-01-01T00:00:00Z', {keys}"));
        pace::of(&fixtures.operations[0], &traffic, 1).map(|own| own.asked_ms)
    };
    let reply = |after| format!("{{'reply': {{'status': 429, 'headers': {{'retry-after': '{after}'}}}}}}");
    assert_eq!(asked(&format!("'exchanges': [{}]", reply("2"))), Some(2000));
    assert_eq!(asked(&format!("'exchanges': [{}]", reply("Tue, 01 Jan 2030 00:00:03 GMT"))), Some(2500));
    assert_eq!(asked(&format!("'steps': [{{'exchanges': [{}, {{}}]}}]", reply("2"))), Some(2000));
    assert_eq!(asked(&format!("'steps': [{{'exchanges': [{}]}}, {{}}]", reply("2"))), None);

    let twice = "GET / THEN GET /";
    let found = adjusted(&format!("'exchanges': [{}, {{}}]", reply("2")), twice, twice, |side, own| {
        own.traffic.requests[1].waited_us = Some(side as u64 * 2_000_000)
    });
    assert_eq!(
        said(&found.divergences),
        "/requests/1/after_ms: only some wait as long as `Retry-After` asks"
    );
    assert_eq!(found.divergences[0].values, json("{'a': 0, 'b': 2000}"));
}

#[test]
fn harm_follows_the_place_and_whether_given_data_is_lost() {
    for (subject, path, other, is_given, harm) in [
        (Subject::Header, "/headers/authorization", Some("2"), false, Harm::Credential),
        (Subject::Header, "/headers/accept", Some("2"), false, Harm::Header),
        (Subject::Body, "/body", None, true, Harm::DataLost),
        (Subject::Body, "/body", Some("null"), true, Harm::DataLost),
        (Subject::Body, "/body", Some("2"), true, Harm::Request),
        (Subject::Body, "/body", None, false, Harm::Request),
        (Subject::Count, "", Some("0"), false, Harm::Validation),
        (Subject::Count, "", Some("2"), false, Harm::Request),
    ] {
        let difference = Difference::new(subject, path, vec![(0, Some(json("1"))), (1, other.map(json))]);
        assert_eq!(Harm::of(&difference, is_given), harm, "{path} {other:?}");
    }
}

#[test]
fn an_aws_signature_is_verified_with_the_secret_in_config() {
    let right = crate::signing::signed_upload(&crate::signing::PLAIN);
    let found = |config: &str, other: &str| {
        let keys = format!("'config': {{{config}}}");
        let found = adjusted(&keys, &right, other, |_, own| {
            own.traffic.requests[0].origin = "http://s3.amazonaws.com".into()
        });
        said(&found.divergences)
    };
    let config = "'api_key': null, 'access_key': 'ID', 'name': 'a', 'secret': 'wJalrXUtnFEMI/K7MDENG/bPxRfiCYEXAMPLEKEY'";
    let wrong = right.replace("Signature=4f", "Signature=5f");
    assert_eq!(found(config, &right), "");
    assert_eq!(found(config, &wrong), "/requests/0/signature: only some have a signature that verifies");
    assert!(found(&config.replace("'ID'", "'other'"), &wrong).contains("/headers/authorization"));
}

#[test]
fn what_only_decoding_shows_is_compared() {
    let found = |a, b| said(&compared("", a, b).divergences);
    assert_eq!(found("GET /?query=%7Ba%7D", "GET /?query=%7B+a+%7D"), "");
    assert_ne!(found("POST /?query=%7Ba%7D", "POST /?query=%7B+a+%7D"), "");
    assert_eq!(found(&parts(&["a", "b", "c"]), &parts(&["a", "c", "b"])), "");
}

#[test]
fn signatures_with_one_verdict_are_compared_by_their_scope() {
    let signed = crate::signing::signed_upload(&crate::signing::PLAIN);
    let keys = "'config': {'access_key': 'ID', 'secret': 'not the secret'}";
    let found = compared(keys, &signed, &signed.replace("us-east-1", "eu-west-1"));
    assert_eq!(said(&found.divergences), "/requests/0/signature/region: another value");
}

#[test]
fn a_header_that_is_ignored_stays_so_beside_a_pinned_host() {
    let keys = "'expect': {'wire': {'method': 'GET', 'path': '/', 'headers': {'host': 'api.test'}}}";
    assert_eq!(said(&compared(keys, "GET /\nconnection: close", "GET /").divergences), "");
}
