//! A string must arrive whole in its place, even if both halves get that wrong.

use crate::fake::{Sdk, escaped, probe, seed, shown};

const BREAKS_OUT: [&str; 1] = ["id = \"a/b?c#d\" at /requests/0/url"];

fn violations(id: &str, sdk: Sdk) -> Vec<String> {
    shown(&probe(&seed(&format!("'input': {{'id': '{id}'}}, 'response': {{}}")), sdk).findings.violations)
}

#[test]
fn a_name_may_span_segments_at_the_end_of_the_path_or_where_the_seeds_does() {
    let at_the_end: Sdk = |client| client.send(&format!("/bucket/{}", escaped(client.text("id")?, "/")));
    let inside: Sdk = |client| client.send(&format!("/{}/tags", escaped(client.text("id")?, "/")));
    for (id, sdk) in [("photo", at_the_end), ("2030/photo", at_the_end), ("2030/photo", inside)] {
        assert_eq!(violations(id, sdk), [""; 0], "{id}");
    }
    assert_eq!(violations("photo", inside), BREAKS_OUT);
}

#[test]
fn a_name_that_spans_segments_must_not_reach_the_query() {
    for id in ["photo", "2030/photo"] {
        let sdk: Sdk = |client| client.send(&format!("/bucket/{}", escaped(client.text("id")?, "/?")));
        assert_eq!(violations(id, sdk), BREAKS_OUT, "{id}");
    }
}

#[test]
fn a_dot_segment_that_the_client_resolves_is_reported() {
    let found = violations("photo", |client| match client.text("id")? {
        ".." => client.send("/"),
        id => client.send(&format!("/bucket/{}", escaped(id, "/"))),
    });
    assert_eq!(found, ["id = \"..\" at /requests/0/url"]);
}
