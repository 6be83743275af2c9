//! Descriptions as people save them, and those that cannot be used.

use crate::{assert_drift, cover, load, shop};
use sdk_parity_core::source::Source;
use sdk_parity_openapi::{Description, drafts};

/// A 3.1 description whose one endpoint takes this schema, with these beside it.
fn taking(schema: &str, schemas: &str) -> Description {
    let body = format!("{{'required': true, 'content': {{'application/json': {{'schema': {schema}}}}}}}");
    let text = format!(
        "{{'openapi': '3.1.0', 'paths': {{'/': {{'post': {{'requestBody': {body}}}}}}}, 'components': {{'schemas': {{{schemas}}}}}}}"
    );
    Description::load(Source::new("api.json", text.replace('\'', "\"").replace('@', "#/components/schemas/")))
        .unwrap()
}

#[test]
#[rustfmt::skip]
fn a_keyword_is_enforced_or_reported() {
    let table: [(&str, &str, &str, &[&str]); 17] = [
        ("{'type': ['string', 'null']}", "", "null", &[]),
        ("{'$ref': '@a~1b%20c', 'maxLength': 1}", "'a/b c': {'type': 'string'}", "'ab'", &["invalid_body: longer"]),
        ("{'prefixItems': [{'const': 1}], 'items': false}", "", "[1, 2]", &["invalid_body"]),
        ("{'allOf': [{'properties': {'a': {}}}], 'unevaluatedProperties': false}", "", "{'a': 1, 'zzz': 1}", &["invalid_body", "undescribed"]),
        ("{'dependentRequired': {'a': ['b']}}", "", "{'a': 1}", &["missing_required"]),
        ("{'anyOf': [{'properties': {'k': {'const': 1}, 'a': {'type': 'string'}}}, {'properties': {'k': {'const': 2}}}]}", "", "{'k': 1, 'a': 1}", &["invalid_body: at `/a`"]),
        ("{'$ref': '#small'}", "'A': {'$anchor': 'small', 'maximum': 0}", "1", &["invalid_body: maximum"]),
        ("{'$ref': 'https://a.test/a'}", "'A': {'$id': 'https://a.test/a', '$ref': '#/$defs/b', '$defs': {'b': {'maximum': 0}}}", "1", &["invalid_body: maximum"]),
        ("{'allOf': [{'$ref': '@A'}, {'$ref': '@B'}]}", "'A': {'properties': {'id': {'allOf': [{'readOnly': true}]}}}, 'B': {'required': ['id', 'b']}", "{}", &["missing_required: required `b`"]),
        ("{'properties': {'id': {'allOf': [{'$ref': '@A'}]}}}", "'A': {'readOnly': true}", "{'id': 1}", &["invalid_body: `readOnly`"]),
        ("{'properties': {'id': {'readOnly': true}, 'a': {'$ref': '@B'}}}", "'B': {'required': ['id']}", "{'a': {}}", &["missing_required: `id`"]),
        ("{'pattern': '(', 'maxLength': 1}", "", "'ab'", &["invalid_body", "not_enforced: `pattern"]),
        ("{'type': 'file', 'required': true, 'contentEncoding': 'base64'}", "", "1", &["not_enforced: `type", "not_enforced: `required`", "not_enforced: `contentEncoding`"]),
        ("{'minLength': -1}", "", "1", &["not_enforced: a whole schema"]),
        ("{'$ref': '@A'}", "'A': {'$ref': '@B'}, 'B': {'allOf': [{'$ref': '@A'}]}", "{'a': 1}", &[]),
        ("{'$ref': '@A'}", "'A': {'required': ['a', 'b'], 'properties': {'a': {'$ref': '@A'}, 'b': {'$ref': '@A'}}}", "{}", &["missing_required"]),
        ("{'type': 'number'}", "", "1e999", &["not_enforced: beyond a double"]),
    ];
    for (schema, schemas, body, wanted) in table {
        let description = taking(schema, schemas);
        let fixtures = load("http://api.test", &format!("{{'name': 'a', 'expect': {{'wire': {{'method': 'POST', 'path': '/', 'body': {body}}}}}}}"));
        assert_drift(&cover(&description, &fixtures, &[], None), wanted, schema);
        assert_eq!(drafts(&description, None).len(), 1);
    }
}

#[test]
fn encodings_and_line_endings_change_nothing() {
    let text = format!("\u{feff}{}", include_str!("shop.yaml").replace('\n', "\r\n"));
    for bytes in [text.clone().into_bytes(), text.encode_utf16().flat_map(u16::to_le_bytes).collect()] {
        let description = Description::load(Source::decode("shop", bytes).unwrap()).unwrap();
        assert_eq!(drafts(&description, None), drafts(&shop(), None));
    }
}

#[test]
fn yaml_scalars_follow_the_core_schema() {
    let example = "[yes, ~, True, 0x10, +1, .5, 1.50, '1', !!str 2, !!int '3', ! 4, !own '5', !<tag:yaml.org,2002:str> 6, 2026-01-02, 1.2.3, -, 9007199254740993]";
    let text = format!("openapi: 3.1\npaths: {{/: {{get: {{responses: {{200: {{content: {{application/json: {{example: {example}}}}}}}}}}}}}}}").replace(" -,", " '-',");
    let draft = drafts(&Description::load(Source::new("a.yaml", text)).unwrap(), None).remove(0);
    let wanted =
        r#"["yes",null,true,16,1,0.5,1.50,"1","2",3,"4","5","6","2026-01-02","1.2.3","-",9007199254740993]"#;
    assert_eq!(draft.get("response").unwrap().to_string(), wanted);
}

#[test]
fn what_cannot_be_used_is_refused_with_its_place() {
    let doubling: String =
        (1..40).map(|level| format!("k{level}: &a{level} [*a{0}, *a{0}]\n", level - 1)).collect();
    let table = [
        ("".to_owned(), "1:1: this is not an OpenAPI description"),
        ("info: {}\nswagger: '1.2'".to_owned(), "2:1: `swagger` is 1.2"),
        ("openapi: 3.10.0".to_owned(), "3.0 to 3.2 are read"),
        ("openapi: 3.1.0\npaths:\n  /a: !include a.yaml".to_owned(), "3:3: `paths /a` is not an object"),
        ("openapi: 3.1.0\npaths: {}".to_owned(), "2:1: it describes no operation"),
        ("{\"openapi\": \"3.1.0\",\n \"paths\": }".to_owned(), "2:11: expected a value"),
        ("é: 1\nb: [é, }".to_owned(), "2:8: this is not YAML"),
        ("a: 1\na: 2".to_owned(), "2:1: the key `a` is repeated"),
        ("a: 1\n---\nb: 1".to_owned(), "3:1: a second YAML document"),
        ("a: &a [*a]".to_owned(), "inside its own anchor"),
        ("- ".repeat(300), "limit of 256 levels"),
        (format!("k0: &a0 {}\n{doubling}", "x".repeat(100_000)), "limit of 64 MiB"),
        (include_str!("shop.yaml").replace("parameters/Id\"", "parameters/ID\""), "did you mean `Id`?"),
    ];
    for (text, wanted) in table {
        let error = Description::load(Source::new("api", text)).unwrap_err().to_string();
        assert!(error.contains(wanted), "{error}");
    }
}
