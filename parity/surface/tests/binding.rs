//! Which argument each input becomes.

use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::Crash;
use sdk_parity_core::source::Source;
use sdk_parity_surface::bind::{Bound, Input, bind};
use sdk_parity_surface::requests::Argument;
use sdk_parity_surface::types::{Definitions, Signature};

const DEFINITIONS: &str = "{
    'Options': {'fields': [{'name': 'pageSize', 'type': 'integer'}, {'name': 'labels', 'type': {'map': 'any'}}]},
    'Transport': {'fields': [{'name': 'signal', 'type': {'native': {'kind': 'signal'}}}]},
    'Post': {'fields': [{'name': 'body', 'type': 'string'}, {'name': 'title', 'type': 'string'}]},
    'Open': {'fields': [{'name': 'objectID', 'type': 'string'}], 'extra': 'any'},
    'Held': {'fields': [{'name': '_default', 'wire_name': 'default', 'type': 'string'}], 'extra': 'any', 'extra_field': 'more'},
    'Cat': {'form': 'model', 'fields': [{'name': 'kind', 'type': {'literal': 'cat'}}, {'name': 'age', 'type': 'integer'}]},
    'Dog': {'form': 'model', 'fields': [{'name': 'kind', 'type': {'literal': 'dog'}}, {'name': 'born_at', 'type': {'native': {'kind': 'date_time'}}}]},
    'ById': {'form': 'model', 'fields': [{'name': 'id', 'type': 'string', 'required': true}, {'name': 'n'}]},
    'ByName': {'form': 'model', 'fields': [{'name': 'name', 'type': 'string', 'required': true}, {'name': 'n'}]},
    'Colour': {'form': 'enum', 'members': {'RED': 'red'}},
    'Pet': {'form': 'wrapper', 'inner': {'union': [{'named': 'Pet'}, {'named': 'Cat'}, {'named': 'Dog'}]}},
    'Tree': {'form': 'alias', 'inner': {'union': [{'named': 'Tree'}, 'string']}},
    'Only': {'form': 'enum', 'members': {'FISH': 'fish'}},
    'Fish': {'form': 'model', 'fields': [{'name': 'kind', 'type': {'named': 'Only'}}, {'name': 'age', 'type': 'integer'}, {'name': 'fins'}]},
    'Animal': {'form': 'model', 'fields': [{'name': 'kind', 'type': {'union': [{'literal': 'animal'}, 'null']}}]},
    'Swapped': {'fields': [{'name': 'a', 'wire_name': 'b'}, {'name': 'b', 'wire_name': 'c'}]},
    'Both': {'fields': [{'name': 'pet', 'type': {'named': 'Cat'}}]},
    'Owner': {'form': 'model', 'fields': [{'name': 'pet', 'type': {'named': 'Cat'}}]},
    'Part': {'form': 'model', 'fields': [{'name': 'data', 'type': {'native': {'kind': 'bytes'}}}, {'name': 'name', 'type': 'string'}]},
    'Upload': {'fields': [{'name': 'data', 'type': {'native': {'kind': 'bytes'}}}, {'name': 'name', 'type': 'string'}]}}";

fn read<T: serde::de::DeserializeOwned>(text: &str) -> T {
    serde_json::from_str(&text.replace('\'', "\"")).unwrap_or_else(|error| panic!("{error}: {text}"))
}

