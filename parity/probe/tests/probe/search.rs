//! What the search finds, how it shrinks that, and what it leaves out.

use crate::fake::{Client, Sdk, escaped, probe, seed, shown};
use sdk_parity_core::json::Json;
use sdk_parity_core::report::finding::Rank;

const FIND: &str = "'input': {'limit': 20, 'text': 'the'}";

fn divergences(keys: &str, sdk: Sdk) -> Vec<String> {
    shown(&probe(&seed(keys), sdk).findings.divergences)
}

fn find(client: &mut Client, drops_limit: bool) -> Option<Json> {
    let (limit, text) = (client.input.get("limit")?.as_u64()?, escaped(client.text("text")?, ""));
    client.send(&if drops_limit { format!("/?text={text}") } else { format!("/?text={text}&limit={limit}") })
}

fn has_no_limit(client: &Client) -> bool {
    client.is_b && client.input.get("limit") == Some(&0.into())
}

#[test]
fn halves_that_agree_give_no_finding_though_each_call_has_its_own_id() {
    let findings = probe(&seed(FIND), |client| {
        client.headers.push(("x-id".into(), format!("{:08}", client.calls * 7919)));
        find(client, false)
    })
    .findings;
    assert_eq!((shown(&findings.divergences), shown(&findings.violations)), (vec![], vec![]));
    assert!(findings.inputs_tried > Some(200) && findings.search.unwrap().untried == 0);
}

#[test]
fn one_flaw_is_one_likely_finding() {
    let found = probe(&seed(FIND), |client| find(client, has_no_limit(client))).findings.divergences;
    assert_eq!(shown(&found), ["limit = 0 at /requests/0/query/limit"]);
    assert_eq!(found[0].rank, Some(Rank::Likely));
}

#[test]
fn changes_that_show_nothing_alone_are_combined() {
    let found =
        divergences(FIND, |client| find(client, has_no_limit(client) && client.text("text") == Some("")));
    assert_eq!(found, ["limit = 0, text = \"\" at /requests/0/query/limit"]);
}

#[test]
fn a_long_list_is_shrunk_to_the_length_that_matters() {
    let found = divergences("'input': {'tags': ['x']}", |client| {
        let count = client.input.get("tags")?.as_array()?.len();
        Some(if client.is_b { count.min(100) } else { count }.into())
    });
    assert_eq!(found, ["tags has 101 elements at /result"]);
}

#[test]
fn another_time_zone_is_tried_and_the_locale_that_came_with_it_is_dropped() {
    let found = divergences(FIND, |client| {
        Some((client.is_b && client.environment.contains(&("TZ", "Pacific/Chatham"))).into())
    });
    assert_eq!(found, ["TZ=Pacific/Chatham at /result"]);
}

#[test]
fn an_error_status_comes_before_the_seeds_reply() {
    let found = divergences("'response': {}", |client| {
        let (status, _) = client.get("/");
        (status < 400 || (client.is_b && status == 409)).then_some(Json::Null)
    });
    assert_eq!(found, ["reply is a 409 with a JSON error at /error"]);
}

#[test]
fn what_the_seed_already_shows_is_left_to_diff() {
    let findings = probe(&seed(FIND), |client| find(client, client.is_b)).findings;
    assert_eq!((findings.divergences.len(), findings.search.unwrap().in_seeds), (0, 1));
}

#[test]
fn what_does_not_show_again_is_not_reported() {
    assert_eq!(divergences(FIND, |client| find(client, client.calls == 41)), [""; 0]);
}

#[test]
fn an_input_that_the_schema_refuses_is_not_tried() {
    let keys = format!("{FIND}, 'input_schema': {{'properties': {{'limit': {{'minimum': 1}}}}}}");
    assert_eq!(divergences(&keys, |client| find(client, has_no_limit(client))), [""; 0]);
}
