//! Each place in which a secret is looked for.

use crate::support::{HALF, json, operation, play, request};
use sdk_parity_core::judge;
use sdk_parity_core::observation::{Observation, Outcome, Request, ScenarioLog, Traffic};
use sdk_parity_core::report::Code;

fn leaks(keys: &str, requests: Vec<Request>, outcome: Outcome, exposed: &[&str]) -> Vec<String> {
    let config = "'config': {'a': 'secret-a', 'pin': '12345678'}, 'secrets': ['a', 'pin']";
    let fixtures = operation(&format!("{config}, {keys}"));
    let traffic = Traffic {
        exposed: Some(exposed.iter().map(|text| ("/logs".to_owned(), (*text).to_owned())).collect()),
        scenario: Some(ScenarioLog::default()),
        ..play(&fixtures, requests).0
    };
    let found = judge::mismatches(&fixtures.operations[0], HALF, &Observation { traffic, outcome });
    found.into_iter().filter(|own| own.code == Code::SecretLeak).map(|own| own.path).collect()
}

#[test]
fn a_secret_is_found_once_at_each_place_of_an_ending() {
    let returned = |text| Outcome::Result(json(text));
    let found = |keys, outcome, exposed| leaks(keys, Vec::new(), outcome, exposed);
    let result = returned("['secret-a', 12345678, {'secret-a': 1}, 'other']");
    assert_eq!(found("'expect': {}", result, &[]), ["/result/0", "/result/1", "/result/2"]);
    let threw = Outcome::Error { error: json("'secret-a'"), items: Some(json("['secret-a']")), stack: None };
    assert_eq!(found("'expect': {}", threw, &[]), ["/result/0", "/error"]);
    assert_eq!(found("'steps': [{}]", returned("[{'result': 'secret-a'}]"), &[]), ["/steps/0/result"]);
    assert_eq!(found("'expect': {}", returned("1"), &["secret-a", "secret-a", "12345678"]), ["/logs"; 2]);
}

#[test]
fn a_request_may_hold_a_secret_but_in_its_url_or_after_a_redirect_to_another_origin() {
    let keys = "'exchanges': [{'reply': {'status': 302}}, {}], 'expect': {}";
    let found = |target: &str, origin: &str| {
        let first = request(&format!("GET {target}\nx-key: secret-a"));
        let second = Request { origin: origin.into(), ..request("POST /\nx-key: secret-a\n\nsecret-a") };
        leaks(keys, vec![first, second], Outcome::Result(json("1")), &[])
    };
    assert_eq!(found("/", "http://api.test"), [""; 0]);
    assert_eq!(found("/?k=secret-a", "http://api.test"), ["/requests/0/url"]);
    assert_eq!(found("/", "http://control.test"), ["/requests/1/headers/x-key", "/requests/1/body"]);
}
