//! `diff`, on halves in memory.

use super::fake::{Pair, fixtures};
use sdk_parity_core::compare::diff::diff;
use sdk_parity_core::compare::finding::{Finding, Findings};
use sdk_parity_core::observation::{Observation, Outcome};
use sdk_parity_core::report::listing::Listed;

pub fn compared(keys: &str, a: &str, b: &str) -> Findings {
    diff(&fixtures(keys), &[0], &mut Pair::of(a, b))
}

pub fn adjusted(keys: &str, a: &str, b: &str, adjust: fn(usize, &mut Observation)) -> Findings {
    let mut pair = Pair::of(a, b);
    pair.adjust = adjust;
    diff(&fixtures(keys), &[0], &mut pair)
}

/// The path and the message of each.
pub fn said(findings: &[Finding]) -> String {
    Vec::from_iter(findings.iter().map(|each| format!("{}: {}", each.path, each.message))).join("; ")
}

pub fn paths(findings: &[Finding]) -> Vec<&str> {
    findings.iter().map(|each| each.path.as_str()).collect()
}

const PARTS: &str = "POST /\ncontent-type: multipart/related; boundary=<hex>\n\npreamble\r\n--<hex>\r\n\r\n";

#[test]
fn what_varies_hides_nothing_beside_it() {
    for (text, path) in [
        ("POST /\n\nid <hex> colour red", "/requests/0/body"),
        ("POST /\n\nÿ<hex>red", "/requests/0/body"),
        ("POST /\n\n{'note': '<uuid> red <iso>'}", "/requests/0/body/note"),
        ("POST /\ncontent-type: application/x-www-form-urlencoded\n\na=<now>+red", "/requests/0/body/a"),
        (&format!("{PARTS}<base64> red\r\n--<hex>--"), "/requests/0/body/0/text"),
        ("GET /\nx-trace: t=<now>,colour=red", "/requests/0/headers/x-trace"),
        ("GET /?q=red:<uuid>", "/requests/0/query/q"),
        ("GET /red-<hex>", "/requests/0/url"),
        ("return ['<hex>.red']", "/result/0"),
    ] {
        let same = compared("", text, text);
        assert_eq!((paths(&same.divergences), same.not_compared.len()), (vec![], 1), "{text}");
        assert!(same.listing().summary.ends_with("; 1 value not compared in full"));
        for other in ["tan", "blue", "red too"].map(|word| text.replace("red", &word.replace(' ', "."))) {
            assert_eq!(paths(&compared("", text, &other).divergences), [path], "{other}");
        }
    }
}

#[test]
fn parts_in_another_order_keep_what_varies_in_them() {
    let form = |names: [&str; 2]| {
        let part = |name| format!("--B\r\ncontent-disposition: form-data; name={name}\r\n\r\n<{name}>\r\n");
        format!("POST /\ncontent-type: multipart/form-data; boundary=B\n\n{}--B--", names.map(part).concat())
    };
    assert!(compared("", &form(["hex", "fixed"]), &form(["fixed", "hex"])).divergences.is_empty());
}

#[test]
fn a_signature_is_compared_with_the_clock_fixed() {
    let signed = "GET /\nauthorization: HMAC Credential=id/eu, SignedHeaders=x-date, Signature=<signed>\nx-date: <iso>";
    let at = ["/requests/0/headers/authorization"];
    assert!(compared("", signed, signed).divergences.is_empty());
    for (right, wrong) in [("<signed>", "<missigned>"), ("id/eu", "id/us"), ("=x-date", "=host")] {
        assert_eq!(paths(&compared("", signed, &signed.replace(right, wrong)).divergences), at, "{wrong}");
    }
    // The halves may rightly sign different things.
    let missigned = signed.replace("<signed>", "<missigned>");
    for (a, b) in [("\nx-id: <uuid>", "\nx-id: <uuid>"), ("\n\n{'a':1}", "\n\n{'a': 1}")] {
        assert!(
            compared("", &format!("{signed}{a}"), &format!("{missigned}{b}")).divergences.is_empty(),
            "{b}"
        );
    }
}

#[test]
fn an_excuse_covers_only_what_it_names() {
    let known = |path| format!("'known': {{'b': {{'reason': 'r', 'at': ['{path}']}}}}");
    let found = compared(&known("/requests"), "GET /a", "DELETE /a THEN GET /a");
    assert_eq!(
        (paths(&found.accepted), paths(&found.divergences)),
        (vec!["/requests"], vec!["/requests/0/method"])
    );
    let found = compared(&known("/error"), "return [1, 2, 3]", "throw cut after [1, 9]");
    assert_eq!((paths(&found.accepted), paths(&found.divergences)), (vec!["/error"], vec!["/result/1"]));
}

#[test]
fn what_a_server_would_refuse_is_reported_even_if_all_halves_do_it() {
    for (bad, good, path) in [
        ("GET /\nhost: other.test", "GET /\nhost: API.test:80", "/requests/0/headers/host"),
        ("GET /\nhost: api.test\nhost: api.test", "GET /", "/requests/0/headers/host"),
        ("PUT /\ncontent-encoding: gzip\n\nplain", "PUT /\ncontent-encoding: gzip", "/requests/0/body"),
    ] {
        assert_eq!(paths(&compared("", good, bad).divergences), [path], "{bad}");
        assert_eq!(paths(&compared("", bad, bad).violations), [path], "{bad}");
    }
    let pinned = "'expect': {'wire': {'method': 'GET', 'path': '/', 'headers': {'host': 'other.test'}}}";
    assert!(compared(pinned, "GET /\nhost: other.test", "GET /\nhost: other.test").violations.is_empty());
    assert_eq!(compared(pinned, "GET /\nhost: other.test", "GET /").divergences.len(), 1);
}

