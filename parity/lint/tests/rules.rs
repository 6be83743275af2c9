//! Each rule, with files that trip it alone, and the nearest files that must trip nothing.

use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::report::rule_findings::Findings;
use sdk_parity_core::report::rules::{COVERAGE, LINT, STALE_ACCEPTANCE};
use sdk_parity_core::source::Source;
use sdk_parity_lint::lint;

/// A file from its further keys, in which `'` stands for `"`. Version 2 unless they say otherwise.
fn load(keys: &str) -> Fixtures {
    let version = if keys.contains("'version'") { "" } else { "'version': 2," };
    let text =
        format!("{{{version} 'config': {{'base_url': 'http://api.test', 'api_key': 'fake-key'}}, {keys}}}");
    Fixtures::load(Source::new("fixtures.json", text.replace('\'', "\"")))
        .unwrap_or_else(|error| panic!("{error}"))
}

fn findings(keys: &str, strict: bool) -> Findings {
    let fixtures = load(keys);
    lint(&fixtures, &Vec::from_iter(0..fixtures.operations.len()), strict).unwrap()
}

fn rules(keys: &str) -> Vec<String> {
    findings(keys, false).findings.iter().map(|finding| finding.kind.to_string()).collect()
}

fn one(keys: &str) -> String {
    format!("'operations': [{{'name': 'a', {keys}}}]")
}

fn wire(keys: &str) -> String {
    one(&format!("'expect': {{'wire': {{'method': 'GET', {keys}}}}}"))
}

fn result(expected: &str) -> String {
    one(&format!("'expect': {{'result': {expected}}}"))
}

/// Two operations, each with its input and the keys of its wire.
fn pair(first: (&str, &str), second: (&str, &str)) -> String {
    let each = |name, (input, wire)| {
        format!(
            "{{'name': '{name}', 'input': {input}, 'expect': {{'wire': {{'method': 'GET', 'path': '/{name}', {wire}}}}}}}"
        )
    };
    format!("'operations': [{}, {}]", each("a", first), each("b", second))
}

/// Exchanges on one endpoint, each with the keys of its wire and of its reply.
fn script(method: &str, exchanges: &[(&str, &str)]) -> String {
    let each = |(wire, reply): &(&str, &str)| {
        format!("{{'reply': {{{reply}}}, 'wire': {{'method': '{method}', 'path': '/items', {wire}}}}}")
    };
    one(&format!(
        "'expect': {{'result': 1}}, 'exchanges': [{}]",
        Vec::from_iter(exchanges.iter().map(each)).join(",")
    ))
}

const KEY: &str = "'headers': {'idempotency-key': {'$$capture': 'k'}}";
const SAME_KEY: &str = "'headers': {'idempotency-key': {'$$ref': 'k'}}";
const UUID: &str = "'3f2b8c1e-9a47-4d06-b5e3-7c1f0a92d648'";
const MORE: &str = "'body': {'items': [1], 'next_cursor': 'c1'}";
const END: &str = "'body': {'items': [2], 'next_cursor': null}";
const LINK: &str = r"'headers': {'link': '<http://api.test/items?page=2>; rel=\'next\''}";

