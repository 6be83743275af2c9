//! Parameters, forms, media types and servers, as the specifications have them.

use crate::{assert_drift, cover, load};
use sdk_parity_core::source::Source;
use sdk_parity_openapi::Description;

/// Each line of a table has some YAML, the keys of a wire, and then its findings, between ` | `.
fn check(document: &str, table: &str) {
    for line in table.trim().lines() {
        let cells: Vec<&str> = line.trim().split(" | ").collect();
        let text =
            (document.replace("HERE", cells[0]).replace("LIST", "{type: array, items: {type: integer}}"))
                .replace(
                    "COLOUR",
                    "{type: object, required: [R], properties: {R: {type: integer}, G: {type: integer}}}",
                );
        let description =
            Description::load(Source::new("a.yaml", text)).unwrap_or_else(|why| panic!("{line}: {why}"));
        let (wire, reply) = cells[1].split_once(" -> ").unwrap_or((cells[1], "'fault': 'reset'"));
        let method = if wire.contains("'method'") { "" } else { "'method': 'POST'," };
        let keys =
            format!("{{'name': 'a', 'exchanges': [{{'wire': {{{method} {wire}}}, 'reply': {{{reply}}}}}]}}");
        assert_drift(&cover(&description, &load("http://api.test", &keys), &[], None), &cells[2..], line);
    }
}

#[test]
fn a_query_parameter_keeps_to_its_style() {
    let table = r"
        schema: LIST | 'path': '/?a=1&a=2'
        schema: LIST | 'path': '/?a[]=1' | unknown_query: takes no brackets
        schema: LIST, explode: true | 'path': '/?a=1,2' | invalid_parameter: `explode: true`
        schema: LIST, explode: false | 'path': '/?a=1,2'
        schema: LIST, explode: false | 'path': '/?a=1%2C2' | invalid_parameter: commas escaped
        schema: LIST, style: pipeDelimited | 'path': '/?a=1%7C2'
        schema: LIST, style: spaceDelimited | 'path': '/?a=1+2'
        schema: LIST, style: spaceDelimited | 'path': '/?a=1,2' | invalid_parameter
        schema: {type: array, items: {enum: ['x,y', z]}}, explode: false | 'path': '/?a=x%2Cy,z'
        schema: {type: array, items: {enum: ['x,y', z]}}, explode: false | 'path': '/?a=x,y' | invalid_parameter | invalid_parameter
        schema: {type: array, items: {enum: ['x,y', z]}}, explode: false | 'path': '/', 'query': {'a': 'x,y'}
        schema: COLOUR | 'path': '/?R=1&G=2'
        schema: COLOUR | 'path': '/?G=2' | missing_required: `R`
        schema: COLOUR | 'path': '/?a[R]=1' | unknown_query
        schema: COLOUR | 'path': '/?a=%7B%22R%22:1%7D' | invalid_parameter: is an object
        schema: COLOUR, explode: false | 'path': '/?a=R,1,G,2'
        schema: COLOUR, explode: false | 'path': '/?a=R,x' | invalid_parameter: at `/R`
        schema: COLOUR, explode: false | 'path': '/?a=R,1,G' | invalid_parameter: no object
        schema: COLOUR, style: deepObject | 'path': '/?a[R]=1'
        schema: COLOUR, style: deepObject | 'path': '/?R=1' | unknown_query
        schema: {type: boolean}, allowEmptyValue: true | 'path': '/?a='
        schema: {type: boolean} | 'path': '/?a=' | invalid_parameter
    ";
    check("openapi: 3.1.0\npaths: {/: {post: {parameters: [{name: a, in: query, HERE}]}}}", table);
}

