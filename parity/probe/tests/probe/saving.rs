//! `--save`: a saved operation fails for the new reason, and for no other.

use crate::fake::{Client, Sdk, diff, probe, seed, shown};
use sdk_parity_core::fixture::{Fixtures, written};
use sdk_parity_core::json::Json;
use sdk_parity_probe::save;

const HEADER: &str = "/requests/0/headers/x-old";

/// `b` always sends a header that `a` does not, and drops a limit of 0.
fn drops_zero(client: &mut Client) -> Option<Json> {
    client.headers.extend(client.is_b.then(|| ("x-old".into(), "1".into())));
    let limit = client.input.get("limit")?.as_u64()?;
    client.send(&if client.is_b && limit == 0 { "/".into() } else { format!("/?limit={limit}") })
}

fn saved(keys: &str, sdk: Sdk) -> Fixtures {
    let fixtures = seed(&format!("'input': {{'limit': 20}}, {keys}"));
    fixtures.edited(&save::add(&fixtures, &probe(&fixtures, sdk).operations).unwrap().edits).unwrap()
}

#[test]
fn known_covers_the_old_difference_and_not_the_new_one() {
    let at = |path: &str| format!("{{'reason': 'old', 'at': ['{path}']}}");
    for (known, path) in [
        (at(HEADER), HEADER),
        (at("/requests/0/headers"), "/requests/0/headers"),
        (at("/requests/0"), HEADER),
        ("'old'".to_owned(), HEADER),
    ] {
        let fixtures = saved(&format!("'known': {{'b': {known}}}"), drops_zero);
        assert_eq!(fixtures.operations[1].known["b"].at, [path], "{known}");
        let findings = diff(&fixtures, 1, drops_zero);
        assert_eq!(shown(&findings.divergences), ["seed at /requests/0/query/limit"], "{known}");
        assert_eq!(findings.accepted.len(), 1, "{known}");
    }
}

#[test]
fn a_path_at_which_the_variation_does_not_differ_is_left_out() {
    let fixtures =
        saved(&format!("'known': {{'b': {{'reason': 'old', 'at': ['{HEADER}', '/result']}}}}"), |client| {
            drops_zero(client)?;
            Some((client.is_b && client.input.get("limit") == Some(&20.into())).into())
        });
    assert_eq!(fixtures.operations[1].known["b"].at, [HEADER]);
}

#[test]
fn known_follows_a_request_into_its_retry() {
    let sdk: Sdk = |client| {
        client.headers.extend(client.is_b.then(|| ("x-old".into(), "1".into())));
        let is_retried = client.get("/").0 == 503 && client.get("/").0 == 200;
        Some((client.is_b && is_retried).into())
    };
    let fixtures = saved(&format!("'known': {{'b': {{'reason': 'old', 'at': ['{HEADER}']}}}}"), sdk);
    assert_eq!(shown(&diff(&fixtures, 1, sdk).divergences), ["seed at /result"]);
}

#[test]
fn the_seeds_other_keys_are_kept_but_for_those_about_its_expectation() {
    let keys = "'input_schema': {'type': 'object'}, 'x-owner': 'search', 'timeout_ms': 900, 'config': {'retries': 1},
        'accept_survivors': {'/result': 'r'}, 'expect': {'wire': {'method': 'GET', 'path': '/'}}";
    let fixtures = saved(keys, drops_zero);
    let [old, new] = [0, 1].map(|index| written::operation(&fixtures.operations[index]));
    for key in ["input_schema", "x-owner", "timeout_ms", "config"] {
        assert_eq!(new.get(key), old.get(key), "{key}");
    }
    assert_eq!((new.get("expect"), new.get("accept_survivors")), (None, None));
}
