//! Each load error. In the tables, `→` marks the line and column that the error must name.

use crate::support::{file, load, quoted, try_load};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::limits::{EXCHANGES, FILE_BYTES, NESTING};
use sdk_parity_core::source::Position;

#[track_caller]
fn assert_refused(marked: &str, cause: &str, help: &str) {
    let before = marked.split_once('→').expect("a mark").0;
    let line = before.matches('\n').count() + 1;
    let column = before.rsplit('\n').next().unwrap().chars().count() + 1;
    let Err(error) = try_load(&marked.replace('→', "")) else { panic!("loaded: {marked}") };
    let fits = error.position == Some(Position { line, column })
        && error.message.contains(cause)
        && error.help.as_deref().unwrap_or_default().contains(help);
    assert!(fits, "{marked}\nwanted {line}:{column}: {cause} ({help})\nfound {error}");
}

/// Each line is a text, a cause and perhaps a suggestion, between ` | `. The text stands at `@` in the frame.
fn assert_table(frame: &str, table: &str) {
    for line in table.trim().lines() {
        let cells: Vec<&str> = line.trim().split(" | ").collect();
        assert_refused(&frame.replace('@', &quoted(cells[0])), cells[1], cells.get(2).unwrap_or(&""));
    }
}

#[test]
fn broken_json_is_refused_at_its_place() {
    assert_table(
        "{\"é\": 1,\n  \"a\": @}",
        r"
        →True | found `True` | `true`
        →NaN | found `NaN` | no such number
        →“x” | expected a value | plain double quotes
        1 →'b': 2 | expected `,` or `}` | comma may be missing
        1, →b: 2 | a key in double quotes
        1, 'b' →2 | expected `:`
        1, →'a': 2 | the key `a` is repeated
        1, →'\u0061': 2 | the key `a` is repeated
        [1,→,] | expected a value
        →01 | leading zero
        1.→ | expected a digit
        →1e1234567890123456789 | more than 18 digits
        →'open | never closed
        'C:→\dir' | unknown escape | `\\`
        '→\u12' | four hexadecimal digits
        '→\ud83d' | half of a surrogate pair
        1 →/* open | never closed
        1 →/ 2 | stray `/` | comment
        1 →# note | found `#` | `//`
        →<<<<<<< HEAD | expected a value | merge conflict
        1} →{ | expected the end of the text
        ",
    );
    assert_refused("→", "the text ends here", "");
    assert_refused("[→\"a\nb\"]", "not closed on its line", "");
    assert_refused("[\"a→\tb\"]", "control character", "`\\t`");
    assert_refused("[→\u{a0}1]", "expected a value", "no-break space");
    assert_refused(&format!("{}→{}", "[".repeat(NESTING), "[".repeat(100_000)), "limit of 256 levels", "");
}

#[test]
fn a_bad_top_level_is_refused() {
    assert_table(
        "@",
        "
        →[] | not a parity fixture file: it holds an array | `operations`
        →{'version': 1, 'rules': []} | not a parity fixture file
        {'version': 1, →'operatons': []} | unknown key `operatons` | did you mean `operations`?
        {→'verison': 1, 'operations': []} | unknown key `verison` | did you mean `version`?
        →{'operations': [{}]} | needs `version`
        {'version': →3, 'operations': [{}]} | unknown version 3 | 1 and 2
        {'version': →'2', 'operations': [{}]} | unknown version | as numbers
        {'version': 2, 'operations': →[]} | `operations` is empty
        {'version': 2, 'operations': →{}} | expected an array, found an object
        {'version': 2, 'operations': [→1]} | expected an object, found a number
        {'version': 2, 'operations': [→{}]} | an operation needs `name`
        {'version': 2, 'operations': [{'name': →' '}]} | must not be empty
        {'version': 2, 'operations': [{'name': 'a'}, {→'name': 'a'}]} | two operations are named `a` | line 1
        {'version': 2, 'config': →[], 'operations': [{}]} | expected an object
        {'version': 2, →'ignore_header': [], 'operations': [{}]} | unknown key | `ignore_headers`
        {'version': 2, 'timeout_ms': →0, 'operations': [{}]} | from 1 to 3600000
        {'version': 2, 'settle_ms': →1.5, 'operations': [{}]} | whole number
        {'version': 2, 'header_sets': {'s': {'a': →1}}, 'operations': [{}]} | expected a string
        {'version': 1, 'std': {'a': →1}, 'operations': [{}]} | in the header set `std`
        {'version': 1, →'ignore_query': [], 'operations': [{}]} | not in version 1 | set `version` to 2
        {'version': 1, 'operations': [→{'name': 'a'}]} | needs `expect`
        {'version': 1, 'operations': [{'name': 'a', →'cases': {}}]} | not in version 1
        {'version': 2, 'capabilities': {'sse': 'x'}, 'operations': [{'name': 'a', →'requires': ['see']}]} | unknown capability `see` | `sse`
        ",
    );
}

#[test]
fn a_bad_operation_is_refused() {
    assert_table(
        &file(2, "", "@"),
        "
        →'expcet': {} | unknown key `expcet` in an operation | did you mean `expect`?
        'expect': {→'zzz': 1} | unknown key `zzz` | choose from `wire`
        'expect': {'result': 1, →'result_from': 'response'} | cannot stand beside `result`
        'expect': {'error': {}, →'result_from': 'response'} | cannot stand beside `error`
        'expect': {'error': {}, →'result': 1} | list of items
        'expect': {'result_from': →'respons'} | not allowed here | `response`
        'exchanges': [], 'expect': {'result_from': →'response'} | no reply with a JSON `body`
        'transport': →'reset' | not allowed here | `error`
        'response': {}, →'transport': 'error' | cannot stand beside `response`
        'response': →{'$$any': true} | cannot hold a matcher | `$$literal`
        'exchanges': [], →'response': {} | cannot stand beside `exchanges`
        'exchanges': [], 'expect': {→'wire': {}} | cannot stand beside `exchanges`
        'exchanges': [{'any_order': [→{'any_order': []}]}] | cannot hold another
        'exchanges': [{'any_order': [], →'reply': {}}] | cannot stand beside `any_order`
        'exchanges': [{→'wire': {'method': 'GET', 'path': '/'}, 'reply': {'fault': 'refuse'}}] | has no `wire`
        'known': {'python': →''} | must not be empty
        'known': {'python': →{'at': ['/result']}} | needs `reason`
        'known': {'python': {'reason': 'r', 'at': →[]}} | `at` is empty | leave `at` out
        'known': {'python': {'reason': 'r', 'at': [→'/results']}} | a path starts with
        'accept_survivors': {→'/reslt': 'r'} | a path starts with
        'accept_survivors': {'/result': →''} | must not be empty
        'accept_findings': {'unchecked_body': →true} | expected a string
        'input': {'a': {→'$$any': true}} | means nothing here | `$$bytes`
        'input': {'$$bytes': →'!'} | not base64
        'input': {'$$file': →{'name': 'a'}} | needs `text` or `base64`
        'cases': →{} | `cases` is empty
        'cases': →{'$comment': 'later'} | `cases` is empty
        'cases': [→{}] | needs `name`
        'cases': {'a': {→'name': 'b'}} | named by its key
        'cases': {'a': {→'cases': {}}} | a row cannot have `cases`
        'cases': {'a': {}, 'b': {→'inptu': 1}} | unknown key `inptu` | `input`
        →'inptu': 1, 'cases': {'a': {}} | unknown key `inptu` | `input`
        'cases': [{'name': 'a'}, {→'name': 'a'}] | two operations are named `op/a`
        ",
    );
    let exchanges = vec!["{}"; EXCHANGES + 1].join(",");
    assert_refused(&file(2, "", &format!("'exchanges': →[{exchanges}]")), "at most 10000 exchanges", "");
}

#[test]
fn a_bad_wire_is_refused() {
    assert_table(
        &file(2, "'header_sets': {'std': {}},", "'expect': {'wire': {'method': 'GET', @}}"),
        "
        'path': →'a' | must start with `/`
        'path': '/', →'segments': [] | cannot stand beside `path`
        'path': '/?a', →'query': {} | has a `?`
        'segments': →'a/b' | expected an array
        'segments': [→1] | expected a string | write
        'path': '/', 'base': →'contrl' | needs `config.contrl_url` | `control_url`
        'path': '/', 'query': {'a': →1} | expected a string | text on the wire
        'path': '/', 'query': {'a': →[]} | a list of one or more
        'path': '/', 'query': {'a': →{'$$range': [1, 2]}} | accepts no string | `$$json`
        'path': '/', 'query': →'a=1' | an object of names and values
        'path': '/', 'headers': →'sdt' | unknown header set `sdt` | `std`
        'path': '/', 'headers': {'a': '1', →'A': '1'} | given twice
        'path': '/', 'headers': {→'a b': '1'} | not a header name
        'path': '/', 'headers': ['std', →{'$$any': true}] | can be merged
        'path': '/', →'bodyy': {} | unknown key `bodyy` in a wire | `body`
        'path': '/', 'body': {}, →'form': {} | cannot stand beside `body`
        'path': '/', 'body_keys': →[{'$$any': true}] | a key cannot be a matcher
        'path': '/', 'body_base64': →'*' | not base64
        'path': '/', 'lines': →{} | expected an array
        'path': '/', 'multipart': [→{'name': 'a'}] | a part needs
        'path': '/', 'multipart': [{'name': 'a', →'file_name': 'b'}] | unknown key | `filename`
        'path': '/', 'aborted': →1 | `true` or `false`
        ",
    );
    assert_table(
        &file(2, "", "@"),
        "
        'expect': {'wire': →{'path': '/'}} | a wire needs `method`
        'config': {'base_url': 'api.test'}, 'expect': {'wire': →{}} | not an http or https URL | http://
        ",
    );
}

#[test]
fn a_bad_reply_is_refused() {
    assert_table(
        &file(2, "", "'exchanges': [{'reply': {@}}]"),
        r"
        'status': →100 | from 200 to 999
        'status': 204, →'body': {} | a 204 reply has no body
        'body': {}, →'chunks': [] | cannot stand beside `body`
        'fault': →'rest' | not allowed here | `reset`
        'fault': 'refuse', →'status': 500 | a refused connection has no `status`
        'headers': {'a': →'1\r\nb: 2'} | no line break
        'headers': {→'Transfer-Encoding': 'chunked'} | frames the body itself | `chunks`
        'chunks': [→{}] | needs `text` or `base64`
        'events': [{'id': →'a\nb'}] | cannot hold a line break
        'events': [{'data': →{'$$ref': 'a'}}] | not in its events
        'body': {'$$ref': →'a'} | no request has captured
        ",
    );
}

#[test]
fn a_bad_matcher_is_refused() {
    assert_table(
        &file(2, "", "'expect': {'result': @}"),
        "
        {→'$$tpye': 'string'} | unknown matcher `$$tpye` | did you mean `$$type`?
        {'$$type': →'strnig'} | not allowed here | `string`
        {'$$any': →false} | takes `true`
        {'$$any': true, →'description': 'x'} | cannot stand beside `$$any` | `$$literal`
        {'$$regex': →'('} | bad regex: unclosed group
        {'$$regex': →'a)|(b'} | bad regex
        {'$$regex': →'(a{1000}){1000}'} | bad regex
        {'$$range': →[2, 1]} | the lower first
        {'$$partial': →[]} | an object of keys
        {'$$unordered': →{}} | expected an array
        [→{'$$optional': 1}] | stand for a key
        [{'$$capture': 'key'}, {'$$ref': →'kye'}] | nothing captures | `key`
        {'$$template': →'{api_kye}'} | `config` has no `api_kye` | `api_key`
        {'$$template': →'{a'} | no partner | twice
        →{'$$by_half': {'a': 1}} | needs a `reason`
        {'$$by_half': →{}, 'reason': 'r'} | names no half
        ",
    );
}

#[test]
fn an_error_shows_the_line_with_a_caret() {
    let error = try_load("{\"version\": 2, \"operations\": [\n  {\"nmae\": \"a\"}\n]}").unwrap_err();
    let wanted = "fixtures.json:2:4: unknown key `nmae` in an operation\n  | {\"nmae\": \"a\"}\n  |  ^\n  help: did you mean `name`?";
    assert_eq!(error.to_string(), wanted);
}

#[test]
fn an_operation_that_expects_nothing_loads_and_cannot_be_judged() {
    for (keys, lacks) in [("'input': 1", "no `expect`"), ("'exchanges': [{}], 'expect': {}", "no `wire`")] {
        let fixtures = load(&file(2, "", keys));
        assert!(fixtures.require_judgeable(&fixtures.operations[0]).unwrap_err().message.contains(lacks));
    }
}

#[test]
fn free_keys_and_comments_in_tables_mean_nothing() {
    let top =
        "'$schema': 's', 'x-a': 1, 'header_sets': {'$comment': 'c'}, 'capabilities': {'$comment': 'c'},";
    let keys = "'description': 'd', 'known': {'$comment': 'c'}, 'cases': {'$comment': 'c', 'a': {}}";
    let fixtures = load(&file(2, top, keys));
    assert_eq!(fixtures.operations.len(), 1);
    assert!(fixtures.capabilities.is_empty() && fixtures.operations[0].known.is_empty());
}

#[test]
fn a_file_that_is_missing_or_too_large_is_refused_by_name() {
    let path = std::path::Path::new(env!("CARGO_TARGET_TMPDIR")).join("too-large.json");
    std::fs::File::create(&path).unwrap().set_len(FILE_BYTES as u64 + 1).unwrap();
    let error = Fixtures::read(&path).unwrap_err().to_string();
    assert!(error.ends_with("too-large.json: is larger than the limit of 256 MiB"), "{error}");
    std::fs::remove_file(&path).unwrap();
    assert!(Fixtures::read(&path).unwrap_err().to_string().contains("too-large.json: cannot be read"));
}
