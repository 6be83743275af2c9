//! The verdict, summary and notes of a comparison.

use super::diff::compared;
use super::fake::{Pair, fixtures};
use sdk_parity_core::compare::diff::diff;
use sdk_parity_core::compare::finding::{Findings, Search};
use sdk_parity_core::report::listing::Listed;

fn notes(found: &Findings) -> Vec<String> {
    found.listing().notes.iter().map(|(label, text)| format!("{label}: {text}")).collect()
}

#[test]
#[rustfmt::skip]
fn only_a_clean_comparison_of_something_holds() {
    let wrong_host = "GET /\nhost: other.test";
    for (a, b, holds, summary) in [
        ("GET /", "GET /", [true, true], "0 divergences in 1 operation"),
        ("GET /!", "GET /%21", [true, false], "0 divergences, 1 spelling in 1 operation"),
        ("GET /?a=b+c&d=e+f", "GET /?a=b%20c&d=e%20f", [true, false], "0 divergences, 1 spelling in 1 operation"),
        ("GET /?a=1&b=1", "GET /?a=2&b=2", [false, false], "2 divergences in 1 operation"),
        (wrong_host, wrong_host, [false, false], "0 divergences, 1 violation in 1 operation"),
    ] {
        let mut found = compared("", a, b);
        let ok = [false, true].map(|strict| {
            found.conclude(strict);
            found.ok
        });
        assert_eq!((ok, found.listing().summary.as_str()), (holds, summary));
    }
    let mut pair = Pair::of("GET /", "GET /");
    pair.halves[1].profile.unsupported.insert("clock".into(), "none".into());
    assert_eq!(pair.halves.each_ref().map(|own| own.has_clock()), [true, false]);
    let mut found = diff(&fixtures("'requires': ['clock']"), &[0], &mut pair);
    found.conclude(false);
    assert_eq!((found.ok, found.listing().summary.as_str()), (false, "nothing could be compared; 1 operation skipped"));
}

#[test]
fn a_url_and_a_spelling_are_shown_as_sent_and_other_values_as_json() {
    for (a, b, wanted) in [
        ("GET /a", "GET /b", ["http://api.test/a", "http://api.test/b"]),
        ("GET /?a=b+c", "GET /?a=b%20c", ["a=b+c", "a=b%20c"]),
        ("GET /?a=1", "GET /", ["\"1\"", "(absent)"]),
        ("return 1", "throw no", ["(no error)", r#"{"message":"no"}"#]),
    ] {
        let listing = compared("", a, b).listing();
        assert_eq!(Vec::from_iter(listing.findings[0].values.iter().map(|(_, own)| own.to_string())), wanted);
    }
}

#[test]
fn the_notes_say_what_was_left_out() {
    assert_eq!(
        notes(&compared("", "GET /?a=<hex>", "GET /?a=<hex>")),
        ["unstable, so the part that changes is not compared: /requests/0/query/a"]
    );
    let mut found = compared("", "GET / THEN GET /", "GET / THEN GET /");
    found.search = Some(Search::default());
    assert_eq!(notes(&found), [""; 0]);
    found.search = Some(Search {
        in_seeds: 1,
        untried: 2,
        untried_by_part: [("inputs", 2)].into(),
        never_varied: vec!["id".into()],
        unsupported: [("clock", 3)].into(),
        ..Search::default()
    });
    let labels = Vec::from_iter(found.listing().notes.iter().map(|own| own.0));
    assert_eq!(labels, ["left out", "not tried", "never varied", "not tried, since halves lack it"]);
}

#[test]
fn halves_that_all_run_past_their_replies_are_told_so() {
    let has_hint = |keys, other| {
        let found = super::diff::adjusted(keys, "GET /", other, |side, own| {
            own.outcome = sdk_parity_core::observation::Outcome::Result(side.into())
        });
        Vec::from_iter(
            found
                .divergences
                .iter()
                .map(|own| own.detail.as_ref().is_some_and(|own| own.contains("no reply"))),
        )
    };
    assert_eq!(has_hint("'exchanges': []", "GET /a"), [false, true]);
    assert_eq!(has_hint("'exchanges': [{}]", "GET /a"), [false, false]);
}
