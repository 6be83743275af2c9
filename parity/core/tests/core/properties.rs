//! Seeded properties of the parser and the judge.

use crate::support::{HALF, file, json, load, operation, request, try_load, verdict};
use proptest::collection::{btree_map, vec};
use proptest::prelude::*;
use proptest::sample::{Index, select};
use proptest::test_runner::{Config, RngSeed};
use sdk_parity_core::bytes::Bytes;
use sdk_parity_core::explain::{self, Paint};
use sdk_parity_core::fixture::{Fixtures, Scope};
use sdk_parity_core::json::{Json, Map, pointer};
use sdk_parity_core::judge::Comparison;
use sdk_parity_core::observation::{Outcome, Request};
use sdk_parity_core::pattern::Pattern;
use sdk_parity_core::report::Code;
use sdk_parity_core::source::Source;

fn value() -> impl Strategy<Value = Json> {
    let number = (any::<i128>(), 0..127_u32, -400..400)
        .prop_map(|(digits, shift, exponent)| json(&format!("{}e{exponent}", digits >> shift)));
    let text = || vec(any::<char>(), 0..5).prop_map(String::from_iter);
    let leaf = prop_oneof![
        Just(Json::Null),
        any::<bool>().prop_map(Json::from),
        number,
        text().prop_map(Json::from)
    ];
    leaf.prop_recursive(4, 24, 5, move |inner| {
        prop_oneof![
            vec(inner.clone(), 0..5).prop_map(Json::Array),
            btree_map(text(), inner, 0..5).prop_map(Json::object)
        ]
    })
}

/// The same value with its keys reversed, its strings escaped and its decimal points moved.
fn respelt(value: &Json, zeros: usize) -> String {
    let escaped = |text: &str| {
        format!("\"{}\"", String::from_iter(text.encode_utf16().map(|unit| format!("\\u{unit:04X}"))))
    };
    match value {
        Json::Number(number) => {
            let (digits, exponent) = number.as_str().split_once('e').unwrap();
            let (sign, digits) = digits.split_at(usize::from(digits.starts_with('-')));
            let exponent = exponent.parse::<i64>().unwrap() + (zeros + digits.len()) as i64;
            format!("{sign}0.{0}{digits}{0}E{exponent:+}", "0".repeat(zeros))
        }
        Json::String(text) => escaped(text),
        Json::Array(items) => {
            format!("[ {}\n]", Vec::from_iter(items.iter().map(|item| respelt(item, zeros))).join("\t,"))
        }
        Json::Object(entries) => {
            let members = entries
                .iter()
                .rev()
                .map(|(key, item)| format!("{} : {}", escaped(key), respelt(item, zeros)));
            format!("{{{}}}", Vec::from_iter(members).join(",\r\n"))
        }
        other => other.to_string(),
    }
}

fn places(value: &Json, at: String) -> Vec<String> {
    let children: Vec<(String, &Json)> = match value {
        Json::Array(items) => {
            items.iter().enumerate().map(|(index, item)| (index.to_string(), item)).collect()
        }
        Json::Object(entries) => entries.iter().map(|(key, item)| (key.clone(), item)).collect(),
        _ => Vec::new(),
    };
    let below = children.into_iter().flat_map(|(step, child)| places(child, pointer::join(&at, &step)));
    below.chain([at.clone()]).collect()
}

/// Makes the smallest change to the value, and gives the step to it if it lies one level down.
fn change(value: &mut Json, grow: bool) -> Option<String> {
    match value {
        Json::Array(items) if grow || items.is_empty() => {
            items.push(Json::Null);
            return Some((items.len() - 1).to_string());
        }
        Json::Array(items) => return items.pop().map(|_| items.len().to_string()),
        Json::Object(entries) if grow || entries.is_empty() => {
            entries.insert("a/new~key".into(), Json::Null);
            return Some("a/new~key".into());
        }
        Json::Object(entries) => return entries.shift_remove_index(0).map(|(key, _)| key),
        Json::Number(number) if grow => {
            *value = json(&number.as_str().replace('e', ".000000000000000000001e"))
        }
        Json::String(text) if grow => text.push(' '),
        Json::Bool(flag) if grow => *flag = !*flag,
        other => *other = other.to_string().into(),
    }
    None
}

