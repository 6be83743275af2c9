//! Waits, secrets, steps and contracts, as the loader and the judge see them.

use crate::support::{HALF, assert_found, file, json, load, operation, play, request, try_load};
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use sdk_parity_core::bytes::to_base64;
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::half::script::Script;
use sdk_parity_core::json::Json;
use sdk_parity_core::judge::{self, Unchecked};
use sdk_parity_core::observation::{Observation, Outcome, Request, Traffic};
use sdk_parity_core::report::Row;

const GET: &str = "'expect': {'wire': {'method': 'GET', 'path': '/a'}}";

fn observed(fixtures: &Fixtures, request: Request, virtual_clock: bool) -> Observation {
    let traffic = Traffic { virtual_clock, ..play(fixtures, vec![request]).0 };
    Observation { traffic, outcome: Outcome::Result(Json::Null) }
}

#[test]
fn a_wait_is_exact_in_virtual_time_and_has_the_stated_tolerance_in_real_time() {
    let fixtures = operation("'expect': {'wire': {'method': 'GET', 'path': '/a', 'after_ms': 1000}}");
    let (soon, late) = (["wait /requests/0/after_ms: too soon"], ["wait /requests/0/after_ms: too late"]);
    let table: [(Option<u64>, bool, &[&str]); 8] = [
        (Some(1000), true, &[]),
        (Some(999), true, &soon),
        (Some(1001), true, &late),
        (Some(980), false, &[]),
        (Some(979), false, &soon),
        (Some(1350), false, &[]),
        (Some(1352), false, &late),
        (None, false, &["capability: cannot time"]),
    ];
    for (waited_ms, is_virtual, wanted) in table {
        let sent = Request { waited_us: waited_ms.map(|time| time * 1000), ..request("GET /a") };
        let row = judge::verdict(&fixtures, 0, HALF, &observed(&fixtures, sent, is_virtual));
        assert_found(&row, wanted, &format!("{waited_ms:?}"));
    }
}

#[test]
fn a_body_that_version_1_leaves_unchecked_must_not_vary() {
    let fixtures = load(&file(1, "", "'expect': {'wire': {'method': 'POST', 'path': '/a'}}"));
    let residue = |body: &str| {
        let observation = observed(&fixtures, request(&format!("POST /a\n\n{body}")), false);
        Unchecked::of(&fixtures.operations[0], HALF, &observation)
    };
    assert_eq!(residue("1").variation(&residue("1"), 2), None);
    assert_eq!(residue("1").variation(&residue("2"), 2).unwrap().path, "/requests/0/body");
}

#[test]
fn what_cannot_be_played_is_refused_with_its_cause() {
    let contract = |entry: &str| format!("{GET}, 'contracts': [{entry}]");
    for (keys, words) in [
        ("'clock': '2030-01-01', 'expect': {}".to_owned(), "not a time in UTC"),
        ("'seed': -1, 'expect': {}".into(), "whole number"),
        ("'secrets': ['apikey'], 'expect': {}".into(), "did you mean `api_key`"),
        ("'secrets': ['port'], 'expect': {}".into(), "6 characters or more"),
        ("'fakes': {'f': [{'args': 1}]}, 'expect': {}".into(), "list of the call"),
        ("'fakes': {'f': [{'returns': 1, 'throws': 'x'}]}, 'expect': {}".into(), "cannot stand beside"),
        ("'fakes': {'f': [{'args': [{'$$ref': 'x'}]}]}, 'expect': {}".into(), "nothing captures"),
        ("'expect': {'wire': {'method': 'GET', 'path': '/a', 'after_ms': '1'}}".into(), "whole milliseconds"),
        ("'steps': []".into(), "has no call"),
        ("'steps': [{'advance_ms': 1}]".into(), "has no call"),
        ("'steps': [{}], 'expect': {}".into(), "`expect` cannot stand beside `steps`"),
        ("'steps': [{'advance_ms': 1, 'input': 1}]".into(), "cannot stand beside `advance_ms`"),
        ("'steps': [{'cancel': 'after_send', 'crash': 'after_send'}]".into(), "cannot stand beside"),
        ("'steps': [{'cancel': 'before_send'}]".into(), "cannot be cancelled"),
        ("'steps': [{'crash': {'at': 'x', 'nth': 0}}]".into(), "from 1"),
        ("'steps': [{'crash': 'x', 'expect': {'result': 1}}]".into(), "crashes has no `result`"),
        (
            "'steps': [{'input': {'$$ref': 'a'}, 'expect': {'result': {'$$capture': 'a'}}}]".into(),
            "no earlier step",
        ),
        (contract("'retry_after'"), "not allowed here"),
        (contract("'max_attempts'"), "needs `attempts`"),
        (contract("'invalid_input'"), "needs the `input`"),
        (contract("'denied'"), "deny the call"),
        (contract("'stable_error_code'"), "needs the `code`"),
        (contract("'no_secret_leak'"), "needs `secrets`"),
        (contract("{'contract': 'no_retry_on_400', 'attempts': 2}"), "has no `attempts`"),
        (contract("{'contract': 'idempotency_key', 'attempts': 1}"), "from 2"),
        (contract("'no_retry_on_400', 'no_retry_on_400'"), "two operations are named"),
        ("'expect': {}, 'contracts': ['no_retry_on_400']".into(), "first exchange"),
        ("'steps': [{}], 'contracts': ['cancelled_first']".into(), "no `steps`"),
    ] {
        let error = try_load(&file(2, "", &keys)).map(drop).expect_err(&keys).to_string();
        assert!(error.contains(words) && error.contains("fixtures.json:3:"), "{keys}: {error}");
    }
    assert!(try_load(&file(1, "", "'clock': '2030-01-01T00:00:00Z', 'expect': {}")).is_err());
}

