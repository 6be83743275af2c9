"""WebSocket clients against a script of frames."""

import json

import pytest

from .common import found, http, sample_project

HALVES = {
    "ws": "sockets.mjs",
    "websockets": "sockets.py:sync",
    "websockets-async": "sockets.py:asynchronous",
    "websocket-client": "sockets.py:client",
    "rewritten": "sockets.py:rewritten",
}
FLAGS = [word for half in HALVES.values() for word in ("--half", half)]
WIRE = {"method": "GET", "path": "/chat"}
RECEIVE, CLOSED = ["receive", None], ["closed", None]
CHAT = [
    {"expect": {"type": "hello", "id": {"$$capture": "id"}}},
    {"ping": "there?"},
    {"send": {"to": {"$$ref": "id"}}},
    {"expect": {"base64": "YWI="}},
    {"delay_ms": 5},
    {"send_base64": "/w=="},
    {"expect": {"$$regex": "x+"}},
    {"closed": {"code": 4000, "reason": "bye"}},
]
ACTIONS = [
    *[["send", '{"id": 7, "type": "hello"}'], RECEIVE, ["ping", None], ["bytes", "ab"], RECEIVE],
    *[["send", "x" * 200_000], ["close", 4000]],
]
HEARD = ['{"to":7}', {"base64": "/w=="}]


def talk(name, actions, steps, result=(), wire=WIRE, reply=None, **input):
    exchange = {"wire": wire, "reply": reply or {}, "websocket": steps}
    keys = {"handler": "talk", "input": {"actions": actions, **input}, "exchanges": [exchange]}
    return {"name": name, **keys, "expect": {"result": list(result)}}


AT = "/requests/0"
PROTOCOL = {"headers": {"sec-websocket-protocol": "v2"}}
CASES = [
    (talk("chat", ACTIONS, CHAT, HEARD), []),
    (talk("in virtual time", ACTIONS, CHAT, HEARD) | {"clock": "2030-01-01T00:00:00Z"}, []),
    (talk("server closes", [RECEIVE, CLOSED], [{"send": "a"}, {"close": 4001}], ["a", 4001]), []),
    (talk("dropped", [RECEIVE, CLOSED], [{"send": "a"}, {"drop": True}], ["a", 1006]), []),
    (talk("protocol", [], [], wire=WIRE | PROTOCOL, reply=PROTOCOL, protocol="v2"), []),
    (
        talk("unasked protocol", [], [], reply=PROTOCOL, protocol="v2"),
        [f"{AT}/headers/sec-websocket-protocol"],
    ),
    (talk("wrong frame", [["send", '{"a": 2}']], [{"expect": {"a": 1}}]), [f"{AT}/frames/0/a"]),
    (talk("bytes for text", [["bytes", "a"]], [{"expect": "a"}]), [f"{AT}/frames/0"]),
    (talk("missing frame", [["send", "a"]], [{"expect": "a"}, {"expect": "b"}]), [f"{AT}/frames/1"]),
    (
        talk("extra frame", [["send", "a"], ["send", "b"], ["close", 1000]], [{"expect": "a"}]),
        [f"{AT}/frames/1"],
    ),
    (talk("wrong code", [["close", 1001]], [{"closed": {"code": 1000}}]), [f"{AT}/closed/code"]),
    (talk("wrong path", [], [], wire=WIRE | {"path": "/other"}), [f"{AT}/url"]),
    (
        talk("refused", [], [])
        | {
            "exchanges": [{"wire": WIRE | {"headers": {"upgrade": "websocket"}}, "reply": {"status": 401}}],
            "expect": {"error": {"status": 401}},
        },
        [],
    ),
]


