//! What the description does not allow, and what it has that nothing sends.

use crate::{assert_drift, cover, load, shop};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Observation, Outcome, Request, Traffic};
use sdk_parity_core::report::rules::COVERAGE;
use sdk_parity_openapi::Observed;

const BASE: &str = "http://api.test/v1";
const CREATE: &str = "'method': 'POST', 'path': '/items', 'headers': {'shop-id': 's_1'}";

/// Each line is a wire's keys, then its findings, between ` | `. `LIST` and `CREATE` start a wire.
const WIRES: &str = r"
    LIST 'query': {'pageSize': '5', 'reverse': 'true', 'tag': ['a', 'b'], 'ids': '1,2', 'price[max]': '1.5', 'api_key': 'k'}
    LIST 'query': {'tag': 'a', 'ids': '', 'where': '{}', 'pageSize': {'$$regex': '[0-9]+'}}
    LIST 'query': {'page_size': '5'} | unknown_query: did you mean `pageSize`?
    LIST 'query': {'reverse': 'True'} | invalid_parameter: is not of type
    LIST 'query': {'reverse': {'$$by_half': {'a': 'true', 'b': 'True'}, 'reason': 'r'}} | invalid_parameter
    LIST 'query': {'pageSize': '0'} | invalid_parameter: less than or equal
    LIST 'query': {'pageSize': '2147483648'} | invalid_parameter: maximum
    LIST 'query': {'pageSize': ['1', '2']} | invalid_parameter
    LIST 'query': {'ids': '1,x'} | invalid_parameter: at `/1`
    LIST 'query': {'ids': ['1', '2']} | invalid_parameter: joined by `,`
    LIST 'query': {'tag': 'a,b'} | undescribed: joined by commas
    LIST 'query': {'price[max]': 'low'} | invalid_parameter: at `/max`
    LIST 'query': {'where': 'x'} | invalid_parameter: not JSON
    LIST 'body': null | invalid_body: takes no body
    'method': 'GET', 'path': '/items?revers=true' | unknown_query: did you mean `reverse`?
    'method': 'GET', 'path': '/itmes/7' | unknown_path: did you mean `/v1/items/{id}`?
    'method': 'GET', 'path': '/items/' | unknown_path: did you mean `/v1/items`?
    'method': 'PUT', 'path': '/items/7' | unknown_method: GET, PATCH
    'method': 'GET', 'path': '/items/100' | invalid_parameter: the path parameter `id`
    'method': 'GET', 'segments': ['items', {'$$any': true}]
    'method': 'GET', 'path': {'$$regex': '/items.*'} | not_enforced: a matcher stands for
    'method': 'GET', 'path': '/items/count' | missing_required: `kind`
    'method': 'GET', 'path': '/items/count', 'query': {'$$partial': {}}
    'method': 'GET', 'path': '/items/7/photo.png?size=a4' | not_enforced: `format: paper` | not_enforced: `maxLenght`
    'method': 'POST', 'path': '/items', 'body': {'name': 'a'} | missing_required: the header `Shop-Id`
    'method': 'POST', 'path': '/items', 'headers': {'shop-id': '1'}, 'body': {'name': 'a'} | invalid_parameter
    'method': 'POST', 'path': '/items', 'headers': {'shop-id': 's_', 'content-type': 'text/csv'}, 'body_text': 'a' | invalid_body: and not `text/csv`
    CREATE | missing_required: requires a body
    CREATE 'body': {'name': 'a', 'note': null, 'parts': [{'name': 'b'}], 'payment': {'card': 'c'}}
    CREATE 'body': {} | missing_required: `name`
    CREATE 'body': {'name': null} | invalid_body: at `/name`
    CREATE 'body': {'name': 'a', 'id': 1} | invalid_body: `readOnly`
    CREATE 'body': {'name': 'a', 'madeAt': 'today'} | invalid_body: date-time
    CREATE 'body': {'name': 'a', 'password': 'hunter2'} | invalid_body: ***
    CREATE 'body': {'name': 'a', 'parts': [{'name': 'b', 'parts': [{'name': 1}]}]} | invalid_body: `/parts/0/parts/0/name`
    CREATE 'body': {'name': 'a', 'payment': {'card': 'c', 'iban': 'i'}} | one_of_conflict: at `/payment`
    CREATE 'body': {'name': 'a', 'payment': {}} | invalid_body: oneOf
    CREATE 'body': {'name': 'a', 'made_at': 1} | misspelt_field: did you mean `madeAt`?
    CREATE 'body': {'name': 'a', 'colour': 1} | undescribed: `/colour`
    CREATE 'body': {'$$partial': {'madeAt': {'$$regex': '.+'}, 'note': {'$$any': true}, 'payment': {'$$partial': {}}}}
    CREATE 'body': {'name': {'$$type': 'number'}} | invalid_body: at `/name`
    CREATE 'body': {'$$partial': {'parts': {'$$each': {'name': 1}}}} | invalid_body: `/parts/0/name`
    CREATE 'body_keys': ['name', 'note']
    CREATE 'body_keys': ['note'] | missing_required
    CREATE 'form': {'name': '1', 'parts[0][name]': 'b'}
    CREATE 'form': {'name': '1', 'payment[card]': '4'} | invalid_body: with brackets
    CREATE 'form': {'name': 'a', 'parts[0][name]': 'far too long'} | invalid_body: `/parts/0/name`
    CREATE 'lines': [{'name': 'a'}, {}] | missing_required: at `/1`
    CREATE 'multipart': [{'name': 'file', 'filename': 'f', 'text': 'x'}, {'name': 'size', 'text': '1'}]
    CREATE 'multipart': [{'name': 'size', 'text': 'big'}] | missing_required: `file` | invalid_body: `/size`
    'method': 'PATCH', 'path': '/items/7', 'body': {'name': 'given', 'tags': ['a']}
    'method': 'PATCH', 'path': '/items/7', 'body': {'name': 'given', 'inStock': false} | patch_overreach: `/inStock`
