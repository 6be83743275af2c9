"""Steps, cancellation, injected crashes and fakes, in TypeScript and in sync and async Python."""

import pytest

from behaviour.table import ANY, CLOCK, HALVES, assert_table, get, judged, sample_project

FAILED = {"error": "failed"}
PIECES = {"chunks": ["a", "b", "c"]}
COUNT = [("request_count", "/requests")]


def scenario(name, *steps, **rest):
    return {"name": name, "steps": list(steps), **rest}


def call(handler, *exchanges, input="/a", result="ok", **rest):
    expect = {} if "cancel" in rest or "crash" in rest else {"result": result}
    return {"handler": handler, "input": input, "exchanges": list(exchanges), "expect": expect, **rest}


def about(client, closed, now=ANY, **rest):
    return call("about", result=[client, closed, now], **rest)


def asks(name, questions, turns, result=ANY, handler="ask", **rest):
    return {
        "name": name,
        "handler": handler,
        "input": questions,
        "fakes": {"model": turns},
        "expect": {"result": result},
        **rest,
    }


def turn(question, **rest):
    return {"args": [question, {"n": 1}], **rest}


LINK = call("get", get(reply={"body": {"next": "/b"}}), result={"next": {"$$capture": "next"}})
FOLLOW = call("get", get("/b", {"body": {"$$ref": "next"}}), input={"$$ref": "next"}, result="/b")
RECOVER = [call("get", get()), about(2, 0)]
TABLE = [
    (scenario("one_client", about(1, 0), about(1, 0), about(2, 1, new_client=True)), []),
    (
        scenario(
            "advances", about(1, 0, CLOCK), {"advance_ms": 86_400_000}, about(1, 0, "2030-01-02T00:00:00Z")
        ),
        [],
    ),
    (scenario("new_client_first", about(1, 0, new_client=True)), []),
    (scenario("built_before_time_passes", {"advance_ms": 5000}, call("born", result=CLOCK)), []),
    (scenario("shares_captures", LINK, FOLLOW), []),
    (scenario("wrong_step", about(1, 0), about(2, 0)), [("result", "/steps/1/result/0")]),
    (
        scenario("nothing_captured", {**LINK, "exchanges": [get()]}, FOLLOW),
        [*COUNT, ("result", "/steps/0/result"), ("step", "/steps/1")],
    ),
    (
        scenario("request_in_another_step", call("get", expect=FAILED), call("about", get(), result=ANY)),
        [("request_count", "/requests/0")],
    ),
    (scenario("cancelled_first", call("get", cancel="before_dispatch"), call("get", get())), []),
    (scenario("cancelled_in_flight", call("get", get(), cancel="after_send"), call("get", get())), []),
    (
        scenario(
            "cancelled_by_time",
            call("get", get(reply={"body": 1, "delay_ms": 8050}), cancel={"after_ms": 8000}),
        ),
        [],
    ),
    (
        scenario(
            "cancelled_mid_stream",
            call(
                "stream",
                get(reply=PIECES),
                cancel={"at": "mid_reply", "nth": 2},
                expect={"result": ["a", "b"], **FAILED},
            ),
        ),
        [],
    ),
    (scenario("deaf", call("deaf_get", get(), cancel="after_send")), [("error", "/steps/0/error")]),
    (
        scenario(
            "deaf_until_it_fails",
            call("deaf_get", get(reply={"status": 500, "delay_ms": 9000}), cancel="after_send"),
        ),
        [("step", "/steps/0/cancel")],
    ),
    (scenario("over_too_soon", call("get", get(), cancel={"after_ms": 1})), [("step", "/steps/0/cancel")]),
    (scenario("crash_before_send", call("stubborn_get", crash="before_send"), *RECOVER), []),
    (scenario("crash_after_send", call("stubborn_get", get(), crash="after_send"), *RECOVER), []),
    (scenario("crash_mid_reply", call("stubborn_get", get(), crash="mid_reply"), *RECOVER), []),
    (
        scenario(
            "crash_in_the_retry",
            call(
                "stubborn_get",
                get(reply={"status": 503}),
                get(after_ms=1000),
                crash={"at": "after_send", "nth": 2},
            ),
            {"advance_ms": 60_000},
            *RECOVER,
        ),
        [],
    ),
    (
        scenario(
            "crash_at_own_boundary",
            call("write", input=[1, 2, 3], crash={"at": "written", "nth": 2}),
            call("write", input=[4], result=[1, 2, 4]),
            about(2, 0),
        ),
        [],
    ),
    (
        scenario(
            "a_crash_leaves_no_time_to_clean_up",
            call("write_and_roll_back", input=1, crash="written"),
            call("write", input=[2], result=[1, 2]),
            about(2, 0),
        ),
        [],
    ),
    (scenario("boundary_missed", call("write", input=[1], crash="writen")), [("step", "/steps/0/crash")]),
    (scenario("no_handler", about(1, 0), call("absent")), [("missing_handler", "")]),
    (asks("fake", ["a", "b"], [turn("a", returns=2**53 + 1), turn(ANY)], [2**53 + 1, None]), []),
    (asks("fake_throws", ["a"], [turn("a", throws="down")], expect=FAILED), []),
    (asks("fake_wrong_argument", ["b"], [turn("a")]), [("fake", "/fakes/model/0/args/0")]),
    (asks("fake_too_little", ["a"], [turn("a"), turn("b")]), [("fake", "/fakes/model")]),
    (asks("fake_too_often", ["a", "b"], [turn("a")], handler="ask_and_hide"), [("fake", "/fakes/model")]),
    (asks("fake_unscripted", ["a"], [], handler="ask_and_hide", fakes={}), [("fake", "/fakes/model")]),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return judged(tmp_path_factory.mktemp("scenarios"), "scenarios", [row[0] for row in TABLE])


@pytest.mark.parametrize("half", HALVES)
def test_each_scenario_gets_its_verdict(report, half):
    assert_table(report, half, TABLE)


def test_a_half_on_the_plain_protocol_passes_nothing_that_it_does_not_play(tmp_path):
    """It answers each operation with just what a half that played it would."""
    project = sample_project(tmp_path)
    project.write(
        "bare.py",
        """
        import json, sys
        half = {"handlers": ["echo"], **json.loads(sys.argv[1])}
        print(json.dumps({"hello": {"protocol": 1, "half": half}}), flush=True)
        for line in sys.stdin:
            job = json.loads(line)["run"]
            print(json.dumps({"done": {"id": job["id"], **job["input"]}}), flush=True)
        """,
    )
    nothing = {"handler": "echo", "input": {"result": None}, "expect": {}}
    secret = {**nothing, "secrets": ["key"], "config": {"key": "canary-1"}}
    project.fixtures(
        scenario("steps", call("echo", input={"result": [{"result": "ok"}]})),
        {"name": "fakes", **nothing, "fakes": {"model": []}},
        {"name": "secrets", **secret},
        {"name": "secrets_exposed", **secret, "input": {"result": None, "exposed": [["/logs", "fine"]]}},
        {"name": "secrets_leaked", **secret, "input": {"result": None, "exposed": [["/logs", "canary-1"]]}},
        {"name": "clock", **nothing, "clock": CLOCK},
    )
    report = project.report("run", "fixtures.json", "--half", "bare=python bare.py {}")
    found = [[each["code"] for each in row["mismatches"]] for row in report["results"]]
    assert found == [["capability"], ["capability"], ["capability"], [], ["secret_leak"], []]
    modest = """modest=python bare.py '{"unsupported": {"steps": "no", "fakes": "no", "secrets": "no"}}'"""
    report = project.report("run", "fixtures.json", "--half", "bare=python bare.py {}", "--half", modest)
    assert [row["status"] for row in report["results"] if row["half"] == "modest"] == ["unsupported"] * 5 + [
        "pass"
    ]