#[test]
fn a_path_parameter_keeps_to_its_style() {
    let table = r"
        schema: LIST | 'path': '/1,2'
        schema: LIST | 'path': '/1%2C2' | invalid_parameter: commas escaped
        schema: COLOUR, explode: true | 'path': '/R=1,G=2'
        schema: LIST, style: label | 'path': '/.1,2'
        schema: LIST, style: label, explode: true | 'path': '/.1.2'
        schema: {type: integer}, style: label | 'path': '/1' | invalid_parameter: start with `.`
        schema: LIST, style: matrix | 'path': '/;a=1,2'
        schema: LIST, style: matrix, explode: true | 'path': '/;a=1;a=2'
        schema: LIST, style: matrix, explode: true | 'path': '/;a=1;b=2' | invalid_parameter: at `/1`
        schema: COLOUR, style: matrix, explode: true | 'path': '/;R=1;G=2'
        schema: {type: string}, style: matrix | 'path': '/;a'
    ";
    check("openapi: 3.0.3\npaths: {'/{a}': {post: {parameters: [{name: a, in: path, HERE}]}}}", table);
}

#[test]
fn a_form_keeps_to_its_encoding() {
    let table = r#"
        {} | 'path': '/', 'form': {'a': ['1', '2'], 'b': '{\'R\': 1}', 'c[]': '1'}
        {} | 'path': '/', 'form': {'a[]': '1'} | invalid_body: with brackets
        {a: {style: pipeDelimited}} | 'path': '/', 'form': {'a': '1|2'}
        {a: {explode: false}} | 'path': '/', 'form': {'a': ['1', '2']} | invalid_body: is repeated
        {a: {contentType: application/json}} | 'path': '/', 'form': {'a': '[1, 2]'}
        {a: {contentType: application/json}} | 'path': '/', 'form': {'a': '[true]'} | invalid_body: `/a/0`
        {b: {style: deepObject}} | 'path': '/', 'form': {'b[R]': '1'}
        {b: {explode: true}} | 'path': '/', 'form': {'G': '1'} | missing_required: `R`
    "#;
    let media = "{schema: {properties: {a: LIST, b: COLOUR, 'c[]': LIST}}, encoding: HERE}";
    let body = format!("{{content: {{application/x-www-form-urlencoded: {media}}}}}");
    check(&format!("openapi: 3.1.0\npaths: {{/: {{post: {{requestBody: {body}}}}}}}"), table);
}

#[test]
fn a_media_type_is_chosen_by_its_parameters() {
    let table = r"
        'a/b+json; v=1': {schema: LIST}, 'a/b+json; v=2': {schema: COLOUR} | 'path': '/', 'headers': {'content-type': 'a/b+json;V=2'}, 'body': {'R': 1}
        'a/b+json': {schema: LIST}, 'a/b+json; v=2': {schema: COLOUR} | 'path': '/', 'headers': {'content-type': 'a/b+json; v=2'}, 'body': [] | invalid_body: object
        'a/b+json; v=1': {} | 'path': '/', 'headers': {'content-type': 'a/b+json; v=2'}, 'body': [] | invalid_body: and not
        'application/json; charset=utf-8': {} | 'path': '/', 'headers': {'content-type': 'application/json'}, 'body': []
        application/json: {$ref: '#/components/mediaTypes/A'} | 'path': '/', 'body': {} | invalid_body: array
        application/x-ndjson: {itemSchema: LIST} | 'path': '/', 'lines': [[1], [true]] | invalid_body: `/1/0`
    ";
    let document = "openapi: 3.2.0\ncomponents: {mediaTypes: {A: {schema: LIST}}}";
    check(&format!("{document}\npaths: {{/: {{post: {{requestBody: {{content: {{HERE}}}}}}}}}}"), table);
}