fn shown(argument: &Argument) -> String {
    let list = |all: &[Argument]| all.iter().map(shown).collect::<Vec<_>>().join(",");
    let table = |all: &mut dyn Iterator<Item = (&String, &Argument)>| {
        all.map(|(key, own)| format!("{key}:{}", shown(own))).collect::<Vec<_>>().join(",")
    };
    match argument {
        Argument::Omitted => "_".to_owned(),
        Argument::Plain(value) => value.to_string().replace('"', ""),
        Argument::List(all) => format!("[{}]", list(all)),
        Argument::Set(all) => format!("<{}>", list(all)),
        Argument::Tuple(all) => format!("({})", list(all)),
        Argument::Object(all) => format!("{{{}}}", table(&mut all.iter())),
        Argument::Native { r#type, .. } => format!("{:?}", r#type.kind),
        Argument::Member { id, name } => format!("{id}.{name}"),
        Argument::Model { id, fields, extra, .. } => {
            format!("{id}({})", table(&mut fields.iter().chain(extra)))
        }
        Argument::Wrapper { id, value, .. } => format!("{id}({})", shown(value)),
    }
}

/// Overloads are parted by `|` and parameters by `;`. Each is `name[!] [passing] type`, `!` if required.
fn bound(overloads: &str, input: &str, is_interruptible: bool) -> Result<Bound, Crash> {
    let parameter = |text: &str| {
        let (name, rest) = text.trim().split_once(' ').unwrap();
        let (passing, of) = rest
            .split_once(' ')
            .filter(|(own, _)| own.starts_with(char::is_lowercase))
            .unwrap_or(("positional", rest));
        let of =
            if of.starts_with(char::is_uppercase) { format!("{{'named': '{of}'}}") } else { of.to_owned() };
        let required = name.ends_with('!');
        format!(
            "{{'name': '{}', 'required': {required}, 'passing': '{passing}', 'type': {of}}}",
            name.trim_end_matches('!')
        )
    };
    let signature = |own: &str| {
        read(&format!("{{'parameters': [{}]}}", own.split(';').map(parameter).collect::<Vec<_>>().join(",")))
    };
    let signatures: Vec<Signature> = overloads.split('|').map(signature).collect();
    let file: Json = read(&format!("{{'version': 2, 'operations': [{{'name': 'a', 'input': {input}}}]}}"));
    let operation = Fixtures::load(Source::new("", file.to_string())).unwrap().operations.remove(0);
    let input = Input {
        value: operation.input.clone(),
        attachments: operation.attachments,
        rounds_integers: true,
        is_interruptible,
        ..Input::default()
    };
    let (all, mut known): (Definitions, _) = (read(DEFINITIONS), Definitions::default());
    loop {
        let mut needed = Vec::new();
        match bind("f", &signatures, &input, &known, &mut needed) {
            _ if !needed.is_empty() => {
                known.extend(needed.into_iter().map(|id| (id.clone(), all[&id].clone())))
            }
            bound => return bound,
        }
    }
}

fn call(overloads: &str, input: &str, is_interruptible: bool) -> String {
    match bound(overloads, input, is_interruptible) {
        Ok(bound) => {
            let keywords = bound.keywords.iter().map(|(key, own)| format!("{key}={}", shown(own)));
            bound.positional.iter().map(shown).chain(keywords).collect::<Vec<_>>().join(" ")
        }
        Err(crash) => format!("{:?}: {}", crash.kind, crash.message),
    }
}

fn assert_table(table: &[(&str, &str, &str)]) {
    for (overloads, input, wanted) in table {
        let bound = call(overloads, input, false);
        assert!(
            bound == *wanted || (wanted.contains(": ") && bound.starts_with(wanted)),
            "{overloads} with {input}: {bound}"
        );
    }
}

#[test]
#[rustfmt::skip]
fn an_input_goes_where_the_signature_wants_it() {
    assert_table(&[
        ("itemId! 'string'; verbose 'boolean'", "{'item_id': 'a'}", "a"),
        ("id! 'string'; a 'any'; b 'any'", "{'b': 1, 'id': 'x'}", "x _ 1"),
        ("id! either 'string'; from_ keyword 'any'", "{'from': 1, 'ID': 'x'}", "id=x from_=1"),
        ("id! 'string'; more rest 'any'", "['x', 1, 2]", "x 1 2"),
        ("id! 'string'", "'x'", "x"),
        ("id! 'string'; options Options", "{'id': 'x', 'page_size': 5}", "x {pageSize:5}"),
        ("options Options", "{'labels': {'page_size': 1}}", "{labels:{page_size:1}}"),
        ("body! Post", "{'body': {'title': 't'}}", "{title:t}"),
        ("body! Post", "{'body': 'text'}", "{body:text}"),
        ("body! Post", "{'body': 'text', 'title': 't'}", "{body:text,title:t}"),
        ("q! 'string'; opt_params {'map': 'any'}", "{'q': 'a', 'hitsPerPage': 1}", "a {hitsPerPage:1}"),
        ("kwargs keywords 'any'", "{'Bucket': 'b'}", "Bucket=b"),
        ("options! Options", "{}", "{}"),
        ("id! 'string' | name! 'string'", "{'name': 'n'}", "n"),
        ("a! {'literal': false}; x 'any' | x 'any'; a! {'literal': true}", "{'a': true}", "_ true"),
    ]);
}

#[test]
#[rustfmt::skip]
fn an_input_that_reaches_no_parameter_fails() {
    assert_table(&[
        ("id! 'string'; verbose 'any'", "{'id': 'x', 'verbos': 1}", "MissingParameter: `f` has no parameter for `verbos`; did you mean `verbose`?"),
        ("id! 'any'", "{'idd': 'x'}", "MissingParameter: `f` has no parameter for `idd`"),
        ("id! 'string'; metadata {'map': 'any'}", "{'id': 'x', 'colour': 1}", "MissingParameter: `f` has no parameter for `colour`"),
        ("request_options {'map': 'any'}", "{'colour': 1}", "MissingParameter: `f` has no"),
        ("options Options", "{'pageSize': 1, 'colour': 1}", "MissingParameter: `f` has no parameter for `colour`"),
        ("id! 'string'", "['x', 1]", "MissingParameter: `f` has no parameter for the last 1 value"),
        ("id! 'string'", "{}", "MissingParameter: `f` needs `id`"),
        ("itemId 'any'", "{'item_id': 1, 'ItemID': 2}", "MissingParameter: `f` is given `ItemID` twice"),
        ("itemId 'any'; item_id 'any'", "{'ItemID': 2}", "MissingParameter: `f` cannot take `ItemID`, which could be"),
        ("o Options", "{'o': {'page_size': 1, 'pageSize': 2}}", "Argument: "),
        ("n 'number'", "{'n': 9007199254740993}", "Argument: "),
        ("at {'native': {'kind': 'date_time'}}", "{'at': '2024-01-02T03:04:05.1234Z'}", "Argument: "),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_value_is_plain_where_it_may_be_and_is_built_otherwise() {
    assert_table(&[
        ("x {'union': [{'named': 'Cat'}, {'map': 'any'}]}", "[{'age': 1}]", "{age:1}"),
        ("x {'union': [{'named': 'Colour'}, 'string']}", "['red']", "red"),
        ("x Colour", "['red']", "Colour.RED"),
        ("x Colour", "['blue']", "blue"),
        ("x {'list': {'named': 'Pet'}}", "[[{'kind': 'dog', 'bornAt': '2024-01-02T03:04:05Z'}]]", "[Pet(Dog(kind:dog,born_at:DateTime))]"),
        ("x {'union': [{'named': 'ById'}, {'named': 'ByName'}]}", "[{'name': 'a', 'n': 1}]", "ByName(name:a,n:1)"),
        ("x Open", "[{'object_id': 1}]", "{object_id:1}"),
        ("x Held", "[{'default': 'a', 'other_key': 1}]", "{_default:a,more:{other_key:1}}"),
        ("x 'integer'", "['five']", "five"),
        ("x 'any'", "[{'n': [9007199254740993]}]", "{n:[BigInteger]}"),
        ("x {'native': {'kind': 'uuid'}}", "['123e4567-e89b-12d3-a456-426614174000']", "Uuid"),
    ]);
}

#[test]
#[rustfmt::skip]
fn a_file_takes_the_form_that_keeps_most_of_it() {
    const FILE: &str = "[{'$$file': {'name': 'a.txt', 'content_type': 'text/x', 'text': 'hi'}}]";
    const BYTES: &str = "{'native': {'kind': 'bytes'}}";
    let tuples = format!("x {{'union': [{BYTES}, {{'tuple': ['string', {BYTES}]}}, {{'tuple': ['string', {BYTES}, 'string']}}]}}");
    assert_table(&[
        (&tuples, FILE, "(a.txt,Bytes,text/x)"),
        (&tuples, "[{'$$bytes': 'AA=='}]", "Bytes"),
        (&format!("x {{'union': [{BYTES}, {{'native': {{'kind': 'file'}}}}]}}"), FILE, "File"),
        ("x Upload", FILE, "{data:Bytes,name:a.txt}"),
        ("x 'any'", FILE, "File"),
    ]);
}

#[test]
fn a_call_that_may_be_cancelled_gets_the_signal() {
    let parameters = "id! 'string'; options Options; transport Transport";
    assert_eq!(call(parameters, "{'id': 'x'}", true), "x _ {signal:Signal}");
    assert_eq!(call(parameters, "{'id': 'x'}", false), "x");
}

fn union(variants: &[&str]) -> String {
    let spelt = |own: &&str| match own.strip_prefix('@') {
        Some(kind) => format!("{{'native': {{'kind': '{kind}'}}}}"),
        None if own.starts_with(char::is_uppercase) => format!("{{'named': '{own}'}}"),
        None => (*own).to_owned(),
    };
    format!("x {{'union': [{}]}}", Vec::from_iter(variants.iter().map(spelt)).join(","))
}

#[test]
#[rustfmt::skip]
fn the_variant_of_a_union_that_fits_best_is_built() {
    const FILE: &str = "{'$$file': {'name': 'a', 'text': 'hi'}}";
    const PAIR: &str = "{'tuple': ['string', {'native': {'kind': 'bytes'}}]}";
    let table: [(&[&str], &str, &str); 33] = [
        (&["@decimal", "'integer'"], "1", "1"),
        (&["'integer'", "@decimal"], "1.5", "Decimal"),
        (&["@big_integer"], "'-12'", "BigInteger"),
        (&["@big_integer"], "1.5", "1.5"),
        (&["@bytes"], "12", "12"),
        (&["@date_time", "@date"], "'2024-01-02'", "Date"),
        (&["@date", "@date_time"], "'2024-01-02T03:04:05Z'", "DateTime"),
        (&["@date"], "'not a date'", "not a date"),
        (&["@date_time"], "'1.23456'", "1.23456"),
        (&["@time"], "'03:04:05.123456'", "Time"),
        (&["@uuid"], "'abc'", "abc"),
        (&["'number'"], "100000000000000000000", "100000000000000000000"),
        (&["{'set': 'integer'}"], "[1]", "<1>"),
        (&["{'tuple': ['any', 'any']}"], "[1, 2]", "(1,2)"),
        (&["{'tuple': ['any', 'any']}"], "[1, 2, 3]", "[1,2,3]"),
        (&["{'list': 'string'}", "{'set': 'integer'}"], "[1]", "<1>"),
        (&["{'set': 'integer'}", "{'list': 'any'}"], "[1, 2, 3]", "[1,2,3]"),
        (&["ById", "Cat"], "{'n': 1}", "Cat(n:1)"),
        (&["Cat", "ById"], "{'id': 'a'}", "ById(id:a)"),
        (&["Dog", "ById"], "{'kind': 'cat', 'born_at': null, 'id': 'a'}", "ById(id:a,kind:cat,born_at:null)"),
        (&["@bytes", "'any'"], FILE, "File"),
        (&["Tree"], "'a'", "a"),
        (&["Fish", "Cat"], "{'kind': 'cat', 'fins': 1}", "Cat(kind:cat,fins:1)"),
        (&["Cat", "Fish"], "{'kind': 'fish', 'age': 1}", "Fish(kind:Only.FISH,age:1)"),
        (&["Fish", "Animal"], "{'kind': 'animal', 'age': 1}", "Animal(kind:animal,age:1)"),
        (&["Animal", "Cat"], "{'kind': null, 'age': 1}", "Cat(kind:null,age:1)"),
        (&["Cat"], "{'other': 1, 'age': 1}", "Cat(age:1,other:1)"),
        (&["Swapped"], "{'b': 1}", "{a:1}"),
        (&["Both"], "{'pet': {'age': 1}}", "{pet:Cat(age:1)}"),
        (&["@path", "@stream", "@bytes"], FILE, "Path"),
        (&[PAIR], FILE, "(a,Bytes)"),
        (&["Part"], FILE, "Part(data:Bytes,name:a)"),
        (&[PAIR, "Upload", "@stream"], "{'$$bytes': 'AA=='}", "Stream"),
    ];
    for (variants, value, wanted) in table {
        assert_table(&[(&union(variants), &format!("[{value}]"), wanted)]);
    }
}

#[test]
#[rustfmt::skip]
fn further_inputs_go_to_the_parameter_that_is_meant_for_them() {
    assert_table(&[
        ("extra_body {'map': 'any'}", "{'colour': 1}", "MissingParameter: `f` has no parameter for `colour`"),
        ("_body {'map': 'any'}", "{'colour': 1}", "MissingParameter: `f` has no parameter for `colour`"),
        ("params {'map': 'any'}; kwargs keywords 'any'", "{'colour': 1}", "colour=1"),
        ("a either 'any'; more rest 'any'", "{'a': 1, 'more': [2, 3]}", "1 2 3"),
        ("a either 'any'; more rest 'any'", "{'a': 1}", "a=1"),
        ("a 'any' | a 'any'; b 'any'", "{'a': 1, 'b': 1, 'c': 1}", "MissingParameter: `f` has no parameter for `c`"),
        ("pet Pet", "{'kind': 'cat'}", "Pet(Cat(kind:cat))"),
        ("body {'map': 'any'}", "{'body': {'a': 1}}", "{a:1}"),
    ]);
    assert_eq!(call("at {'native': {'kind': 'date'}}; stop {'native': {'kind': 'signal'}}", "{}", true), "_ Signal");
}

#[test]
fn only_the_outermost_model_is_read_back() {
    for (parameter, input, place) in [
        ("x Owner", "[{'pet': {'age': 1}}]", "/input/0"),
        ("x Both", "[{'pet': {'age': 1}}]", "/input/0/pet"),
        ("x Pet", "[{'kind': 'cat'}]", "/input/0"),
    ] {
        let bound = bound(parameter, input, false).unwrap();
        assert_eq!(Vec::from_iter(bound.read_back.iter().map(|own| &own.0)), [place]);
        assert_eq!(format!("{:?}", bound.positional).matches("read_back: true").count(), 1, "{parameter}");
        assert!(format!("{:?}", bound.positional).contains(if parameter == "x Both" {
            "read_back: true }})"
        } else {
            "read_back: true }]"
        }));
    }
}
