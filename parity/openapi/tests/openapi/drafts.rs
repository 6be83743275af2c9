//! Drafts for `record`, and bounds for `probe`.

use crate::{load, shop};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::Json;
use sdk_parity_core::source::Source;
use sdk_parity_openapi::{bound_inputs, drafts, new_file};

fn names(drafts: &[Json]) -> Vec<&str> {
    drafts.iter().map(|draft| draft.get("name").unwrap().as_str().unwrap()).collect()
}

#[test]
fn a_draft_has_the_required_input_and_a_reply_that_fits() {
    let all = drafts(&shop(), None);
    let wanted = r#"{"name": "create_item", "description": "POST /items", "call": "createItem",
        "input": {"Shop-Id": "s_1", "body": {"name": "text"}},
        "response_status": 201, "response": {"id": 1, "name": "text"}}"#;
    assert_eq!(all[1], Json::parse(wanted).unwrap());
    assert_eq!(all[2].at("/exchanges/0/reply/headers/content-type"), Some(&"text/plain".into()));
    assert_eq!(all[4].at("/exchanges/0/reply"), Some(&Json::object([("status", 204.into())])));
    let file = new_file(&shop(), all);
    assert_eq!(file.at("/config/base_url"), Some(&"https://api.example.test/v1".into()));
    let fixtures = Fixtures::load(Source::new("f", file.to_string())).unwrap();
    assert_eq!(drafts(&shop(), Some(&fixtures)), []);
}

#[test]
fn what_is_covered_is_not_drafted_and_no_name_is_taken_twice() {
    let fixtures = load(
        "http://api.test/v1",
        "{'name': 'get_item', 'expect': {'wire': {'method': 'GET', 'path': '/items'}}}",
    );
    let wanted = ["create_item", "get_items_count", "get_item_2", "update_item", "get_items_id_photo_type"];
    assert_eq!(names(&drafts(&shop(), Some(&fixtures))), wanted);
}

#[test]
#[rustfmt::skip]
fn an_input_is_bounded_by_what_its_fields_become() {
    let create = "'method': 'POST', 'path': '/items', 'body': {'name': 'a'}";
    let table: [(&str, &str, &[&str], &[&str]); 4] = [
        ("{'number': 7, 'other': 1}", "'method': 'GET', 'path': '/items/7'", &["{'number': 99, 'other': 'x'}"], &["{'number': 100}", "{}"]),
        ("{'params': {'pageSize': 5}}", "'method': 'GET', 'path': '/items?pageSize=5'", &["{'params': {'tag': ['a']}}"], &["{'params': {'pageSize': 0}}", "{'params': {'tag': ['z']}}"]),
        ("{'item': {'name': 'a'}}", create, &["{'item': {'name': 'b', 'note': null}}"], &["{'item': {'name': 'b', 'parts': [{}]}}"]),
        ("{'title': 'a', 'made_at': '2026-01-02T03:04:05Z'}", create, &["{'title': ''}"], &["{'title': 'far too long'}", "{'title': 'a', 'made_at': 1}"]),
    ];
    for (input, wire, allowed, refused) in table {
        let operations = format!("{{'name': 'a', 'input': {input}, 'expect': {{'wire': {{{wire}}}}}}}, {{'name': 'local', 'input': 1}}");
        let mut fixtures = load("http://api.test/v1", &operations);
        assert_eq!(bound_inputs(&shop(), &mut fixtures, &[0, 1], |_| None), ["local"]);
        let schema = serde_json::from_str(&fixtures.operations[0].input_schema.as_ref().unwrap().to_string()).unwrap();
        let allows = |text: &&str| jsonschema::is_valid(&schema, &serde_json::from_str(&text.replace('\'', "\"")).unwrap());
        assert!(allows(&input) && allowed.iter().all(allows) && !refused.iter().any(allows), "{input}: {schema}");
    }
}
