//! Mutation, on halves that are closures. `tests/mutate` runs real ones.

use sdk_parity_core::bytes::{Bytes, from_base64};
use sdk_parity_core::fixture::Fixtures;
use sdk_parity_core::fixture::Operation;
use sdk_parity_core::half::script::{Payload, Player, Script};
use sdk_parity_core::half::{Profile, RunningHalf};
use sdk_parity_core::json::Json;
use sdk_parity_core::observation::{Late, Observation, Outcome, Request, Traffic};
use sdk_parity_core::source::Source;
use sdk_parity_mutate::{Kind, Options, Report, Trial, try_operation};

/// A file from its further keys, in which `'` stands for `"`. Version 2 unless they say otherwise.
fn load(keys: &str) -> Fixtures {
    let version = if keys.contains("'version'") { "" } else { "'version': 2," };
    let text =
        format!("{{{version} 'config': {{'base_url': 'http://api.test', 'api_key': 'fake-key'}}, {keys}}}");
    Fixtures::load(Source::new("fixtures.json", text.replace('\'', "\"")))
        .unwrap_or_else(|error| panic!("{error}"))
}

struct Fake<F> {
    handler: F,
    profile: Profile,
    /// Runs since the last restart.
    runs: usize,
}

struct Call<'a> {
    input: &'a Json,
    runs: usize,
    player: Player,
    requests: Vec<Request>,
}

impl Call<'_> {
    /// Gives the reply's body.
    fn send(&mut self, line: &str, headers: &[(&str, &str)], body: &[u8]) -> String {
        let (method, target) = line.split_once(' ').unwrap();
        let mut request = Request {
            method: method.into(),
            origin: "http://api.test".into(),
            target: target.into(),
            headers: headers
                .iter()
                .chain(&[("Host", "api.test")])
                .map(|(name, value)| ((*name).into(), (*value).into()))
                .collect(),
            body: Bytes(body.into()),
            ..Request::default()
        };
        let bytes = match self.player.answer(&mut request).payload {
            Payload::Whole(bytes) => bytes,
            Payload::Chunks(chunks) => chunks.into_iter().flat_map(|chunk| chunk.bytes.0).collect(),
        };
        self.requests.push(request);
        String::from_utf8(bytes).unwrap()
    }

    fn get(&mut self) -> Json {
        Json::parse(&self.send("GET /", &[], b"")).unwrap()
    }
}

impl<F: FnMut(&mut Call) -> Outcome> RunningHalf for Fake<F> {
    fn profile(&self) -> &Profile {
        &self.profile
    }

    fn observe(&mut self, operation: &Operation) -> (u64, Observation) {
        let player = Player::new(Script::of(operation, "fake"));
        let mut call = Call { input: &operation.input, runs: self.runs, player, requests: Vec::new() };
        self.runs += 1;
        let outcome = (self.handler)(&mut call);
        (0, Observation { traffic: Traffic { requests: call.requests, ..Traffic::default() }, outcome })
    }

    fn finish(&mut self) -> Vec<Late> {
        self.runs = 0;
        Vec::new()
    }
}

fn options(kinds: &[Kind]) -> Options {
    Options { kinds: kinds.into(), max_mutants: 2000, min_score: None, strict: false, has_all_halves: true }
}

fn mutate(top: &str, keys: &str, options: &Options, handler: impl FnMut(&mut Call) -> Outcome) -> Report {
    let fixtures = load(&format!("{top} 'operations': [{{'name': 'a', {keys}}}]"));
    let mutants = try_operation(
        &fixtures.operations[0],
        &mut Fake { handler, profile: Profile { name: "fake".into(), ..Profile::default() }, runs: 0 },
        options,
    );
    Report::new(
        &fixtures,
        vec![Trial { index: 0, half: "fake".into(), label: "fake".into(), mutants }],
        options,
    )
}

fn survivors(report: &Report) -> String {
    assert!(report.unrepeatable.is_empty(), "the baseline failed");
    let each = report.survivors.iter().map(|each| format!("{} {}", each.change.past_tense(), each.path));
    Vec::from_iter(each).join(", ").replace("/requests/0", "")
}

fn json(text: &str) -> Json {
    Json::parse(&text.replace('\'', "\"")).unwrap()
}

fn returns(text: &str) -> impl FnMut(&mut Call) -> Outcome {
    move |_| Outcome::Result(json(text))
}

const GET: &str = "'wire': {'method': 'GET', 'path': '/'}";

