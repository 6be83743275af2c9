use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sdk_parity_core::json::edit::Editor;
use sdk_parity_core::json::{Dialect, Json};
use sdk_parity_core::source::Source;

fn json(text: &str) -> Json {
    Json::parse_as(text, Dialect::Typed).unwrap()
}

fn set(text: &str, key: &str, value: &str, before: Option<&str>) -> String {
    let mut editor = Editor::new(&Source::new("file", text));
    assert!(editor.set(0, "", key, &json(value), before));
    editor.text().to_owned()
}

#[test]
fn a_new_member_follows_the_layout_and_leaves_comments_on_their_lines() {
    for (text, before, edited) in [
        ("{\n\t\"a\": 1 // one\n}", None, "{\n\t\"a\": 1, // one\n\t\"n\": [1]\n}"),
        ("{\r\n  \"a\": 1,\r\n}", None, "{\r\n  \"a\": 1,\r\n  \"n\": [1],\r\n}"),
        ("{\n  // on a\n  \"a\": 1\n}", Some("a"), "{\n  \"n\": [1],\n  // on a\n  \"a\": 1\n}"),
        ("{ \"a\": 1 }", None, "{ \"a\": 1, \"n\": [1] }"),
        ("{ \"a\": 1 }", Some("a"), "{ \"n\": [1], \"a\": 1 }"),
        ("{\"a\": 1}", None, "{\"a\": 1, \"n\": [1]}"),
        ("{\r  \"a\": 1 // one\r}", None, "{\r  \"a\": 1, // one\r  \"n\": [1]\r}"),
        ("{ // none yet\n}", None, "{ // none yet\n  \"n\": [1]\n}"),
    ] {
        assert_eq!(set(text, "n", "[1]", before), edited);
    }
}

#[test]
fn a_replaced_value_keeps_the_text_of_what_is_unchanged() {
    let text = "{\n  \"e\": {\n    \"a\": 1.0, // why\n    \"b\": [2, /* kept */ 3],\n    \"c\": 3\n  }\n}";
    let edited = "{\n  \"e\": {\n    \"a\": 1.0, // why\n    \"b\": [4, /* kept */ 3]\n  }\n}";
    assert_eq!(set(text, "e", r#"{"b": [4, 3], "a": 1}"#, None), edited);
}

#[test]
fn the_encoding_and_its_mark_are_kept() {
    let utf16 = |text: &str| text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<u8>>();
    let utf8 = |text: &str| text.as_bytes().to_vec();
    for encode in [utf16, utf8] {
        let mut editor = Editor::new(&Source::decode("file", encode("\u{feff}[\"é\"]")).unwrap());
        assert!(editor.push(0, "", &json("2")) && !editor.push(0, "/0", &json("2")));
        assert_eq!(editor.bytes(), encode("\u{feff}[\"é\", 2]"));
    }
}

#[test]
fn a_place_stays_valid_after_other_edits_and_a_new_value_can_be_edited() {
    let text = "[\n  // é \u{2028} x\n  { \"a\": 1e400 },\n  {\n    \"b\": \"\\ud83d\\ude00\"\n  }\n]";
    let mut editor = Editor::new(&Source::new("file", text));
    let (first, second) = (text.find('{').unwrap(), text.rfind('{').unwrap());
    assert!(editor.set(first, "", "n", &json("9007199254740993"), None));
    assert!(editor.set(second, "", "list", &json(r#"[{"x": 1}]"#), None));
    assert!(editor.set(second, "/list/0", "y", &json("2"), None));
    let edited = text.replace("400", "400, \"n\": 9007199254740993");
    assert_eq!(editor.text(), edited.replace("\"\n  }", "\",\n    \"list\": [{ \"x\": 1, \"y\": 2 }]\n  }"));
}

#[test]
fn thousands_of_edits_read_back() {
    let text = format!("[{}\n]", vec!["\n  {\"a\": 1}"; 5000].join(","));
    let (mut editor, whole) = (Editor::new(&Source::new("file", &text)), json(r#"{"a":1,"b":2}"#));
    for (offset, _) in text.match_indices('{') {
        assert!(editor.set(offset, "", "b", &json("2"), None) && editor.push(0, "", &whole));
    }
    assert_eq!(json(editor.text()), Json::Array(vec![whole; 10_000]));
}

fn object() -> impl Strategy<Value = String> {
    let blank = || prop::sample::select(vec!["", " ", "\n  ", " // c, }\n", "/* c ] */", "\r\n\t"]);
    let of = move |value: BoxedStrategy<String>| {
        let members = prop::collection::btree_map("[a-d]", (blank(), value, blank()), 0..4);
        (members, any::<bool>(), blank()).prop_map(|(members, trailing, end)| {
            let each = members
                .iter()
                .map(|(key, (before, value, after))| format!("{before}\"{key}\":{value}{after}"));
            let comma = if trailing && !members.is_empty() { "," } else { "" };
            format!("{{{}{comma}{end}}}", each.collect::<Vec<_>>().join(","))
        })
    };
    let scalar = prop::sample::select(vec!["1", "\"//\"", "[1, 2]", "[3,4,]", "[]"]).prop_map(str::to_owned);
    of(prop_oneof![scalar.clone(), of(scalar.boxed())].boxed())
}

proptest! {
    #![proptest_config(Config { rng_seed: RngSeed::Fixed(1), cases: 1000, failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_edit_of_any_layout_reads_back_as_what_was_set(old in object(), new in object()) {
        let edited = set(&format!("// head\n{{\"e\":{old}}}"), "e", &new, None);
        prop_assert!(edited.starts_with("// head\n"));
        prop_assert_eq!(json(&edited), Json::object([("e", json(&new))]), "{}", edited);
        prop_assert_eq!(Editor::new(&Source::new("file", edited)).get(0, "/e"), Some(json(&new)));
    }
}