#[test]
fn openapi_3_2_has_more_methods_and_a_whole_query() {
    let table = r"
        query: {} | 'method': 'QUERY', 'path': '/'
        additionalOperations: {LINK: {}} | 'method': 'LINK', 'path': '/'
        additionalOperations: {LINK: {}} | 'path': '/' | unknown_method: LINK
        post: {parameters: [{name: q, in: querystring, content: {application/x-www-form-urlencoded: {schema: COLOUR}}}]} | 'path': '/?R=x&B=1' | invalid_parameter: `/R` | unknown_query: `B`
        post: {parameters: [{name: q, in: querystring, content: {application/json: {}}}]} | 'path': '/?1' | not_enforced
        post: {responses: {200: {content: {application/jsonl: {itemSchema: COLOUR}}}}} | 'path': '/' -> 'headers': {'content-type': 'application/jsonl'}, 'chunks': ['{}\n'] | invalid_reply: record 1
        post: {responses: {200: {}, default: {$ref: '#/components/responses/A'}}} | 'path': '/' -> 'status': 202, 'body': [1]
        post: {responses: {200: {}, default: {$ref: '#/components/responses/A'}}} | 'path': '/' -> 'status': 500, 'body': {} | invalid_reply: array
    ";
    let components = "{responses: {A: {content: {application/json: {schema: LIST}}}}}";
    check(&format!("openapi: 3.2.0\ncomponents: {components}\npaths: {{/: {{HERE}}}}"), table);
}

#[test]
fn a_servers_variable_is_any_text_unless_it_has_an_enum() {
    let table = r"
        url: 'https://{h}/t/{v}', variables: {h: {default: a}, v: {default: demo}} | 'path': '/t/mine/a'
        url: 'https://a{v}', variables: {v: {default: /v1}} | 'path': '/v2/a'
        url: '/{v}', variables: {v: {default: v1, enum: [v1, v2]}} | 'path': '/v2/a'
        url: '/{v}', variables: {v: {default: v1, enum: [v1, v2]}} | 'path': '/v3/a' | unknown_path
        url: '{all}', variables: {all: {default: 'https://a/v1'}} | 'path': '/v1/a'
    ";
    check("openapi: 3.1.0\nservers: [{HERE}]\npaths: {/a: {post: {}}}", table);
}

#[test]
fn swagger_means_what_it_says() {
    let table = r"
        parameters: [{name: a, in: query, type: array, items: {type: integer}}] | 'path': '/v1?a=1,2&key=k'
        parameters: [{name: a, in: query, type: array, items: {type: integer}}] | 'path': '/v1?a=1&a=2' | invalid_parameter: is repeated
        parameters: [{name: a, in: query, type: array, collectionFormat: multi}] | 'path': '/v1?a=1&a=2'
        parameters: [{name: a, in: query, type: array, collectionFormat: tsv, minItems: 2}] | 'path': '/v1?a=1%092'
        parameters: [{$ref: '#/parameters/Body'}] | 'path': '/v1' | missing_required: a body
        parameters: [{$ref: '#/parameters/Body'}] | 'path': '/v1', 'body': {} | missing_required: `R`
        parameters: [{$ref: '#/parameters/Body'}], consumes: [text/csv] | 'path': '/v1', 'body': {} | invalid_body: `text/csv`
        parameters: [{name: a, in: body, schema: {type: string, x-nullable: true}}] | 'path': '/v1', 'body': null
        parameters: [{name: a, in: formData, type: array, collectionFormat: ssv, maxItems: 1}] | 'path': '/v1', 'form': {'a': '1 2'} | invalid_body: `/a`
        parameters: [{name: a, in: formData, type: file, required: true}] | 'path': '/v1', 'multipart': [{'name': 'a', 'filename': 'f', 'text': 'x'}]
        responses: {200: {schema: {$ref: '#/definitions/Colour'}}} | 'path': '/v1' -> 'body': {} | invalid_reply: `R`
    ";
    let document =
        "swagger: '2.0'\nbasePath: /v1\nconsumes: [application/json]\ndefinitions: {Colour: COLOUR}
securityDefinitions: {key: {type: apiKey, in: query, name: key}}
parameters: {Body: {name: a, in: body, required: true, schema: {$ref: '#/definitions/Colour'}}}
paths: {/: {post: {HERE}}}";
    check(document, table);
}