#[rustfmt::skip]
fn broken() -> Vec<(&'static str, String)> {
    // In two pieces, so that no scanner takes this file for a leak.
    let live = format!("'sk_{}_4eC39HqLyjWDarjtT1zdp7dc'", "live");
    vec![
        ("unchecked_body", format!("'version': 1, {}", wire("'path': '/'"))),
        ("accepts_anything", result("{'$$any': true}")),
        ("accepts_anything", result("{'$$each': {'$$partial': {}}}")),
        ("accepts_anything", result("{'$$by_half': {'a': 1, 'b': {'$$type': 'object'}}, 'reason': 'r'}")),
        ("accepts_anything", wire("'path': {'$$regex': '.*'}")),
        ("accepts_anything", wire("'path': '/', 'body': {'$$optional': {'$$any': true}}")),
        ("accepts_anything", format!("'ignore_query': ['*'], {}", result("1"))),
        ("accepts_anything", result("{'$$type': 'string'}")),
        ("accepts_anything", result("{'$$type': 'number'}")),
        ("accepts_anything", one("'expect': {'error': {'$$any': true}}")),
        ("accepts_anything", one("'expect': {'error': {'$$regex': '(?s).+'}}")),
        ("accepts_anything", wire("'path': '/', 'body_text': {'$$type': 'string'}")),
        ("accepts_anything", wire(r"'path': '/', 'body_text': {'$$regex': '\\{.*\\}'}")),
        ("accepts_anything", wire("'path': '/', 'body_base64': {'$$regex': '[A-Za-z0-9+/=]+'}")),
        ("accepts_anything", wire("'path': '/', 'lines': [{'a': 1}, {'$$type': 'object'}]")),
        ("accepts_anything", wire("'path': '/', 'multipart': [{'name': 'a', 'text': 'x'}, {'name': 'f', 'base64': {'$$type': 'string'}}]")),
        ("accepts_anything", wire("'path': '/', 'multipart': {'$$unordered': [{'$$partial': {'name': 'f'}}]}")),
        ("accepts_anything", wire("'path': '/', 'headers': {'authorization': {'$$type': 'string'}}")),
        ("accepts_anything", wire("'path': '/', 'headers': {'x-api-key': {'$$optional': {'$$regex': '.+'}}}")),
        ("accepts_anything", wire("'path': '/', 'query': {'X-Signature': {'$$type': 'string'}}")),
        ("accepts_anything", wire("'path': '/', 'form': {'client_secret': {'$$any': true}}")),
        ("accepts_anything", wire("'path': '/', 'headers': {'authorization': {'$$regex': 'Bearer .+'}}")),
        ("accepts_anything", wire(r"'path': '/', 'headers': {'authorization': {'$$regex': '^HMAC-SHA256\\s\\S+$'}}")),
        ("accepts_anything", one("'steps': [{'expect': {'wire': {'method': 'GET', 'path': '/', 'headers': {'cookie': {'$$type': 'string'}}}}}]")),
        ("unused_header_set", format!("'header_sets': {{'s': {{}}, 't': {{}}}}, {}", wire("'path': '/', 'headers': ['t']"))),
        ("unused_header_set", format!("'version': 1, 's': {{'a': 'b'}}, {}", result("1"))),
        ("unused_capture", wire(&format!("'path': '/', {KEY}"))),
        ("duplicate_operation", one("'input': {'a': 1}, 'expect': {}, 'cases': {'x': {}, 'y': {'input': {'a': 1.0}}}")),
        ("duplicate_operation", "'operations': [{'name': 'a', 'response': 1, 'expect': {'wire': {'method': 'GET', 'path': '/'}}},
            {'name': 'b', 'exchanges': [{'wire': {'path': '/', 'method': 'GET'}, 'reply': {'status': 200, 'body': 1}}], 'expect': {}}]".into()),
        ("random_value", wire(&format!("'path': '/', 'headers': {{'x-request-id': {UUID}}}"))),
        ("random_value", result("{'id': 'req_8Kd93jfLq0Zm2Xv7Tb1N'}")),
        ("live_credential", wire(&format!("'path': '/', 'headers': {{'x-key': {live}}}"))),
        ("live_credential", wire("'path': '/', 'headers': {'authorization': 'Bearer 8Kd93jfLq0Zm2Xv7Tb1N'}")),
        ("live_credential", one(&format!("'config': {{'api_key': {live}}}, 'expect': {{}}, 'cases': {{'x': {{}}, 'y': {{'input': 1}}}}"))),
        ("ambiguous_escape", wire("'path': '/a(1)'")),
        ("ambiguous_escape", wire("'path': '/a%21'")),
        ("ambiguous_escape", wire("'path': '/a%2fb'")),
        ("ambiguous_escape", wire("'path': '/?q=a%20b'")),
        ("mixed_case", pair(("1", "'query': {'pageSize': '1'}"), ("2", "'body': {'page_size': 2}"))),
        ("mixed_case", pair(("{'itemId': 1}", ""), ("{'item_id': 1}", ""))),
        ("shadowed_constant", pair(("{'apiVersion': '7'}", "'headers': {'x-api-version': '3'}"), ("{}", ""))),
        ("shadowed_constant", pair(("{'options': {'limit': 20}}", "'query': {'limit': '20'}"), ("{}", "'query': {'limit': '20'}"))),
        ("cursor_not_sent", script("GET", &[("", MORE), ("", END)])),
        ("cursor_not_sent", script("GET", &[("", MORE), ("'query': {'cursor': {'$$type': 'string'}}", END)])),
        ("cursor_not_sent", script("GET", &[("", "'body': {'has_more': true}"), ("", "'body': {'has_more': false}")])),
        ("cursor_not_sent", script("GET", &[("", LINK), ("'query': {'page': '3'}", "")])),
        ("filter_lost", script("GET", &[("'query': {'status': 'open'}", MORE), ("'query': {'cursor': 'c1'}", END)])),
        ("filter_lost", script("POST", &[("'body': {'q': 'a', 'offset': 0}", ""), ("'body': {'q': 'b', 'offset': 2}", "")])),
        ("endless_walk", script("GET", &[("", MORE), ("'query': {'cursor': 'c1'}", "'body': {'meta': {'next': 'c2'}}")])),
        ("endless_walk", script("GET", &[("", MORE), ("'query': {'cursor': 'c1'}", MORE), ("'query': {'cursor': 'c1'}", END)])),
        ("ignored_failure", script("GET", &[("", "'status': 500")])),
        ("ignored_failure", script("GET", &[("", "'status': 503"), ("", "'status': 503")])),
        ("unpinned_idempotency_key", script("POST", &[("", "'status': 503"), ("", "")])),
        ("unpinned_idempotency_key", script("POST", &[("'headers': {'idempotency-key': {'$$type': 'string'}}", "'fault': 'reset'"),
            ("'headers': {'idempotency-key': {'$$type': 'string'}}", "")])),
        ("unpinned_idempotency_key", script("POST", &[("'headers': {'idempotency-key': 'a'}", "'status': 429"), ("'headers': {'idempotency-key': 'b'}", "")])),
        ("accepts_anything", one("'steps': [{'expect': {'result': 1}}, {'expect': {'error': {'$$any': true}}}]")),
        ("no_expectation", one("'input': 1")),
    ]
}

