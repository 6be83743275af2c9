"""A blocking Python client is observed the same in memory as through a socket."""

import itertools

import pytest

from .rig import SCHEMES, judged, sample_project
from .test_node_short_cut import WIRE

CLIENTS = ["urllib", "http.client", "requests", "urllib3", "httpx", "httpx2"]
TIMED = {**WIRE, "after_ms": {"$$any": True}}
POST = {"method": "POST", "hex": "c3a9ff"}
IN_MEMORY = {
    "get": ({"headers": {"X-Mixed-Case": "a, b"}}, [{"headers": {"x-tag": "a"}, "body": {"n": 1}}]),
    "post": (POST, [{"status": 201, "body_text": "é"}]),
    "head": ({"method": "HEAD"}, [{"body": 1}]),
    "no content": ({"method": "DELETE"}, [{"status": 204}]),
    "streamed body": ({"method": "PUT", "pieces": ["a", "bc"]}, [{"status": 500}]),
}
BY_SOCKET = {
    "long reply": ({}, [{"body_text": "é" * 40_000}]),
    "long body": ({"method": "POST", "hex": "61" * 300_000}, [{}]),
    "expect": ({**POST, "headers": {"expect": "100-continue"}}, [{}]),
    "chunks": ({}, [{"chunks": ["a", "b"]}]),
    "beyond the script": ({}, []),
    "timed": ({}, [{}]),
}
# For each, its replies and whether it connects before its handler returns.
TRICKS = {
    "twice": (2, False),
    "unread_and_closed": (1, True),
    "unread_and_dropped": (1, None),
    "unread_and_kept": (1, None),
    "one_too_many": (1, None),
    "unfinished": (1, None),
    "overtaken": (2, True),
    "pipelined": (2, True),
    "selected": (1, True),
    "silent_after_its_reply": (1, True),
    "in_sips": (1, True),
    "not_http": (1, True),
    "from_another_thread": (1, None),
    "late": (1, None),
    "forked": (0, None),
}
CASES = {
    f"{client} {scheme} {name}": ({"client": client, "base": scheme, **given}, replies, name in BY_SOCKET)
    for client, scheme in itertools.product(CLIENTS, SCHEMES)
    for name, (given, replies) in {**IN_MEMORY, **BY_SOCKET}.items()
} | {
    f"{name} {scheme}": ({"trick": name, "base": scheme}, [{"body": n} for n in range(replies)], connects)
    for scheme in SCHEMES
    for name, (replies, connects) in TRICKS.items()
}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    project = sample_project(tmp_path_factory.mktemp("short_cut"))
    operations = [
        {
            "name": name,
            "handler": "call",
            "input": {**given, "base": f"{given['base']}://api.test", "path": "/a%2Fb?c=d"},
            "exchanges": [{"wire": TIMED if "timed" in name else WIRE, "reply": reply} for reply in replies],
            "expect": {"result": {"seen": "?", "sockets": "?"}},
        }
        for name, (given, replies, _) in CASES.items()
    ]
    return [
        judged(project, "python", operations, "short_cut", {"PARITY_NO_SHORT_CUT": off}) for off in ["", "1"]
    ]


def observed(report, name):
    found = {
        (each["code"], each["path"]): each["actual"] for each in report.row(name, "python")["mismatches"]
    }
    return found.pop(("result", "/result/sockets")), found


def test_the_observation_is_the_same_and_only_ordinary_requests_skip_the_socket(reports):
    for name, (_, _, connects) in CASES.items():
        (sockets, short), (all_sockets, long) = (observed(report, name) for report in reports)
        assert short == long, name
        assert connects is None or (all_sockets > 0 and (sockets > 0) == connects), name


@pytest.mark.parametrize("scheme", SCHEMES)
def test_what_is_never_read_or_comes_late_is_still_seen(reports, scheme):
    def found(trick):
        return observed(reports[0], f"{trick} {scheme}")[1]

    assert found("unread_and_kept")["body", "/requests/0/body"] == "ab"
    assert found("one_too_many")["request_count", "/requests"] == 2
    assert found("overtaken")["url", "/requests/0/url"] == f"{scheme}://api.test/1"
    assert "late_request" in {code for code, _ in found("late")}


def test_a_forked_child_gets_no_reply_that_nobody_would_judge(reports):
    for report in reports:
        assert observed(report, "forked http")[1]["result", "/result/seen"] == "7"