fn differences(expected: &Pattern, actual: &Json) -> Vec<String> {
    let mut captures = Map::default();
    let mut comparison = Comparison::new(HALF, &mut captures);
    comparison.check(Code::Result, "", expected, Some(actual));
    let accepted = comparison.accepts(expected, Some(actual));
    let paths: Vec<String> = comparison.into_mismatches().into_iter().map(|mismatch| mismatch.path).collect();
    assert_eq!(accepted, paths.is_empty(), "a trial and a report disagree");
    paths
}

fn can_pair(elements: &[Pattern], items: &[Json]) -> bool {
    let Some((first, rest)) = elements.split_first() else { return items.is_empty() };
    (0..items.len()).any(|index| {
        differences(first, &items[index]).is_empty()
            && can_pair(rest, &[&items[..index], &items[index + 1..]].concat())
    })
}

fn element() -> impl Strategy<Value = Pattern> {
    (0..4, -1..3).prop_map(|(low, width)| {
        let text =
            if width < 0 { format!("{low}.0") } else { format!("{{'$$range': [{low}, {}]}}", low + width) };
        Scope { version: 2, config: None }.pattern(&json(&text)).unwrap()
    })
}

const TOKENS: &[&str] = &[
    "{", "}", "[", "]", ",", ":", "\"", "\\", "\\u", "d83d", "\"a\"", "0", "1", "-", "+", ".", "e", "true",
    "null", " ", "\n", "\t", "/", "/*", "*/", "é", "\u{feff}", "\u{c}",
];
const RICH: &str = "'input': {'f': {'$$file': {'name': 'n', 'text': 't'}}}, 'known': {'a': {'reason': 'r', 'at': ['/result']}},
    'exchanges': [{'any_order': [{'wire': {'method': 'PUT', 'segments': [{'$$capture': 'c'}], 'query': {'q': ['1']},
        'headers': [{'h': {'$$template': '{port}'}}], 'multipart': [{'name': 'a', 'json': {'$$unordered': [{'$$range': [1, 2]}]}}]},
        'reply': {'status': 200, 'body': {'$$ref': 'c'}}}, {'reply': {'events': [{'data': 1}], 'fault': 'hang'}}]}],
    'cases': {'r': {'expect': {'result': {'$$by_half': {'*': {'$$regex': 'a'}}, 'reason': 'r'}}}}";
const MULTIPART: &[u8] =
    b"--B\r\nContent-Disposition: form-data; name=\"a\\\"\"; filename=b\r\n\r\n[1]\r\n--B--\r\n";

/// Whatever the request is, there is a verdict and it can be shown.
fn judge_and_explain(fixtures: &Fixtures, request: Request) -> String {
    explain::row(&verdict(fixtures, vec![request], Outcome::Result(Json::Null)), "f", Paint(false))
}