#[test]
fn each_broken_file_trips_its_rule_and_no_other() {
    for (rule, keys) in broken() {
        assert_eq!(rules(&keys), [rule], "{keys}");
        assert_eq!(findings(&keys, false).ok, rule == "no_expectation");
    }
}

#[test]
fn every_rule_has_a_broken_file_and_a_row_in_the_manual() {
    for rule in LINT {
        assert!(broken().iter().any(|(name, _)| *name == rule.name), "no file trips `{}`", rule.name);
    }
    let pages = [include_str!("../../../docs/lint.md"), include_str!("../../../docs/coverage.md")];
    for (page, rules) in pages.into_iter().zip([LINT, COVERAGE]) {
        for rule in rules {
            let row = format!("| `{}` | {:?} |", rule.name, rule.severity).to_lowercase();
            assert!(page.contains(&row), "{row}");
        }
    }
}

#[test]
#[rustfmt::skip]
fn sound_files_trip_nothing() {
    for keys in [
        format!("'version': 1, 's': {{}}, {}", wire("'path': '/a%20b%2F?c=1,2', 'headers': 's', 'body_keys': []")),
        wire("'segments': ['a(1)!'], 'query': {'q': 'a b'}, 'aborted': true"),
        wire("'path': {'$$regex': '/items/.+'}"),
        result("{'id': {'$$any': true}, 'n': {'$$partial': {}}}"),
        result("{'$$each': {'$$capture': 'same'}}"),
        result("{'$$regex': '[0-9a-f]{32}'}"),
        wire("'path': '/', 'body_keys': ['password']"),
        wire("'path': '/', 'body_text': {'$$regex': '<Put id=.+>x</Put>'}, 'headers': {'idempotency-key': {'$$type': 'string'}}"),
        wire("'path': '/', 'headers': {'authorization': {'$$regex': 'HMAC key=k1, sig=[0-9a-f]{64}'}}"),
        one("'config': {'api_key': ''}, 'expect': {'wire': {'method': 'GET', 'path': '/', 'headers': {'authorization': {'$$regex': 'Bearer .+'}}}}"),
        result("['aaaabbbbccccddddeeeeffff00001111', '0123456789abcdef0123456789abcdef', 'documentAdditionOrUpdate']"),
        wire("'path': '/', 'headers': {'authorization': 'Basic dXNlcjE6cGFzc3dvcmQxMjM0NTY3OA=='}"),
        one(&format!("'input': {UUID}, 'expect': {{'result': {UUID}}}")),
        one(&format!("'response': {UUID}, 'expect': {{'wire': {{'method': 'GET', 'path': '/'}}, 'result_from': 'response'}}")),
        one("'expect': {}, 'cases': {'x': {}, 'y': {'handler': 'other'}, 'z': {'config': {'retries': 1}}}"),
        pair(("1", "'body': {'id': 1}"), ("2", "'body': {'_id': 2}")),
        pair(("{'limit': 5}", "'query': {'limit': '5'}"), ("{}", "'query': {'limit': '20'}")),
        pair(("{'limit': 5}", "'query': {'limit': '5'}"), ("{'limit': 5}", "'query': {'limit': '5'}")),
        script("GET", &[("", MORE)]),
        script("GET", &[("'query': {'s': 'x'}", MORE), ("'query': {'s': 'x', 'cursor': 'c1'}", "'status': 503"), ("'query': {'s': 'x', 'cursor': 'c1'}", END)]),
        script("GET", &[("'query': {'s': 'x'}", LINK), ("'query': {'page': '2'}", "")]),
        script("GET", &[("", "'body': {'has_more': true}"), ("'query': {'starting_after': 'i'}", "'body': {'has_more': false, 'cursor': 'z'}")]),
        script("GET", &[("", "'body': {'status': 'queued'}"), ("", "'body': {'status': 'done'}")]),
        script("POST", &[(KEY, "'status': 503"), (SAME_KEY, "'status': 503"), (SAME_KEY, "")]),
        script("POST", &[("'body': {'idempotency_key': 'a'}", "'status': 503"), ("'body': {'idempotency_key': 'a'}", "")]),
        script("POST", &[("", "'status': 401"), ("", "")]),
        one("'steps': [{'response_status': 404, 'expect': {'wire': {'method': 'POST', 'path': '/'}, 'error': {'$$capture': 'e'}}},
            {'input': {'$$ref': 'e'}, 'expect': {'wire': {'method': 'POST', 'path': '/'}}}, {'cancel': 'before_dispatch'}]"),
        one("'contracts': ['no_retry_on_400'], 'expect': {'wire': {'method': 'GET', 'path': '/'}}"),
        one(&format!("'seed': 1, 'expect': {{'result': {UUID}}}")),
        one("'response_status': 404, 'expect': {'wire': {'method': 'GET', 'path': '/'}, 'error': {'status': 404}}"),
    ] {
        assert_eq!(rules(&keys), [""; 0], "{keys}");
    }
}

