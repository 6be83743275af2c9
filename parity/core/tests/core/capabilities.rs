//! What a half's profile excuses, and what it gets blamed for.

use crate::support::{assert_found, operation, quoted};
use sdk_parity_core::half::Profile;
use sdk_parity_core::report::Status;

fn profile(keys: &str) -> Profile {
    serde_json::from_str(&quoted(&format!("{{{keys}}}"))).unwrap()
}

#[test]
fn unsupported_excuses_only_an_operation_that_needs_the_capability() {
    let table = [
        ("sse", "'requires': ['sse']", true),
        ("sse", "'requires': ['other']", false),
        ("op", "'input': 1", false),
        ("faults", "'transport': 'error'", true),
        ("faults", "'response': 1", false),
        ("streaming", "'exchanges': [{'reply': {'chunks': [{'text': 'a', 'delay_ms': 1}]}}]", true),
        ("streaming", "'exchanges': [{'reply': {'chunks': ['a']}}]", false),
        ("raw_target", "'expect': {'wire': {'method': 'GET', 'path': '/a/%2E.'}}", true),
        ("raw_target", "'expect': {'wire': {'method': 'GET', 'path': '/a.b'}}", false),
    ];
    for (capability, keys, excused) in table {
        let half = profile(&format!("'handlers': ['op'], 'unsupported': {{'{capability}': 'why'}}"));
        let status = half.preempt(&operation(keys), 0).map(|row| row.status);
        assert_eq!(status, excused.then_some(Status::Unsupported), "{capability} {keys}");
    }
}

#[test]
fn a_misnamed_handler_is_both_missing_and_unused() {
    let (half, fixtures) = (profile("'handlers': ['Op']"), operation("'expect': {}"));
    assert_found(&half.preempt(&fixtures, 0).unwrap(), &["missing_handler: `Op`"], "missing");
    assert_found(&half.audit(&fixtures)[0], &["unused_handler: `Op`"], "unused");
}

#[test]
fn capabilities_that_make_no_sense_fail_the_half() {
    let fixtures = operation("'requires': ['sse']");
    let audit = |keys| profile(&format!("'handlers': ['op'], {keys}")).audit(&fixtures);
    assert!(audit("'unsupported': {'sse': 'why'}").is_empty());
    for (keys, wanted) in [
        ("'unsupported': {'see': 'why'}", "capability: did you mean `sse`?"),
        ("'unsupported': {'sse': ' '}", "capability: no reason"),
        ("'unsupported': {'sse': 'why'}, 'supports': ['sse']", "capability: in both"),
    ] {
        assert_found(&audit(keys)[0], &[wanted], keys);
    }
}