";

#[test]
fn each_wire_has_exactly_its_drift() {
    let description = shop();
    for line in WIRES.trim().lines() {
        let cells: Vec<&str> = line.trim().split(" | ").collect();
        let wire = cells[0]
            .replace("LIST", "'method': 'GET', 'path': '/items',")
            .replace("CREATE", &format!("{CREATE},"));
        let keys = format!(
            "{{'name': 'a', 'input': {{'title': 'given', 'tags': 'a'}}, 'expect': {{'wire': {{{wire}}}}}}}"
        );
        let report = cover(&description, &load(BASE, &keys), &[], None);
        assert_drift(&report, &cells[1..], line);
        let is_note = |cell: &&str| cell.starts_with("undescribed") || cell.starts_with("not_enforced");
        assert_eq!(report.findings.ok, cells[1..].iter().all(is_note), "{line}");
    }
}

const REPLIES: &str = r"
    /items | 'body': [{'id': 1, 'name': 'a'}]
    /items | 'body': [{'name': 'a'}] | invalid_reply: at `/0`: it lacks the required `id`
    /items | 'status': 404, 'body': {} | invalid_reply: `message`
    /items | 'status': 500, 'body': {} | undescribed: no response 500
    /items | 'status': 202, 'body': [] | invalid_reply: no response 202, but 200
    /items | 'events': [{'data': {'id': 1, 'name': 'a'}}, {'data': {'id': 2}}, '[DONE]'] | invalid_reply: record 2
    /items | 'headers': {'content-type': 'application/json'}, 'chunks': ['[1', ']'] | invalid_reply: at `/0`
    /items | 'headers': {'content-type': 'text/html'}, 'body_text': 'x' | undescribed: `text/html`
    /items | 'fault': 'reset'
    /items/7 | 'body': {'id': 7, 'name': 'a', 'password': 'aaaaaaaaaaaaaaaaaaaa'} | invalid_reply: `writeOnly`
";

#[test]
fn each_canned_reply_has_exactly_its_drift() {
    let description = shop();
    for line in REPLIES.trim().lines() {
        let cells: Vec<&str> = line.trim().split(" | ").collect();
        let exchange =
            format!("{{'wire': {{'method': 'GET', 'path': '{}'}}, 'reply': {{{}}}}}", cells[0], cells[1]);
        let fixtures = load(BASE, &format!("{{'name': 'a', 'exchanges': [{exchange}]}}"));
        assert_drift(&cover(&description, &fixtures, &[], None), &cells[2..], line);
    }
    let short = format!(
        "{{'name': 'a', 'response': {{}}, 'expect': {{'wire': {{{CREATE}, 'body': {{'name': 'a'}}}}}}}}"
    );
    assert_drift(
        &cover(&description, &load(BASE, &short), &[], None),
        &["invalid_reply: `id`, `name`", "undescribed: but 201"],
        "short",
    );
}

#[test]
fn every_rule_is_tripped_here() {
    let here = include_str!("drift.rs");
    for rule in COVERAGE {
        assert!(
            [" | ", "\""].iter().any(|before| here.contains(&format!("{before}{}", rule.name))),
            "{}",
            rule.name
        );
    }
}