#[test]
fn every_rule_can_be_accepted_with_a_reason_unless_strict() {
    for (rule, keys) in broken().into_iter().filter(|(_, keys)| !keys.contains("'version': 1")) {
        let keys = format!("'accept_findings': {{'{rule}': 'on purpose'}}, {keys}");
        let report = findings(&keys, false);
        assert!(report.ok && report.findings.is_empty(), "{keys}");
        assert_eq!(report.accepted[0].reason.as_deref(), Some("on purpose"));
        assert_eq!(findings(&keys, true).findings[0].kind.to_string(), rule);
    }
}

#[test]
fn an_acceptance_covers_its_own_operation_and_fails_once_no_row_needs_it() {
    let accept = "'accept_findings': {'accepts_anything': 'r', 'unknown_path': 'for coverage to judge'}";
    let loose = "'expect': {'result': {'$$any': true}}";
    assert_eq!(rules(&one(&format!("{accept}, 'expect': {{}}"))), [STALE_ACCEPTANCE.name]);
    assert!(
        rules(&one(&format!("{accept}, 'expect': {{}}, 'cases': {{'x': {{}}, 'y': {{{loose}}}}}")))
            .is_empty()
    );
    let two = format!("'operations': [{{'name': 'a', {accept}, {loose}}}, {{'name': 'b', {loose}}}]");
    assert_eq!(findings(&two, false).findings.iter().map(|each| &each.operation).collect::<Vec<_>>(), ["b"]);
    let only_first =
        format!("{accept}, 'operations': [{{'name': 'a', 'expect': {{}}}}, {{'name': 'b', {loose}}}]");
    assert!(lint(&load(&only_first), &[0], false).unwrap().ok);
}

#[test]
fn accepting_an_unknown_rule_is_an_error() {
    let error = lint(&load(&one("'accept_findings': {'random_valeu': 'r'}")), &[0], false).unwrap_err();
    assert_eq!(error.help.as_deref(), Some("did you mean `random_value`?"));
}

#[test]
fn a_finding_never_repeats_a_credential() {
    for (_, keys) in broken().into_iter().filter(|(rule, _)| *rule == "live_credential") {
        let report = format!("{:?}", findings(&keys, false));
        assert!(!report.contains("4eC39") && !report.contains("8Kd93"), "{report}");
    }
}