#[test]
#[rustfmt::skip]
fn a_broken_request_survives_exactly_where_the_wire_is_loose() {
    let multipart = "--B\r\nContent-Disposition: form-data; name=\"f\"; filename=\"a\"\r\n\r\nx1\r\n--B\r\nContent-Disposition: form-data; name=e\r\n\r\n\r\n--B--\r\n";
    let (boundary, gzip) = ([("Content-Type", "multipart/form-data; boundary=B")], [("content-encoding", "gzip")]);
    let packed = from_base64("H4sIAAAAAAACA6tWSlSyMqwFAK+sG1YHAAAA").unwrap();
    let parts = |text: &str| format!("'path': '/', 'headers': {{'content-type': '{}'}}, 'multipart': [{{'name': 'f', 'filename': 'a', 'text': {text}}}, {{'name': 'e', 'text': ''}}]", boundary[0].1);
    let (tight_parts, loose_parts) = (parts("'x1'"), parts("{'$$type': 'string'}"));
    type Row<'a> = (&'a str, &'a str, &'a [(&'a str, &'a str)], &'a [u8], &'a str, &'a str);
    let table: [Row; 18] = [
        ("'path': '/a?b=1+2&c&b=3', 'headers': {'h': '1'}", "/a?b=1+2&c&b=3", &[("H", "1"), ("Accept", "*/*")], b"", "", ""),
        ("'segments': ['a', {'$$regex': '[0-9]'}]", "/a/1", &[], b"", "changed /url", "`$$regex`"),
        ("'path': '/', 'query': {'a': {'$$optional': '1'}}", "/?a=1", &[], b"", "dropped /query/a", "`$$optional`"),
        ("'path': '/', 'query': {'$$partial': {}}", "/", &[], b"", "added /query/parity-added", "`$$partial`"),
        ("'path': '/?a=1'", "/?a=1&sdk=2", &[], b"", "changed /query/sdk, dropped /query/sdk", "`ignore_query`"),
        ("'path': '/'", "/", &[("sdk", "1")], b"", "", ""),
        ("'path': '/', 'headers': {'k': {'$$capture': 'k'}}", "/", &[("k", "1")], b"", "changed /headers/k", "capture `k`"),
        ("'path': '/', 'body': {'a': [1, null, {}], 'b': 9007199254740993}", "/", &[], br#"{"a":[1,null,{}],"b":9007199254740993}"#, "", ""),
        ("'path': '/', 'body_keys': ['a']", "/", &[], br#"{"a":1}"#, "changed /body/a, retyped /body/a", "`body_keys`"),
        ("'path': '/', 'headers': {'content-encoding': 'gzip'}, 'body': {'a': 1}", "/", &gzip, &packed, "", ""),
        ("'path': '/', 'headers': {'content-encoding': 'gzip'}, 'body': {'a': {'$$type': 'number'}}", "/", &gzip, &packed, "changed /body/a", "`$$type`"),
        ("'path': '/', 'form': {'a': 'x y', 'b': {'$$any': true}}", "/", &[], b"a=x+y&b=", "changed /body/b", "`$$any`"),
        ("'path': '/', 'lines': {'$$each': 1}", "/", &[], b"1\n", "added /body/1, dropped /body, dropped /body/0", "`$$each`"),
        ("'path': '/', 'body_base64': '/wA='", "/", &[], b"\xff\0", "", ""),
        ("'path': '/', 'body_base64': {'$$regex': '////.*'}", "/", &[], b"\xff\xff\xff", "changed /body", "`$$regex`"),
        ("'path': '/', 'body_text': {'$$regex': 'é[0-9]'}", "/", &[], "é1".as_bytes(), "changed /body", "`$$regex`"),
        (&tight_parts, "/", &boundary, multipart.as_bytes(), "", ""),
        (&loose_parts, "/", &boundary, multipart.as_bytes(), "changed /body/0/text, dropped /body/0/text", "`$$type`"),
    ];
    for (wire, target, headers, body, wanted, remedy) in table {
        let keys = format!("'expect': {{'wire': {{'method': 'PUT', {wire}}}}}");
        let report = mutate("'ignore_headers': ['sdk'], 'ignore_query': ['sdk'],", &keys, &options(&[Kind::Observation]), |call| {
            call.send(&format!("PUT {target}"), headers, body);
            Outcome::Result(Json::Null)
        });
        assert_eq!((survivors(&report).as_str(), report.ok), (wanted, wanted.is_empty()), "{wire}");
        assert!(report.survivors.iter().all(|each| each.remedy.contains(remedy)), "{:?}", report.survivors);
        assert!(report.summary.killed >= 9, "{wire}");
    }
}

#[test]
fn a_body_can_be_added_where_version_one_says_nothing() {
    let report = mutate(
        "'version': 1,",
        &format!("'expect': {{{GET}, 'result': {{}}}}"),
        &options(&Kind::ALL),
        |call| Outcome::Result(call.get()),
    );
    assert_eq!(survivors(&report), "added /body");
}

#[test]
fn results_errors_and_the_items_before_them_are_broken_too() {
    let observation = options(&[Kind::Observation]);
    let partial =
        mutate("", "'expect': {'result': {'$$partial': {'a': 1}}}", &observation, returns("{'a': 1}"));
    assert_eq!(survivors(&partial), "added /result/parity-added");
    let threw = |_: &mut Call| Outcome::Error { error: json("'e'"), items: Some(json("[1]")), stack: None };
    let report = mutate("", "'expect': {'error': {'$$type': 'string'}}", &observation, threw);
    assert!(survivors(&report).starts_with("changed /error, added /result/1, "), "{}", survivors(&report));
    assert!(mutate("", "'expect': {'error': 'e', 'result': [1]}", &observation, threw).ok);
}

#[test]
fn what_known_excuses_is_not_mutated() {
    let keys = |known: &str| {
        format!("'known': {{'fake': {known}}}, 'expect': {{'result': [1, {{'$$range': [1, 5]}}]}}")
    };
    let partly =
        mutate("", &keys("{'reason': 'r', 'at': ['/result/0']}"), &options(&Kind::ALL), returns("[7, 2]"));
    assert_eq!(survivors(&partly), "changed /result/1");
    let wholly = mutate("", &keys("'r'"), &options(&Kind::ALL), returns("[7, 2]"));
    assert_eq!((wholly.summary.total, wholly.summary.excused, wholly.ok), (0, 1, false));
}

#[test]
fn a_discarded_input_survives_and_one_that_shows_anywhere_does_not() {
    let keys = "'input': {'pinned': 1, 'loose': 'a', 'lost': {'flag': true, 'list': []}, 'start': 'ab1'},
        'expect': {'result': [1, {'$$any': true}, {'$$any': true}, 'a']}";
    let report = mutate("", keys, &options(&[Kind::Input]), |call| {
        let field = |key| call.input.get(key).unwrap().clone();
        let start = field("start").as_str().unwrap()[..1].into();
        // The third is a clock, which must kill nothing.
        Outcome::Result(Json::Array(vec![field("pinned"), field("loose"), (call.runs / 3).into(), start]))
    });
    assert_eq!(survivors(&report), "changed /input/lost/flag, changed /input/lost/list");
}

#[test]
fn changed_values_keep_their_shape_and_their_host() {
    let keys = "'input': {'date': '2026-01-02T03:04:05Z', 'hex': 'ff', 'url': 'http://127.0.0.1:8', 'bytes': {'$$bytes': 'YQ=='}}, 'expect': {}";
    let mut seen = Vec::new();
    mutate("", keys, &options(&[Kind::Input]), |call| {
        seen.extend(call.input.as_object().unwrap().values().map(|value| value.as_str().unwrap().to_owned()));
        Outcome::Result(Json::Null)
    });
    seen.sort();
    seen.dedup();
    let dates = ["2026-01-02T03:04:05Z", "2026-01-02T03:04:06Z", "3026-01-02T03:04:05Z"];
    assert_eq!(
        seen,
        [&dates[..], &["YQ==", "Yg==", "ef", "fe", "ff", "http://127.0.0.1:8", "http://127.0.0.1:8/x"]]
            .concat()
    );
}

#[test]
fn a_hard_coded_answer_survives_in_every_kind_of_reply() {
    let table = [
        ("'body': {'id': 7}", "/response/id"),
        ("'body_text': 'plain'", "/response"),
        ("'body_base64': 'YQ=='", "/response"),
        ("'events': [{'data': {'n': 1}}, '[DONE]']", "/response/0/n"),
        (r"'chunks': ['{\'n\':', '1}\n{\'m\':2}\n']", "/response/0/n, changed /response/1/m"),
    ];
    for (reply, wanted) in table {
        let keys = format!(
            "'exchanges': [{{{GET}, 'reply': {{{reply}}}}}], 'expect': {{'result': {{'$$any': true}}}}"
        );
        for is_hard_coded in [true, false] {
            let report = mutate("", &keys, &options(&[Kind::Response]), |call| {
                let body = call.send("GET /", &[], b"");
                Outcome::Result(if is_hard_coded { Json::Null } else { body.into() })
            });
            assert_eq!(
                survivors(&report),
                if is_hard_coded { format!("changed {wanted}") } else { String::new() }
            );
            assert_eq!(report.ok, !is_hard_coded);
        }
    }
}

#[test]
fn replies_are_numbered_and_a_retried_failure_is_left_alone() {
    let exchange = |reply: &str| format!("{{{GET}, 'reply': {{{reply}}}}}");
    let all = ["'status': 503, 'body': {'why': 'busy'}", "'body': {'a': 1}", "'body': {'b': 1}"]
        .map(exchange)
        .join(",");
    let keys = format!("'exchanges': [{all}], 'expect': {{'result': {{'b': 1}}}}");
    let report = mutate("", &keys, &options(&[Kind::Response]), |call| {
        Outcome::Result([call.get(), call.get(), call.get()][2].clone())
    });
    assert_eq!((survivors(&report).as_str(), report.summary.total), ("changed /response/1/a", 2));
}

#[test]
fn state_that_the_sdk_keeps_kills_nothing() {
    let keys = "'input': {'lost': 1}, 'expect': {'result': 0}";
    let report = mutate("", keys, &options(&[Kind::Input]), |call| Outcome::Result(call.runs.into()));
    assert_eq!(survivors(&report), "changed /input/lost");
    let mut ever = 0_usize..;
    let flaky = mutate("", keys, &options(&[Kind::Input]), |_| Outcome::Result(ever.next().unwrap().into()));
    assert_eq!((flaky.unrepeatable.len(), flaky.ok), (1, false));
}

#[test]
fn a_timeout_is_neither_killed_nor_a_survivor() {
    let report = mutate("", "'input': [1, 1], 'expect': {}", &options(&[Kind::Input]), |call| {
        match call.input.at("/0").unwrap().as_u64() {
            Some(1) => Outcome::Result(Json::Null),
            _ => Outcome::Timeout { log: None },
        }
    });
    let summary = &report.summary;
    assert_eq!((summary.total, summary.killed, summary.survived, summary.timed_out), (2, 0, 1, 1));
    assert_eq!(report.timed_out[0].path, "/input/0");
}

#[test]
fn acceptances_cover_subtrees_and_go_stale() {
    let run = |accepted: &str, options: &Options| {
        let keys =
            format!("'accept_survivors': {{{accepted}}}, 'input': {{'ab': [1], 'abc': 1}}, 'expect': {{}}");
        let report = mutate("", &keys, options, returns("null"));
        (survivors(&report), report.stale.len(), report.ok)
    };
    let all = options(&Kind::ALL);
    assert_eq!(run("'/input/a*': 'r'", &all), (String::new(), 0, true));
    assert_eq!(run("'/input/ab': 'r'", &all), ("changed /input/abc".into(), 0, false));
    assert_eq!(run("'/input': 'r', '/result': 'r'", &all), (String::new(), 1, false));
    assert!(run("'/input': 'r', '/result': 'r'", &options(&[Kind::Input])).2);
    assert!(
        run("'/input': 'r', '/result': 'r'", &Options { has_all_halves: false, ..options(&Kind::ALL) }).2
    );
    assert!(!run("'/input': 'r'", &Options { strict: true, ..options(&Kind::ALL) }).2);
}

#[test]
fn the_score_gates_and_a_cap_says_what_it_left_out() {
    let keys = "'input': [1, 1], 'expect': {}";
    let gated =
        |min| mutate("", keys, &Options { min_score: Some(min), ..options(&Kind::ALL) }, returns("null"));
    assert_eq!((gated(60.0).summary.score, gated(60.0).ok, gated(60.1).ok), (60.0, true, false));
    let long = format!("'input': {:?}, 'expect': {{}}", [1; 10]);
    let capped = mutate("", &long, &Options { max_mutants: 3, ..options(&[Kind::Input]) }, returns("null"));
    assert_eq!(
        (survivors(&capped).as_str(), capped.summary.skipped),
        ("changed /input/0, changed /input/4, changed /input/7", 7)
    );
}
