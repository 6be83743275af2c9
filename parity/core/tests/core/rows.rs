//! `cases`, an operation's own `config`, and inputs.

use crate::support::{assert_found, file, json, load, operation, returned, sent, verdict};
use sdk_parity_core::fixture::AttachmentKind;
use sdk_parity_core::observation::Outcome;

#[test]
fn each_row_is_an_operation_with_the_same_handler() {
    for cases in ["{'a': {'input': {'x': 2}}, 'b': {}}", "[{'name': 'a', 'input': {'x': 2}}, {'name': 'b'}]"]
    {
        let fixtures = operation(&format!("'input': {{'x': 1}}, 'cases': {cases}"));
        let rows = fixtures.operations.iter().map(|row| format!("{} {} {}", row.name, row.callee, row.input));
        assert_eq!(rows.collect::<Vec<_>>(), [r#"op/a op {"x":2}"#, r#"op/b op {"x":1}"#]);
    }
}

#[test]
fn objects_merge_and_all_else_replaces() {
    let table = [
        ("{'a': {'b': 1, 'c': 1}}", "{'a': {'c': null}}", "{'a': {'b': 1, 'c': null}}"),
        ("{'a': [1, 2]}", "{'a': [3]}", "{'a': [3]}"),
        ("{'a': 1, 'b': 1}", "{'a': {'$$absent': true}}", "{'b': 1}"),
        ("{'a': 1}", "{'$$literal': {}}", "{}"),
        ("{'$$literal': {'a': 1}}", "{'b': 1}", "{'b': 1}"),
    ];
    for (base, row, laid) in table {
        let fixtures = operation(&format!("'input': {base}, 'cases': {{'r': {{'input': {row}}}}}"));
        assert_eq!(fixtures.operations[0].input, json(laid), "{row} over {base}");
    }
}

#[test]
fn a_rows_choice_replaces_its_alternative() {
    let fixtures = operation(
        "'expect': {'wire': {'method': 'PUT', 'path': '/a', 'body': {}}, 'error': 1},
         'cases': {'r': {'expect': {'wire': {'segments': ['b'], 'body_text': 'x'}, 'result': null}}}",
    );
    assert_found(&sent(&fixtures, &["PUT /b\n\nx"]), &[], "the row's choices");
}

#[test]
fn a_row_that_changes_the_error_keeps_the_items_before_it() {
    let fixtures =
        operation("'expect': {'error': 1, 'result': [5]}, 'cases': {'r': {'expect': {'error': 2}}}");
    let row = verdict(&fixtures, Vec::new(), Outcome::Error { error: json("2"), items: None, stack: None });
    assert_found(&row, &["result /result/0"], "the items were lost");
}

#[test]
fn a_name_that_a_row_removes_must_be_absent_even_if_it_is_ignored() {
    let fixtures = load(&file(
        2,
        "'ignore_headers': ['h'], 'ignore_query': ['q'],",
        "'expect': {'wire': {'method': 'GET', 'path': '/', 'query': {'q': '1'}, 'headers': {'h': '1'}}},
         'cases': {'r': {'expect': {'wire': {'query': {'q': {'$$absent': true}}, 'headers': {'h': {'$$absent': true}}}}}}",
    ));
    assert_found(&sent(&fixtures, &["GET /"]), &[], "neither");
    let row = sent(&fixtures, &["GET /?q=1\nh: 1"]);
    assert_found(&row, &["query /requests/0/query/q", "header /requests/0/headers/h"], "both");
}

#[test]
fn an_operations_config_is_laid_over_the_files() {
    let fixtures =
        operation("'config': {'port': 81}, 'expect': {'result': {'$$template': '{base_url}:{port}'}}");
    assert_found(&returned(&fixtures, "'http://api.test:81'"), &[], "both configs");
}

#[test]
fn bytes_and_files_in_an_input_become_attachments() {
    let fixtures =
        operation("'input': {'a/b': [{'$$bytes': 'YQ'}], 'f': {'$$file': {'name': 'n', 'text': 'a'}}}");
    let operation = &fixtures.operations[0];
    assert_eq!(operation.input, json("{'a/b': ['YQ=='], 'f': {'name': 'n', 'base64': 'YQ=='}}"));
    let places: Vec<_> = operation.attachments.iter().map(|each| (each.at.as_str(), each.kind)).collect();
    assert_eq!(places, [("/input/a~1b/0", AttachmentKind::Bytes), ("/input/f", AttachmentKind::File)]);
}

#[test]
fn every_row_of_a_long_table_knows_its_line() {
    let rows: String = (0..10_000).map(|index| format!("\n'{index}': {{'input': {index}}},")).collect();
    let fixtures = operation(&format!("'cases': {{{rows}}}"));
    let lines = fixtures.operations.iter().map(|row| fixtures.line_in(row, "/name"));
    assert!(lines.eq(4..10_004));
}
