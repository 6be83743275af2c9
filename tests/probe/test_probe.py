"""`parity probe`, on a pair of SDKs that agree but for one planted flaw in each operation."""

import json

import pytest

STRING = {"type": "string"}


def schema(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


CALLS = {
    "get": {"input": {"id": "doc1"}, "input_schema": schema(id=STRING)},
    "find": {
        "input": {"limit": 20, "text": "the"},
        "input_schema": schema(limit={"type": "integer", "maximum": 1000}, text=STRING),
    },
    "put": {"input": {"tags": ["x"]}, "input_schema": schema(tags={"type": "array", "items": STRING})},
    "watch": {"exchanges": [{"reply": {"chunks": ['{"a":"x"}\n', '{"a":"y"}\n']}}]},
}


def seed(handler, flaw=None, **keys):
    return {"name": flaw or handler, "handler": handler, "config": {"flaw": flaw}, **CALLS[handler], **keys}


@pytest.fixture
def store(twins):
    return twins(typescript="store.mjs", python="store.py")


def shown(findings):
    return [(each["operation"], each["change"], each["path"]) for each in findings]


def test_twins_that_agree_give_no_finding(store):
    store.fixtures(*map(seed, CALLS))
    report = store.report("probe", "--budget", "900")
    assert (shown(report["divergences"]), shown(report["violations"])) == ([], [])
    assert (report["ok"], report["inputs_tried"], report["search"]["untried"]) == (True, 900, 0)
    assert {each["path"] for each in report["unstable"]} == {"/requests/0/headers/x-request-id"}


def test_each_flaw_is_found_once_and_shrunk_to_its_smallest_change(store):
    store.fixtures(
        seed("find", "drops_zero"),
        seed("put", "batches"),
        seed("get", "trusts_403"),
        seed("watch", "splitlines"),
        seed("get", "unescaped"),
    )
    report = store.report("probe", "--budget", "800")
    assert shown(report["divergences"]) == [
        ("drops_zero", "limit = 0", "/requests/0/query/limit"),
        ("batches", "tags has 101 elements", "/requests/0/body"),
        ("trusts_403", 'reply is a 403 with {"message":"x"}', "/error"),
        ("splitlines", 'reply, line 1: a = "a\u2028b"', "/result"),
        ("splitlines", "reply has CR line endings", "/result"),
    ]
    first = report["divergences"][0]
    assert first["input"] == {"limit": 0, "text": "the"}
    assert first["values"] == {"typescript": "0", "python": {"$$absent": True}}
    assert shown(report["violations"]) == [("unescaped", 'id = "a/b?c#d"', "/requests/0/url")]


def test_a_flaw_that_needs_two_changes_or_another_time_zone_is_found(store):
    store.fixtures(seed("find", "pair"), seed("find", "local_time"))
    found = store.report("probe", "--budget", "500", env={"TZ": "UTC"})["divergences"]
    assert sorted(shown(found)) == [
        ("local_time", "TZ=Pacific/Chatham", "/requests/0/query/offset"),
        ("pair", 'limit = 0, text = ""', "/requests/0/query/limit"),
    ]


def test_a_crash_and_a_hang_are_findings_and_the_run_goes_on(store):
    store.fixtures(seed("get", "fragile", timeout_ms=1500), seed("find", "drops_zero"))
    found = store.report("probe", "--budget", "120")["divergences"]
    assert {(each["code"], each["change"]) for each in found} == {
        ("timeout", 'id = "a b"'),
        ("crash", 'id = "café"'),
        ("query", "limit = 0"),
    }


def test_with_no_schema_invalid_inputs_rank_last_and_a_seed_repeats_the_run(store):
    store.fixtures({key: value for key, value in seed("find", "drops_zero").items() if key != "input_schema"})
    report, again = (store.report("probe", "--budget", "150", "--seed", "7") for _ in range(2))
    assert report == again and report["seed"] == 7
    ranks = [each["rank"] for each in report["divergences"]]
    assert ranks == sorted(ranks, key=lambda rank: rank == "invalid")
    by_change = {each["change"]: each["rank"] for each in report["divergences"]}
    assert (by_change["limit = 0"], by_change["text = null"]) == ("likely", "invalid")
    assert report["search"]["outside_handlers"] > 0


def test_what_the_seed_shows_is_left_out_but_a_seed_that_fails_is_not(store):
    store.fixtures(seed("find", "local_time"), {"name": "no_handler"})
    report = store.report("probe", "--budget", "20", env={"TZ": "Asia/Tokyo"})
    assert (report["divergences"], report["search"]["in_seeds"]) == ([], 1)
    assert [each["code"] for each in report["violations"]] == ["missing_handler"]


def test_save_adds_each_finding_once_and_diff_then_shows_it(store):
    path = store.fixtures(seed("find", "drops_zero"), seed("watch", "splitlines"))
    path.write_text("// ours\n" + path.read_text())
    before = path.read_text()
    found = store.report("probe", "--budget", "60", "--save")["divergences"]
    saved = path.read_text()
    assert saved.startswith(before[: before.rindex("}\n  ]")])
    added = [each["name"] for each in json.loads(saved.removeprefix("// ours\n"))["operations"][2:]]
    assert len(added) == len(found) >= 2 and added[0] == "drops_zero_limit_0"
    assert [each["operation"] for each in store.report("diff")["divergences"]] == added
    store.report("probe", "--budget", "60", "--save", "--only", "drops_zero")
    assert path.read_text() == saved


def test_a_saved_finding_has_no_spare_reply_and_so_can_be_recorded(store):
    path = store.fixtures(seed("get", "trusts_403"))
    store.report("probe", "--budget", "60", "--save")
    path.write_text(path.read_text().replace('"flaw": "trusts_403"', '"flaw": null'))
    report = store.report("record")
    assert (report["unrecorded"], len(report["recorded"])) == ([], 2)


def test_a_seed_that_backs_off_is_probed_under_a_clock(store):
    # In real time, its wait would pass its time limit.
    exchanges = [{"reply": {"status": 429, "headers": {"retry-after": "3600"}}}, {"reply": {"body": {}}}]
    path = store.fixtures(seed("find", "drops_zero", exchanges=exchanges, timeout_ms=3000))
    report = store.report("probe", "--budget", "30", "--save")
    assert shown(report["divergences"])[0] == ("drops_zero", "limit = 0", "/requests/0/query/limit")
    assert [each.get("clock") for each in json.loads(path.read_text())["operations"][:2]] == [
        None,
        "2030-01-01T00:00:00Z",
    ]


def test_faults_show_who_sends_again(store):
    store.fixtures(seed("put", "resends"), seed("get"), seed("get", "own_pace"))
    found = store.report("probe", "--faults", "--budget", "100")["divergences"]
    assert shown(found) == [
        ("resends", "reply is a reset connection", "/requests"),
        ("resends", "reply is cut off halfway", "/requests"),
        ("own_pace", "reply is a 429 with Retry-After: 0", "/requests/1/after_ms"),
        ("own_pace", "reply is a 429 with Retry-After: 30", "/requests/1/after_ms"),
        ("resends", "reply never comes", "/requests"),
    ]


@pytest.mark.parametrize(
    ("arguments", "keys", "message"),
    [
        (["--budget", "soon"], {}, "such as 30s"),
        (["--budget", "0"], {}, "such as 500"),
        ([], {"input_schema": {"type": "text"}}, "`input_schema` is no JSON Schema"),
        ([], {"input_schema": {"$ref": "other.json"}}, "`input_schema` is no JSON Schema"),
        ([], {"input": {"id": 1}}, "the input does not fit `input_schema`"),
    ],
)
def test_what_cannot_be_used_is_refused(store, arguments, keys, message):
    store.fixtures(seed("get", **keys))
    done = store.parity("probe", *arguments)
    assert (done.returncode, message in done.stderr) == (2, True), done.stderr
