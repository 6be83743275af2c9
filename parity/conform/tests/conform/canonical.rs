use proptest::prelude::*;
use sdk_parity_conform::canonical::faults;
use sdk_parity_core::json::Json;
use serde_json::Value;

fn faults_of(text: &str) -> Vec<String> {
    faults(text, &Json::parse(text).unwrap())
}

fn value() -> impl Strategy<Value = Value> {
    let text = || r#"[a-c{}\[\],: "\\é]{0,5}"#;
    let leaf =
        prop_oneof![Just(Value::Null), any::<i32>().prop_map(Value::from), text().prop_map(Value::from)];
    leaf.prop_recursive(4, 24, 4, move |inner| {
        let object = prop::collection::btree_map(text(), inner.clone(), 0..4);
        let object = object.prop_map(|entries| Value::Object(entries.into_iter().collect()));
        prop_oneof![prop::collection::vec(inner, 0..4).prop_map(Value::from), object]
    })
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn what_another_printer_writes_is_canonical_and_any_other_layout_is_not(value in value()) {
        let text = serde_json::to_string_pretty(&value).unwrap() + "\n";
        prop_assert_eq!(faults_of(&text), Vec::<String>::new());
        let others = [format!("{value}\n"), text.replace('\n', "\r\n"), text.replace("\n  ", "\n\t"), text.clone() + "\n"];
        for other in others.iter().filter(|other| **other != text) {
            prop_assert!(!faults_of(other).is_empty(), "{other:?}");
        }
    }
}

#[test]
fn keys_sort_as_javascript_sorts_them_at_any_depth() {
    assert_eq!(faults_of("{\n  \"B\": 1,\n  \"a\": 1,\n  \"😀\": 1,\n  \"\u{fb33}\": 1\n}\n"), [""; 0]);
    let nested = faults_of("[\n  {\n    \"b\": 1,\n    \"a\": 1\n  }\n]\n");
    assert_eq!(nested, ["the keys are not sorted: `/0/a` follows `b`"]);
}
