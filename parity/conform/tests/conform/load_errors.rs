//! Each line is a part of a file with `→` at the place of the error, then the start of the message.

use sdk_parity_conform::contract::Contract;
use sdk_parity_core::source::Source;
use std::path::Path;

const START: &str = "'start': {'ready': {'stdout': {'$$capture': 'address'}}}";
const FIXTURES: &str = "'fixtures': [{'name': 'a', 'steps': [{'exit': 0}]}]";

fn check(frame: &str, table: &str) {
    let mut wrong = Vec::new();
    for (part, message) in table.trim().lines().map(|line| line.trim().split_once(" | ").unwrap()) {
        let text = frame.replace('…', part).replace('\'', "\"");
        let column = text.chars().position(|character| character == '→').unwrap() + 1;
        let error = Contract::load(Source::new("c.json", text.replace('→', "")), Path::new("")).err();
        let said = error.map_or("it loads".to_owned(), |error| error.to_string());
        if !said.starts_with(&format!("c.json:1:{column}: {message}")) {
            wrong.push(format!("{part} (column {column})\n{said}"));
        }
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n\n"));
}

#[test]
fn the_top_level() {
    check(
        "…",
        "{'version': 2, →'operations': []} | this is a file for `parity run`
        {'version': →2, 'fixtures': []} | unknown version 2
        {'version': 1, 'fixtures': →[]} | there are no fixtures",
    );
    check(
        &format!("{{'version': 1, …, {FIXTURES}}}"),
        "→'strat': {} | unknown key `strat`
        'start': {→'arg': []} | unknown key `arg`
        'start': {'args': [→'{port}']} | `config` has no `port`
        'start': {'env': {→'A=B': ''}} | `A=B` cannot be the name
        'start': {'files': {→'../x': ''}} | `../x` is not a path inside
        'start': {'ready': →{}} | `ready` needs `stdout` or `stderr`
        'start': {'ready': {'stdout': 'up', 'address': →'api.test:80'}} | `api.test:80` is not a loopback
        'start': {'ready': {'stdout': {'$$capture': 'p'}, 'address': →'0.0.0.0:{p}'}} | `0.0.0.0:0` is not a loopback
        'groups': {→'g': {}} | no fixture uses `g`
        'step_sets': {→'s': [{'exit': 0}]} | no fixture uses `s`
        'schema': →'s' | unknown schema `s`
        'schemas': {'s': →'no-such-file.json#/a'} | no-such-file.json: cannot be read",
    );
}

#[test]
fn a_schema_that_would_check_less_than_it_says() {
    let frame = format!("{{'version': 1, 'schemas': {{'s': →…}}, {FIXTURES}}}");
    let table = "{'properties': {'a': {'maxLenght': 1}}} | `maxLenght` is no keyword
        {'type': 'string', 'nullable': true} | `nullable` is no keyword
        {'$ref': '#/x-parts/a', 'x-parts': {'a': {'requierd': []}}} | `requierd` is no keyword
        {'$schema': 'http://json-schema.org/draft-07/schema#', 'prefixItems': []} | `prefixItems` is no keyword
        {'$schema': 'http://json-schema.org/draft-07/schema#', '$ref': '#', 'type': 'null'} | `type` is ignored beside
        {'$schema': 'urn:example:own'} | \"urn:example:own\" is no draft
        {'then': false} | `then` needs `if`
        {'additionalItems': false} | `additionalItems` needs a list
        {'contentMediaType': 'application/json'} | `contentMediaType` is only an annotation
        {'format': 'postcode'} | `format` names \"postcode\"
        {'$ref': 'other.json'} | `$ref` leads to another document
        {'$ref': '#/$defs/gone'} | Pointer
        {'minLength': 'one'} | \"one\" is not";
    check(&frame, &table.replace(" | ", " | this schema cannot be enforced: "));
}

#[test]
fn a_fixture() {
    check(
        "{'version': 1, 'config': {'k': 'v'}, 'start': {'args': ['{k}']}, 'groups': {'g': {}}, 'fixtures': […]}",
        "{'name': 'a', 'steps': →[]} | there are no steps
        {'name': 'a', 'steps': [{'exit': 0}]}, →{'name': 'a', 'steps': [{'exit': 0}]} | two fixtures are named `a`
        {'name': 'a', 'group': →'h', 'steps': [{'exit': 0}]} | unknown group `h`
        {'name': 'a', 'group': 'g', →'start': {}, 'steps': [{'exit': 0}]} | `start` cannot stand beside `group`
        {'name': 'a', 'group': 'g', 'steps': [{→'exit': 0}]} | this would end a process that the group shares
        {'name': 'a', 'group': 'g', 'config': {→'k': 'w'}, 'steps': [{'log': 'x'}]} | the group `g` is started with `k`
        {'name': 'a', 'requires': [→'x'], 'steps': [{'exit': 0}]} | unknown capability `x`
        {'name': 'a', 'known': {'t': {'reason': 'r', 'at': [→'/result']}}, 'steps': [{'exit': 0}]} | a path starts with
        →{'name': 'a', 'start': {'refused': true}, 'steps': [{'log': 'x'}]} | a start that is `refused` needs an `exit`
        {'name': 'a', 'steps': [{→'request': {}}]} | there is no address
        {'name': 'a', 'steps': [{'exit': 0}], 'cases': {'b': {'start': {'stop': →'TERM'}}}} | `TERM` is not allowed
        {'name': 'a', 'start': {'stdout': 'log'}, 'steps': [{→'silence_ms': 1}]} | `stdio` has no frames",
    );
}

#[test]
fn a_step() {
    check(
        &format!("{{'version': 1, {START}, 'fixtures': [{{'name': 'a', 'steps': […]}}]}}"),
        "→{} | this step does nothing
        →'greet' | unknown step set `greet`
        {→'recieve': 1} | unknown key `recieve`
        {'send': 1, →'receive': 1} | `receive` cannot stand beside `send`
        {'no_log': 'x', →'timeout_ms': 1} | `timeout_ms` cannot stand beside `no_log`
        {'no_log': →''} | a filter is some text
        {'send': →{'$$ref': 'id'}}, {'receive': {'$$capture': 'id'}} | `$$ref` names `id`, which nothing has captured
        →{'receive': {'$$ref': 'id'}} | `$$ref` names `id`
        {'send': →{'$$any': true}} | a value that is sent cannot hold a matcher
        {'request': {'path': →'/a b'}} | a path is sent as it is
        {'request': {'method': →'G T'}} | `G T` is not a method
        {'request': {'headers': {'a': →'b\\r\\nc: d'}}} | a header value holds
        {'request': {'body_text': 'xx', 'repeat': →99999999}} | expected a whole number
        {'request': {}, 'response': →{'body': 1}} | a response needs `status`
        {'request': {}, →'as': 'c', 'response': {'status': 200, 'body': 1}} | the body of a held request
        {→'response': {'status': 200}} | `stdio` is no held request
        {'request': {}, 'as': 'c'}, {→'send': 1} | `c` is a held request
        {'connect': {}}, →{'connect': {}} | `connection` is still open
        {'connect': {}}, {'drop': true}, →{'send': 1} | `connection` is not open
        {'receive': 1, 'announces': →'/flags'} | the file declares no `capabilities`
        {'file': →'../x'} | `../x` is not a path inside
        {'file': 'x', 'mode': →600} | a mode is octal text",
    );
}
