//! GraphQL requests, in a body and in a query.

use crate::support::{assert_wires, file, try_load};
use sdk_parity_core::observation::body::graphql::document;

const QUERY: &str =
    "'graphql': {'query': 'query Q($id: ID!) { a(id: $id) { b c } }', 'variables': {'id': 1}}";

#[test]
fn a_document_has_one_spelling() {
    for (one, other) in [
        ("{ a b }", "query{a,,b}# end"),
        ("query Q($x: [Int!] = [1, 2]) @d { ...F }", "\u{feff}query Q ( $ x : [ Int ! ]=[1 2] )@ d{... F}"),
        (r#"{ a(s: "é\n x") }"#, "{ a(s: \"\"\"\n  é\n   x\n\"\"\") }"),
        (r#"{ a(s: "é") }"#, r#"{ a(s: "\u00e9") }"#),
    ] {
        assert_eq!(document(one).unwrap(), document(other).unwrap());
    }
}

#[test]
fn documents_that_mean_something_else_stay_apart() {
    let all = [
        "{ a b }",
        "{ ab }",
        "{ b a }",
        "{ a: b }",
        "{ a { b } }",
        "mutation { a b }",
        "query Q { a b }",
        r#"{ a(s: "x, y") }"#,
        r#"{ a(s: "x y") }"#,
        r#"{ a(s: "x  y") }"#,
        r##"{ a(s: "x #y") }"##,
        r#"{ a(s: "x") }"#,
        "{ a(s: x) }",
        "{ a(s: 1) }",
        "{ a(s: 1.0) }",
        "{ a(s: [1 2]) }",
        "{ a(s: [12]) }",
    ];
    let spelt: std::collections::HashSet<String> = all.iter().map(|own| document(own).unwrap()).collect();
    assert_eq!(spelt.len(), all.len());
}

#[test]
fn a_post_and_a_get_are_judged_alike() {
    let (post, get) =
        (format!("'method': 'POST', 'path': '/', {QUERY}"), format!("'method': 'GET', 'path': '/', {QUERY}"));
    let deep = format!("POST /\n\n{{'query': '{}b{}'}}", "{a".repeat(50_000), "}".repeat(50_000));
    let target = "GET /?query=query+Q($id:ID!)%7Ba(id:$id)%7Bb,c%7D%7D&variables=%7B%22id%22:";
    #[rustfmt::skip]
    assert_wires(2, "", &[
        (&post, "POST /\n\n{'variables': {'id': 1}, 'query': 'query Q($id:ID!){a(id:$id){b,c}}'}", &[]),
        (&post, "POST /\n\n{'variables': {'id': 1}, 'query': 'query Q($id:ID){a(id:$id){b,c}}'}", &["body /body/query"]),
        (&post, "POST /\n\n{'query': 'query Q($id:ID!){a(id:$id){b c}}', 'operationName': 'Q'}", &["body /body/variables", "body /body/operationName"]),
        (&post, "POST /\n\n{'query': '{ a'}", &["body /body: not GraphQL, at byte"]),
        (&post, "POST /\n\n{'query': 'scalar A'}", &["body /body: defines types"]),
        (&post, &deep, &["body /body: limit of 100 levels"]),
        (&post, "POST /", &["body /body: missing"]),
        (&get, &format!("{target}1%7D"), &[]),
        (&get, &format!("{target}2%7D"), &["query /query/variables/id"]),
        (&get, &format!("{target}1%7D&other=1"), &["query /query/other"]),
        (&get, &format!("{target}1%7D\n\nx"), &["body /body"]),
        (&get, "GET /?query=%7B", &["query /query/query: not GraphQL"]),
        (&get, "GET /", &["query /query/query: no GraphQL"]),
        ("'method': 'POST', 'path': '/', 'headers': {'content-type': 'application/graphql'}, 'graphql': {'query': '{ a }'}",
         "POST /\ncontent-type: application/graphql\n\nquery {a}", &[]),
    ]);
}

#[test]
fn a_bad_expectation_is_refused() {
    for (graphql, words) in [
        ("{'query': '{ a'}", "not GraphQL"),
        ("{'variables': {}}", "needs `query`"),
        ("{'query': '{ a }', 'operation_name': 'Q'}", "operationName"),
        ("'{ a }'", "an object with a `query`"),
    ] {
        let wire = format!("'expect': {{'wire': {{'method': 'POST', 'path': '/', 'graphql': {graphql}}}}}");
        let error = try_load(&file(2, "", &wire)).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