#[test]
fn errors_in_different_words_are_counted_as_not_compared() {
    let found = compared("", "throw no", "throw nein");
    assert_eq!((found.divergences.len(), found.not_compared[0].path.as_str()), (0, "/error"));
    assert!(compared("", "throw no", "throw no").not_compared.is_empty());
}

#[test]
fn a_second_passes_between_the_runs_only_if_a_time_may_show() {
    for (keys, a, b, waits) in [
        ("", "GET /a1", "GET /a1", false),
        ("", "GET /a", "GET /b", false),
        ("", "GET /\nx-a: 1", "GET /\nx-a: 2", false),
        ("", "GET /abcdefghijklmnopqrstuvwxyz", "GET /abcdefghijklmnopqrstuvwxyz", false),
        ("'input': 1234567890", "GET /1234567890", "GET /1234567890", false),
        ("", "GET /1234567890", "GET /1234567890", true),
        ("", "GET /\nx-a: <iso>", "GET /", true),
        ("", "return '<iso>'", "return '<iso>'", true),
        ("", "GET /?second=1", "GET /?second=2", true),
    ] {
        let mut pair = Pair::of(a, b);
        diff(&fixtures(keys), &[0], &mut pair);
        assert_eq!(pair.waits, [waits], "{a}");
    }
}

#[test]
fn a_signature_is_no_evidence_where_something_that_it_may_cover_differs() {
    let text = |list: &str, agent: &str, signature: &str| {
        format!(
            "GET /?x={agent}\nuser-agent: {agent}\nauthorization: HMAC Signed={list}, Signature=<{signature}>"
        )
    };
    let is_found = |keys: &str, a: String, b: String| {
        let fixtures = sdk_parity_core::fixture::Fixtures::load(sdk_parity_core::source::Source::new(
            "f.json",
            format!(r#"{{"version": 2, "config": {{}}, {keys}, "operations": [{{"name": "op"}}]}}"#),
        ));
        !diff(&fixtures.unwrap(), &[0], &mut Pair::of(&a, &b)).divergences.is_empty()
    };
    let ignored = r#""ignore_headers": ["user-agent"], "ignore_query": ["x"]"#;
    let same_query = |text: String| text.replace("x=js", "x=py");
    assert!(is_found(ignored, text("date", "py", "signed"), same_query(text("date", "js", "missigned"))));
    assert!(is_found(ignored, text("user-agent", "py", "signed"), text("user-agent", "py", "missigned")));
    assert!(!is_found(
        ignored,
        text("user-agent", "py", "signed"),
        same_query(text("user-agent", "js", "missigned"))
    ));
    assert!(!is_found(ignored, text("date", "py", "signed"), text("date", "js", "missigned")));
    let unlike = |end: &str| format!("GET /\nauthorization: HMAC Signature=<signed>{end}");
    assert!(compared("", &unlike(""), &unlike("00")).divergences.is_empty());
    let with_other_result = |side: usize, own: &mut Observation| own.outcome = Outcome::Result(side.into());
    let found = adjusted("", &unlike(""), &unlike("").replace("<signed", "<missigned"), with_other_result);
    assert_eq!(paths(&found.divergences), ["/result", "/requests/0/headers/authorization"]);
    let found = compared(
        "",
        &(unlike("") + " THEN GET /a"),
        &(unlike("").replace("<signed", "<missigned") + " THEN GET /b"),
    );
    assert_eq!(paths(&found.divergences), ["/requests/1/url", "/requests/0/headers/authorization"]);
    // A digest that is no signature may rightly differ.
    assert!(compared("", "GET /\nx-id: <signed>", "GET /\nx-id: <missigned>").divergences.is_empty());
    assert!(
        compared("", "return {'sig': '<signed>'}", "return {'sig': '<missigned>'}").divergences.is_empty()
    );
}

#[test]
fn by_half_excuses_its_place_while_each_half_keeps_to_it() {
    const CHOICE: &str = "{'$$by_half': {'a': 1, 'b': 2}, 'reason': 'r'}";
    for (expected, value, path) in [
        ("@", "@", "/result"),
        ("{'k': @}", "{'k': @}", "/result/k"),
        ("[0, @]", "[0, @]", "/result/1"),
        ("{'$$unordered': [@]}", "[@]", "/result/0"),
        ("{'$$each': @}", "[@]", "/result/0"),
        ("{'k': {'$$optional': @}}", "{'k': @}", "/result/k"),
        ("{'$$json': [@]}", "'[@]'", "/result"),
    ] {
        let keys = format!("'expect': {{'result': {}}}", expected.replace('@', CHOICE));
        let [one, two, three] = ["1", "2", "3"].map(|own| format!("return {}", value.replace('@', own)));
        assert_eq!(paths(&compared(&keys, &one, &two).accepted), [path], "{expected}");
        assert_eq!(paths(&compared(&keys, &one, &three).divergences), [path], "{expected}");
    }
    let keys = format!("'expect': {{'result': {{'k': {CHOICE}, 'l': 0}}}}");
    let found = compared(&keys, "return {'k': 1, 'l': 0}", "return {'k': 2, 'l': 5}");
    assert_eq!((paths(&found.accepted), paths(&found.divergences)), (vec!["/result/k"], vec!["/result/l"]));
}
