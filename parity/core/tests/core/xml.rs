//! XML bodies: what is spelling, what is meaning, and what is refused.

use crate::support::{assert_found, load, request, try_load, verdict};
use proptest::prelude::*;
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::body::xml;
use sdk_parity_core::observation::{Outcome, Request};

fn file(expected: &str) -> String {
    let wire = Json::object([("method", "POST".into()), ("path", "/".into()), ("xml", expected.into())]);
    format!(
        r#"{{"version": 2, "config": {{"base_url": "http://api.test", "id": "a<b"}},
            "operations": [{{"name": "op", "expect": {{"wire": {wire}}}}}]}}"#
    )
}

#[track_caller]
fn assert_xml(expected: &str, sent: &[u8], wanted: &[&str]) {
    let sent_request = Request { body: Bytes(sent.to_vec()), ..request("POST /") };
    let row = verdict(&load(&file(expected)), vec![sent_request], Outcome::Result(Json::Null));
    let wanted = Vec::from_iter(wanted.iter().map(|own| format!("body /requests/0/body{own}")));
    let case = format!("{expected} <- {}", String::from_utf8_lossy(&sent[..sent.len().min(200)]));
    assert_found(&row, &Vec::from_iter(wanted.iter().map(String::as_str)), &case);
}

#[test]
fn spelling_is_free() {
    for (expected, sent) in [
        ("<a x='1' y='2'/>", r#"<?xml version="1.0"?><a y="2" x="1"></a>"#),
        ("<a><b>1</b><c/></a>", "<a>\r\n  <b>1</b>\n  <!-- c -->\t<c/>\n</a>\n"),
        ("<a xmlns='u'><b/></a>", "<p:a xmlns:p='u'><q:b xmlns:q='u'/></p:a>"),
        ("<a xmlns:p='u' p:x='1'/>", "<a xmlns:q='u' xmlns:unused='v' q:x='1'/>"),
        ("<a>&lt;é&amp;</a>", "<a><![CDATA[<]]>&#233;<!-- -->&#x26;</a>"),
        ("<a>one two</a>", "<!DOCTYPE a [<!ENTITY e 'one'>]><a>&e; two</a>"),
        ("<a>é</a>", "\u{feff}<a>é</a>"),
    ] {
        assert_xml(expected, sent.as_bytes(), &[]);
    }
    assert_xml("<a>é</a>", b"<?xml version='1.0' encoding='ISO-8859-1'?><a>\xe9</a>", &[]);
}

#[test]
fn meaning_is_not() {
    for (expected, sent, wanted) in [
        ("<a><o><k>1</k></o><o><k>2</k></o></a>", "<a><o><k>1</k></o><o><k>3</k></o></a>", &["/a/o/1/k"][..]),
        ("<a><b/><c/></a>", "<a><c/><b/></a>", &["/a/#order"]),
        ("<a><b/><c/><b/></a>", "<a><b/><b/><c/></a>", &["/a/b/1", "/a/b[2]"]),
        ("<a><b>1</b></a>", "<a><b>1</b><b>1</b></a>", &["/a/b/1: not expected"]),
        ("<a><b>1</b><b>2</b></a>", "<a><b>1</b></a>", &["/a/b/1: missing"]),
        ("<a>x</a>", "<a> x</a>", &["/a"]),
        ("<a/>", "<a> </a>", &["/a"]),
        ("<a>1</a>", "<a>1.0</a>", &["/a"]),
        ("<a>&#13;\n</a>", "<a>\r\n</a>", &["/a"]),
        ("<a xmlns='u'><b/></a>", "<a xmlns='v'><b/></a>", &["/a/@xmlns"]),
        ("<a xmlns='u'><b/></a>", "<p:a xmlns:p='u'><b/></p:a>", &["/a/b"]),
        ("<a x='1'/>", "<a xmlns:p='u' p:x='1'/>", &["/a/@x", "/a/@{u}x"]),
        ("<a x='1'/>", "<a><x>1</x></a>", &["/a/@x", "/a/x"]),
        ("<a>x<b/></a>", "<a><b/>x</a>", &["/a/#order"]),
        ("<a><b/></a>", "<a>x<b/></a>", &["/a/#text"]),
        ("<a>é</a>", "<?xml version='1.0' encoding='ISO-8859-1'?><a>é</a>", &["/a"]),
        ("<a/>", "", &[": missing"]),
    ] {
        assert_xml(expected, sent.as_bytes(), wanted);
    }
}

#[test]
fn matchers_stand_inside() {
    let each = r#"<a><b>{"$$each": {"@n": {"$$regex": "[0-9]"}}}</b></a>"#;
    let partial = r#"<a x='1'>{"$$partial": {"c": "2"}}</a>"#;
    for (expected, right, wrong, path) in [
        (r#"<a>{"$$regex": "[0-9]+"}</a>"#, "<a>12</a>", "<a>x</a>", "/a"),
        (r#"<a x='{"$$any": true}'/>"#, "<a x=''/>", "<a y=''/>", "/a/@x"),
        (r#"<a><b>{"$$any": true}</b></a>"#, "<a><b><c/></b></a>", "<a><b/><b/></a>", "/a/b/1"),
        (r#"<a><b/><c>{"$$optional": "1"}</c></a>"#, "<a><b/></a>", "<a><b/><c>2</c></a>", "/a/c"),
        (r#"<a>{"$$template": "{id}"}</a>"#, "<a>a&lt;b</a>", "<a>{id}</a>", "/a"),
        (
            r#"<a>{"$$json": {"x": 1, "y": 2}}</a>"#,
            r#"<a>{"y":2,"x":1}</a>"#,
            r#"<a>{"x":[1],"y":2}</a>"#,
            "/a/x",
        ),
        (each, "<a><b n='1'/></a>", "<a><b n='1'/><b n='x'/></a>", "/a/b/1/@n"),
        (partial, "<a x='1'><b/><c>2</c></a>", "<a x='2'><c>2</c></a>", "/a/@x"),
    ] {
        assert_xml(expected, right.as_bytes(), &[]);
        let paths = if path == "/a/@x" && wrong.contains('y') { vec![path, "/a/@y"] } else { vec![path] };
        assert_xml(expected, wrong.as_bytes(), &paths);
    }
}

#[test]
fn bad_or_excessive_xml_is_a_mismatch_that_says_why() {
    let laughs =
        (1..10).map(|level| format!("<!ENTITY e{level} '{}'>", format!("&e{};", level - 1).repeat(10)));
    let long =
        format!("<!DOCTYPE a [<!ENTITY e '{}'>]><a>{}</a>", "x".repeat(100_000), "&e;".repeat(100_000));
    for (sent, words) in [
        ("<a><b></a>".to_owned(), "not XML"),
        ("<a/><a/>".to_owned(), "not XML"),
        ("<a x='1' x='1'/>".to_owned(), "not XML"),
        ("<p:a/>".to_owned(), "not XML"),
        ("<?xml version='1.0' encoding='utf-16'?><a/>".to_owned(), "XML"),
        ("<!DOCTYPE a [<!ENTITY e SYSTEM 'Cargo.toml'>]><a>&e;</a>".to_owned(), "unknown entity"),
        (format!("<!DOCTYPE a [<!ENTITY e0 'x'>{}]><a>&e9;</a>", String::from_iter(laughs)), "entit"),
        (long, "limit of 16 MiB"),
        ("<a>".repeat(100_000) + &"</a>".repeat(100_000), "limit of 100 levels"),
        (format!("<a>{}</a>", "<b/>".repeat(2_000_000)), "limit of 2000000"),
    ] {
        assert_xml("<a/>", sent.as_bytes(), &[&format!(": {words}")]);
    }
    assert_xml("<a/>", b"<a>\xff</a>", &[": not UTF-8"]);
}

#[test]
fn a_bad_expectation_is_refused_with_its_place() {
    for (expected, words) in [
        ("<a>", "not XML"),
        (r#"<a><b>{"$$regx": "x"}</b></a>"#, "at /a/b/$$regx: unknown matcher"),
        (r#"<a>{"$$any": tru}</a>"#, "looks like a matcher"),
    ] {
        let error = try_load(&file(expected)).unwrap_err().to_string();
        assert!(error.contains(words) && error.contains("fixtures.json:2:"), "{error}");
    }
}

fn documents() -> impl Strategy<Value = String> {
    let text =
        prop::sample::select(vec!["", " ", "x", "&amp;", "&#13;", "<![CDATA[\"'>]]>", "{\"$$any\":true}"]);
    let attribute = prop::sample::select(vec![
        "",
        " x='&#10;\"&apos;'",
        " xmlns='u'",
        " xmlns=''",
        " xmlns:p='v' p:y=''",
    ]);
    let content = text.prop_map(str::to_owned).prop_recursive(4, 24, 4, move |inner| {
        ("[ab]", attribute.clone(), prop::collection::vec(inner, 0..4))
            .prop_map(|(name, attribute, inner)| format!("<{name}{attribute}>{}</{name}>", inner.concat()))
    });
    content.prop_map(|own| format!("<r>{own}</r>"))
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: prop::test_runner::RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn a_tree_that_is_written_out_is_read_back_and_accepts_its_document(document in documents()) {
        let tree = xml::read(&document).unwrap();
        prop_assert_eq!(xml::read(&xml::write(&tree)).unwrap().to_string(), tree.to_string());
        assert_xml(&xml::write_expected(&tree), document.as_bytes(), &[]);
    }
}