@pytest.mark.parametrize("scheme", ["ws", "wss"])
def test_every_client_is_judged_by_the_same_steps(tmp_path, scheme):
    project = sample_project(tmp_path)
    project.fixtures(*(case for case, _ in CASES), config={"base_url": f"{scheme}://api.test"})
    report = project.report("run", "fixtures.json", *FLAGS)
    for half in HALVES:
        for case, paths in CASES:
            is_unsupported = half == "rewritten" and "clock" in case
            found_paths = [path for _, path in report.found(case["name"], half)]
            assert is_unsupported or found_paths == paths, (half, report.row(case["name"], half))


HANDSHAKE = {"connection": "upgrade", "upgrade": "websocket", "sec_websocket_version": 13}
HANDSHAKE["sec_websocket_key"] = "A" * 22 + "=="


@pytest.mark.parametrize(
    ("headers", "frames", "steps", "path", "words"),
    [
        ({}, "\x81\x01a", [], "frames", "unmasked"),
        ({}, "\x81\x81\0\0\0\0\xff", [], "frames", "UTF-8"),
        ({}, "\x83\x80\0\0\0\0", [], "frames", "opcode"),
        ({}, "\x82\xff\0\0\0\x01\0\0\0\0\0\0\0\0", [], "frames", "too long"),
        ({}, "\x8a\x80\0\0\0\0" * 100_001, [], "frames", "limit of 100000 frames"),
        ({}, "\x81\x85\0\0\0\0ab", [{"expect": "abcde"}], "frames/0", "missing"),
        ({}, "", [{"ping": "a"}], "pongs", "not answered"),
        ({}, "\x8a\x81\0\0\0\0b", [{"ping": "a"}], "pongs", "not answered"),
        ({"sec_websocket_key": "c2hvcnQ="}, "", [], "headers/sec-websocket-key", "16 bytes"),
        ({"upgrade": "h2c"}, "", [], "headers/upgrade", "`websocket`"),
    ],
    ids=range(10),
)
def test_a_client_that_breaks_the_protocol_is_told_how(tmp_path, headers, frames, steps, path, words):
    project = sample_project(tmp_path)
    sent = {"both": [http("GET /chat", **HANDSHAKE | headers) + frames]}
    project.fixtures(
        {"name": "send", "input": sent, "exchanges": [{"wire": WIRE, "websocket": steps}], "expect": {}}
    )
    row = project.report("run", "fixtures.json", "--half", "raw.py:one").row("send", "one")
    (mismatch,) = (own for own in row["mismatches"] if own["code"] != "error")
    assert mismatch["path"] == f"{AT}/{path}" and words in mismatch["message"]


def test_frames_are_compared_recorded_and_mutated(tmp_path):
    project = sample_project(tmp_path)
    steps = [{"expect": {"$$any": True}}, {"send": {"n": 1}}]
    actions = [["send", '{"a": 1}'], RECEIVE, ["close", 1000]]
    seed = {"name": "talk", "input": {"actions": actions}, "exchanges": [{"websocket": steps}]}
    fixtures = project.fixtures(seed, config={"base_url": "wss://api.test"})
    halves = ["--half", "sockets.mjs", "--half", "sockets.py:client"]
    assert project.report("record", fixtures, *halves)["recorded"] == ["talk"]
    (exchange,) = json.loads(fixtures.read_text())["operations"][0]["exchanges"]
    assert exchange["websocket"] == [{"expect": {"a": 1}}, {"send": {"n": 1}}]

    fixtures.write_text(fixtures.read_text().replace('"a": 1', '"a": {"$$any": true}'))
    survivors = project.report("mutate", fixtures, "--half", "sockets.mjs")["survivors"]
    assert {own["path"] for own in survivors if "input" not in own["path"]} == {f"{AT}/frames/0/a"}

    drifted = (project.folder / "sockets.mjs").read_text().replace("send(value)", "send(value.replace(1, 2))")
    project.write("sockets.mjs", drifted.replace('"bye"', '"later"'))
    paths = [path for _, path in found(project.report("diff", fixtures, *halves))]
    assert paths == [f"{AT}/frames/0/a", f"{AT}/closed/reason"]
