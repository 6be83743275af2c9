//! Differences in how calls end: steps, fakes, dates and failures.

use super::diff::{adjusted, compared, paths, said};
use super::fake::{Pair, fixtures};
use crate::support::json;
use sdk_parity_core::compare::diff::diff;
use sdk_parity_core::compare::finding::Reporter;
use sdk_parity_core::compare::halves::Half;
use sdk_parity_core::compare::view::View;
use sdk_parity_core::observation::special::{Special, SpecialKind};
use sdk_parity_core::observation::{Crash, CrashKind, Late, Observation, Outcome, Request, ScenarioLog};

fn plays(_: usize, own: &mut Observation) {
    own.traffic.scenario = Some(ScenarioLog::default());
}

#[test]
fn each_step_is_compared_at_its_own_path() {
    for (other, wanted) in [
        ("{'result': 1}", &[][..]),
        ("{'result': 2}", &["/steps/0/result"]),
        ("{'error': 'no'}", &["/steps/0/error"]),
        ("{'result': 1, 'cancelled': true}", &["/steps/0/cancelled"]),
    ] {
        let found = adjusted("'steps': [{}]", "return [{'result': 1}]", &format!("return [{other}]"), plays);
        assert_eq!(paths(&found.divergences), wanted, "{other}");
    }
    let found = adjusted(
        "'steps': [{}]",
        "return [{'error': {'code': 1}}]",
        "return [{'error': {'code': 2}}]",
        plays,
    );
    assert_eq!(paths(&found.divergences), ["/steps/0/error/code"]);
    let found = compared("", "throw no after [1]", "throw no after [2]");
    assert_eq!(paths(&found.divergences), ["/result/0"]);
}

#[test]
fn the_calls_of_a_fake_are_counted_and_compared() {
    let found = adjusted("", "return 1", "return 1", |side, own| {
        let calls = [("f".to_owned(), vec![json(&format!("[{side}]")); side + 1])].into_iter().collect();
        own.traffic.scenario = Some(ScenarioLog { calls, ..ScenarioLog::default() });
    });
    assert_eq!(
        said(&found.divergences),
        "/fakes/f: another number of calls; /fakes/f/0/args/0: another value"
    );
}

#[test]
fn a_date_object_agrees_with_another_spelling_of_its_time_alone() {
    let is_date = |side, own: &mut Observation| {
        own.traffic
            .special
            .extend((side == 1).then(|| Special { path: "/result".into(), kind: SpecialKind::Date(3) }))
    };
    let (text, same, later) = (
        "return '2030-01-01T01:00:00+01:00'",
        "return '2030-01-01T00:00:00Z'",
        "return '2030-01-01T00:00:01Z'",
    );
    assert_eq!(said(&adjusted("", text, same, is_date).divergences), "");
    assert_eq!(paths(&adjusted("", text, later, is_date).divergences), ["/result"]);
    assert_eq!(paths(&compared("", text, same).divergences), ["/result"]);
}

#[test]
fn a_failure_of_one_half_diverges_and_one_of_all_is_a_violation() {
    let failed = |keys, adjust| {
        let found = adjusted(keys, "return 1", "return 1", adjust);
        [said(&found.divergences), said(&found.violations)]
    };
    let not_json = |_, own: &mut Observation| {
        own.traffic.special.push(Special { path: "/result".into(), kind: SpecialKind::NotJson("NaN".into()) })
    };
    assert_eq!(failed("", |_, own| own.outcome = Outcome::crash("", None)), ["", ": crash in a, b"]);
    assert_eq!(
        failed("", |side, own| own.traffic.escaped = vec![String::new(); side]),
        [": escaped_request in b", ""]
    );
    let unlike = |side: usize, own: &mut Observation| {
        own.outcome = [Outcome::Stopped, Outcome::crash("", None)][side].clone()
    };
    assert_eq!(failed("", unlike), [": timeout in a, b", ""]);
    assert_eq!(failed("", not_json), ["", ": result in a, b"]);
    assert_eq!(failed("'known': {'*': {'reason': 'r', 'at': ['/result']}}", not_json), ["", ""]);
    for keys in ["'secrets': ['api_key']", "'steps': [{}]", "'fakes': {'f': []}"] {
        assert_eq!(failed(keys, |_, _| {}), ["", ": capability in a, b"], "{keys}");
    }

    let mut pair = Pair::of("return 1", "return 1");
    pair.late = Some(Late { id: 0, what: "GET /".into(), stack: None });
    let found = diff(&fixtures(""), &[0], &mut pair);
    assert_eq!(
        (said(&found.divergences), &found.divergences[0].odd_one_out),
        (": late_request in b".into(), &None)
    );
}

#[test]
fn a_view_tells_a_refusal_and_whose_fault_a_crash_is() {
    let view = |outcome, requests, refused| {
        let mut observation = Observation::without_traffic(outcome);
        observation.traffic.requests = vec![Request { method: "GET".into(), ..Request::default() }; requests];
        observation.traffic.refused = refused;
        View::of(&fixtures("").operations[0], &Pair::of("", "").halves[0], &observation)
    };
    let threw = || Outcome::Error { error: json("1"), items: None, stack: None };
    let views = [
        view(threw(), 0, 0),
        view(threw(), 1, 0),
        view(threw(), 0, 1),
        view(Outcome::Result(json("1")), 0, 0),
    ];
    assert_eq!(views.map(|own| own.is_refusal()), [true, false, false, false]);
    for (kind, is_own) in [(CrashKind::Argument, true), (CrashKind::Process, false)] {
        let failure = view(Outcome::Crash(Crash::new(kind, "")), 0, 0).failure.unwrap();
        assert_eq!((failure.is_handlers_own(), failure.has_ended_process()), (is_own, !is_own));
    }
}

#[test]
fn a_call_that_pins_only_its_request_may_end_in_any_way() {
    let keys = "'expect': {'wire': {'method': 'GET', 'path': '/'}, 'request_only': true}";
    assert_eq!(said(&compared(keys, "return 1", "throw no").divergences), "");
}

#[test]
fn of_three_halves_the_one_that_fails_is_named() {
    let (fixtures, [half, _]) = (fixtures(""), Pair::of("", "").halves);
    let operation = &fixtures.operations[0];
    let halves = ["a", "b", "c"].map(|label| Half { label: label.into(), ..half.clone() });
    let [well, crashed] = [Outcome::Result(json("1")), Outcome::crash("", None)]
        .map(|outcome| View::of(operation, &half, &Observation::without_traffic(outcome)));
    for (second, odd) in [(&well, Some("c")), (&crashed, None)] {
        let views = &[(0, &well), (1, second), (2, &crashed)];
        let (finding, _) = Reporter { halves: &halves, operation, views }.failure().unwrap();
        assert_eq!(finding.odd_one_out.as_deref(), odd);
    }
}