#[test]
fn a_servers_path_is_required_once_any_wire_has_it() {
    let get = |path: &str| {
        format!("{{'name': '{path}', 'expect': {{'wire': {{'method': 'GET', 'path': '{path}'}}}}}}")
    };
    let table: [(&str, &[&str], &[&str]); 5] = [
        ("http://api.test", &["/v1/items", "/beta/items"], &[]),
        ("http://api.test", &["/v1/items", "/items"], &["unknown_path: did you mean `/v1/items`?"]),
        ("http://api.test", &["/v2/items"], &["unknown_path"]),
        ("http://api.test", &["/items"], &["not_enforced: the server's path `/v1`"]),
        ("http://api.test/proxy/shop", &["/items"], &[]),
    ];
    for (base, paths, wanted) in table {
        let fixtures = load(base, &Vec::from_iter(paths.iter().map(|path| get(path))).join(","));
        assert_drift(&cover(&shop(), &fixtures, &[], None), wanted, &format!("{base} {paths:?}"));
    }
}

#[test]
fn what_a_half_sends_is_checked_and_named_after_it() {
    let wire = "'method': 'GET', 'path': '/items', 'query': {'limit': '1'}";
    let fixtures = load(BASE, &format!("{{'name': 'a', 'expect': {{'wire': {{{wire}}}}}}}"));
    let observed = |half: &str, method: &str, target: &str, body: &str, outcome| {
        let headers =
            vec![("Content-Type".into(), "application/json".into()), ("Shop-Id".into(), "s_".into())];
        let (method, target, origin) = (method.into(), target.into(), "http://api.test".into());
        let request =
            Request { method, target, origin, headers, body: Bytes(body.into()), ..Request::default() };
        let traffic = Traffic { requests: vec![request], ..Traffic::default() };
        Observed { index: 0, half: half.into(), observation: Observation { traffic, outcome } }
    };
    let all = [
        observed("a", "GET", "/v1/items?limit=1&reverse=True", "", Outcome::Result(Json::Null)),
        observed("b", "GET", "/v1/items?reverse=True", "", Outcome::crash("a typo", None)),
        observed("c", "POST", "/v1/items", "{name: 1}", Outcome::Result(Json::Null)),
    ];
    let report = cover(&shop(), &fixtures, &all, None);
    assert_drift(
        &report,
        &["unknown_query", "invalid_parameter", "half_failed: a typo", "invalid_body: not JSON"],
        "",
    );
    let halves = report.findings.findings.iter().take(4).map(|finding| finding.halves.join(" "));
    assert_eq!(Vec::from_iter(halves), ["", "a b", "b", "c"]);
}

#[test]
fn what_no_wire_sends_is_listed_and_min_gates() {
    let body = "{'name': 'a', 'parts': [{'name': 'b', 'note': null}], 'note': {'$$absent': true}}";
    let operations = format!(
        "{{'name': 'a', 'expect': {{'wire': {{{CREATE}, 'body': {body}}}}}}}, {{'name': 'draft'}},
         {{'name': 'b', 'expect': {{'wire': {{'method': 'GET', 'path': '/items?tag=a&ids=1&price[max]=1&pageSize=1'}}}}}}"
    );
    let fixtures = load(BASE, &operations);
    let report = cover(&shop(), &fixtures, &[], Some(33.0));
    let listed = |rule: &str| {
        let own = report.findings.findings.iter().filter(|finding| finding.kind.to_string() == rule);
        Vec::from_iter(own.map(|finding| finding.message.split('`').nth(1).unwrap())).join(" ")
    };
    assert_eq!(
        listed("uncovered_operation"),
        "GET /items/count GET /items/{id} PATCH /items/{id} GET /items/{id}/photo.{type}"
    );
    assert_eq!(listed("uncovered_parameter"), "reverse where");
    let nested = "/parts/*/madeAt /parts/*/password /parts/*/parts /parts/*/payment";
    assert_eq!(listed("uncovered_field"), format!("/file /size /note /madeAt /password {nested} /payment"));
    assert_eq!((report.summary.described, report.summary.covered, report.findings.ok), (6, 2, true));
    assert!(!cover(&shop(), &fixtures, &[], Some(34.0)).findings.ok);
}

#[test]
fn drift_can_be_accepted_until_it_is_gone() {
    let with = |path: &str| {
        let wire = format!("'expect': {{'wire': {{'method': 'GET', 'path': '{path}'}}}}");
        cover(
            &shop(),
            &load(BASE, &format!("{{'name': 'a', 'accept_findings': {{'unknown_path': 'beta'}}, {wire}}}")),
            &[],
            None,
        )
    };
    assert!(with("/new").findings.ok);
    assert_drift(&with("/items"), &["stale_acceptance"], "mended");
}