#[test]
fn a_mismatch_is_placed_at_its_step_or_its_contract() {
    let fixtures = operation(&format!("{GET}, 'contracts': [\n'no_retry_on_400',\n'retry_after_date']"));
    let lines: Vec<_> = fixtures.operations.iter().map(|each| fixtures.line_in(each, "/expect")).collect();
    assert_eq!(lines, [3, 4, 5]);
    let fixtures = operation("'steps': [\n{},\n{'expect': {'result': {\n'a': 1}}}]");
    let scenario = &fixtures.operations[0];
    assert_eq!(fixtures.line_in(scenario, &scenario.place_of("/steps/1/result/a")), 6);
}

fn returning(secret: &str, text: &str) -> Row {
    let keys = format!("'config': {{'pass': {}}}, 'secrets': ['pass'], 'expect': {{}}", Json::from(secret));
    let traffic = Traffic { exposed: Some(Vec::new()), ..Traffic::default() };
    let result = Json::object([("text", text.into()), (text, json("1"))]);
    judge::verdict(&operation(&keys), 0, HALF, &Observation { traffic, outcome: Outcome::Result(result) })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 16, rng_seed: RngSeed::Fixed(7), ..ProptestConfig::default() })]

    #[test]
    fn a_secret_is_found_and_masked_in_each_spelling_and_its_neighbour_is_not(
        secret in "[a-zA-Z0-9+/= ?>é]{10,16}",
        before in "[a-z:]{0,5}",
    ) {
        let base64 = to_base64(format!("{before}{secret}!").as_bytes());
        let escaped: String = secret.bytes().map(|byte| format!("%{byte:02x}")).collect();
        let url_safe = base64.replace('+', "-").replace('/', "_");
        for text in [format!("{before}{secret}"), escaped.to_uppercase(), escaped.replace('%', "%25"), url_safe, base64] {
            let row = returning(&secret, &text);
            prop_assert!(row.mismatches.iter().any(|each| each.path == "/result/text"), "{text}");
            prop_assert!(!serde_json::to_string(&row).unwrap().contains(&text));
        }
        let neighbour: String = secret.chars().take(5).chain(['#']).chain(secret.chars().skip(6)).collect();
        assert_found(&returning(&secret, &neighbour), &["result /result"], &neighbour);
    }
}

#[test]
fn varying_a_scenarios_input_varies_its_first_call() {
    let mut scenario =
        operation("'steps': [{'advance_ms': 1}, {'input': 1}, {'input': 2}]").operations.remove(0);
    scenario.input = json("9");
    let script = Script::of(&scenario, HALF);
    let inputs: Vec<_> = script.steps.iter().filter_map(|step| Some(step.call()?.input.clone())).collect();
    assert_eq!(inputs, [json("9"), json("2")]);
}
