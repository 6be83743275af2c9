use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use sdk_parity_core::json::{Dialect, Json};
use sdk_parity_core::source::Source;
use sdk_parity_explore::edit::Editor;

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