proptest! {
    #![proptest_config(Config { cases: 500, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_value_matches_itself_however_it_is_spelt(value in value(), zeros in 0..4_usize) {
        let other = Json::parse(&respelt(&value, zeros)).unwrap();
        prop_assert!(differences(&Pattern::literal(&value), &other).is_empty());
        prop_assert_eq!(value.canonical(), other.canonical());
        prop_assert_eq!(Json::parse(&value.to_string()).unwrap(), other);
    }

    #[test]
    fn any_one_change_is_caught_at_its_path(value in value(), place: Index, grow: bool) {
        let place = place.get(&places(&value, String::new())).clone();
        let mut changed = value.clone();
        let step = change(changed.at_mut(&place).unwrap(), grow);
        let wanted = step.map_or(place.clone(), |step| pointer::join(&place, &step));
        prop_assert_eq!(differences(&Pattern::literal(&value), &changed), [wanted]);
        prop_assert_ne!(value.canonical(), changed.canonical());
    }

    #[test]
    fn numbers_order_as_integers_do(left in -2000..2000_i64, right in -20..20_i64) {
        let (Json::Number(small), Json::Number(large)) = (json(&format!("{left}e-2")), json(&format!("{right}.0"))) else { unreachable!() };
        prop_assert_eq!(small.cmp(&large), left.cmp(&(right * 100)));
    }

    #[test]
    fn the_parser_agrees_with_serde_json(value in value(), at: Index, cut in 0..2_usize, tokens in vec(select(TOKENS), 0..3)) {
        let mut text: Vec<char> = value.to_string().chars().collect();
        let at = at.index(text.len());
        text.splice(at..at + cut, tokens.concat().chars());
        let text = String::from_iter(text);
        let is_grammatical = serde_json::from_str::<serde::de::IgnoredAny>(&text).is_ok();
        match Json::parse(&text) {
            Ok(ours) => {
                prop_assert!(is_grammatical, "{text}");
                let theirs = |text: &str| serde_json::from_str::<serde_json::Value>(text).ok();
                prop_assert_eq!(theirs(&ours.to_string()), theirs(&text));
            }
            Err(error) => {
                let on_purpose = ["is repeated", "surrogate", "18 digits"].iter().any(|words| error.message.contains(words));
                prop_assert!(!is_grammatical || on_purpose, "{text}: {error}");
            }
        }
    }

    #[test]
    fn a_body_passes_only_if_its_parsed_value_would(value in value(), at: Index, cut in 0..2_usize, tokens in vec(select(TOKENS), 0..2)) {
        let mut text: Vec<char> = value.to_string().chars().collect();
        let at = at.index(text.len() + 1);
        text.splice(at..text.len().min(at + cut), tokens.concat().chars());
        let text = String::from_iter(text);
        let wire = "'expect': {'wire': {'method': 'PUT', 'path': '/', 'body': {'$$literal': BODY}}}";
        let fixtures = load(&file(2, "", wire).replace("BODY", &value.to_string()));
        let request = Request { body: Bytes(text.clone().into()), ..request("PUT /") };
        let passes = verdict(&fixtures, vec![request], Outcome::Result(Json::Null)).mismatches.is_empty();
        prop_assert_eq!(passes, Json::parse(&text) == Ok(value), "{}", text);
    }

    #[test]
    fn unordered_agrees_with_brute_force(pairs in vec((element(), 0..4_usize), 0..6), spare in vec(0..4_usize, 0..2), shuffle: bool) {
        let (elements, mut items): (Vec<Pattern>, Vec<usize>) = pairs.into_iter().unzip();
        items.extend(spare.into_iter().filter(|_| shuffle));
        let items: Vec<Json> = items.into_iter().map(Json::from).collect();
        let wanted = can_pair(&elements, &items);
        prop_assert_eq!(differences(&Pattern::Unordered(elements), &Json::Array(items)).is_empty(), wanted);
    }

    #[test]
    fn any_bytes_give_an_error_with_a_place(tokens in vec(select(TOKENS), 0..12), noise in vec(any::<u8>(), 0..3)) {
        let bytes = [tokens.concat().into_bytes(), noise].concat();
        let error = Source::decode("f", bytes).and_then(Fixtures::load).unwrap_err();
        prop_assert!(error.position.is_some(), "{error}");
    }

    #[test]
    fn a_file_with_any_value_anywhere_is_judged_or_refused(place: Index, donor: Index, value in proptest::option::of(value())) {
        let mut document = Json::parse(&file(2, "", RICH)).unwrap();
        let places = places(&document, String::new());
        let value = value.unwrap_or_else(|| document.at(donor.get::<String>(&places)).unwrap().clone());
        *document.at_mut(place.get::<String>(&places)).unwrap() = value;
        match try_load(&document.to_string()) {
            Ok(fixtures) => prop_assert!(judge_and_explain(&fixtures, request("PUT /a")).contains("[python]")),
            Err(error) => prop_assert!(error.position.is_some(), "{error}"),
        }
    }

    #[test]
    fn a_damaged_request_fails_without_a_panic(at: Index, noise in vec(any::<u8>(), 0..4), target in vec(any::<char>(), 0..8),
        key in select(&["body", "lines", "form", "multipart"][..]), coding in select(&["identity", "identity", "gzip", "deflate", "br", "zstd"][..]),
    ) {
        let mut body = MULTIPART.to_vec();
        let at = at.index(body.len());
        body.splice(at..=at, noise);
        let fixtures = operation(&format!("'expect': {{'wire': {{'method': 'PUT', 'segments': ['a'], '{key}': {{'$$any': true}}}}}}"));
        let head = request(&format!("PUT /\ncontent-type: multipart/form-data; boundary=B\ncontent-encoding: {coding}"));
        let request = Request { target: String::from_iter(target), body: Bytes(body), ..head };
        prop_assert!(judge_and_explain(&fixtures, request).starts_with("FAIL"));
    }
}

#[test]
fn the_file_that_gets_damaged_is_sound() {
    assert_eq!(load(&file(2, "", RICH)).operations[0].exchanges.len(), 2);
}
