"""Node's fetch is observed the same in memory as through a socket."""

import base64
import gzip

import pytest
from support import ROOT, run

from .rig import judged, sample_project

POST = {"method": "POST", "body": "é😀"}
PACKED = base64.b64encode(gzip.compress(b"packed")).decode()
IN_MEMORY = {
    "get": ({"headers": {"X-Mixed-Case": "a, b", "x-empty": ""}}, [{"body": {"n": 1}}]),
    "post": (POST, [{"status": 201, "headers": {"set-cookie": "a=1", "X-A": ""}, "body_text": "é"}]),
    "empty put": ({"method": "PUT"}, [{"status": 204}]),
    "patch": ({"method": "PATCH", "body": ""}, [{"status": 599}]),
    "delete": ({"method": "DELETE"}, [{"status": 304}]),
    "https and a port": ({"url": "https://API.test:8443/x#y"}, [{}]),
    "redirected with its body": (POST, [{"status": 307, "headers": {"location": "/b"}}, {"body": 1}]),
    "packed reply": ({}, [{"headers": {"content-encoding": "gzip"}, "body_base64": PACKED}]),
    "not packed after all": ({}, [{"headers": {"content-encoding": "gzip"}, "body_text": "no"}]),
    "long reply": ({}, [{"body_text": "é" * 100_001}]),
    "beyond the script": ({}, [{"status": 302, "headers": {"location": "/b"}}]),
}
BY_SOCKET = {
    "head": ({"method": "HEAD"}, [{"body": 1}]),
    "delete with a body": ({"method": "DELETE", "body": "x"}, [{}]),
    "latin-1 header": ({"headers": {"x-a": "é"}}, [{}]),
    "own connection header": ({"headers": {"connection": "close"}}, [{}]),
    "streamed body": ({**POST, "trick": "stream"}, [{}]),
    "stream that breaks": ({**POST, "headers": {"content-length": "99"}, "trick": "break"}, [{}]),
    "a tracer adds a header": ({"trick": "traced"}, [{}]),
    "padded reply header": ({}, [{"headers": {"x-a": " a "}}]),
    "chunks": ({}, [{"chunks": ["a", "b"]}]),
    "another host": ({"url": "http://other.test/"}, [{}]),
}
NEVER_SENT = {
    "control character": ({"headers": {"x-a": "\x01"}}, [{}]),
    "expect": ({**POST, "headers": {"expect": "100-continue"}}, [{}]),
    "aborted at once": ({"trick": "abort"}, [{}]),
    "unawaited": ({"trick": "unawaited"}, [{}]),
}
# Nothing sent fits it, so the mismatches spell out each request, the client's own headers too.
NAMED = dict.fromkeys(
    ["host", "connection", "content-length", "accept", "accept-encoding", "user-agent"], "?"
)
WIRE = {"method": "NONE", "path": "/none", "headers": NAMED, "body_text": "?"}


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    project = sample_project(tmp_path_factory.mktemp("short_cut"))
    table = {"first": ({}, [{}]), **IN_MEMORY, **BY_SOCKET, **NEVER_SENT}
    operations = [
        {
            "name": name,
            "handler": "call",
            "input": given,
            "exchanges": [{"wire": WIRE, "reply": reply} for reply in replies],
            "expect": {"result": {"seen": "?", "sockets": "?"}},
        }
        for name, (given, replies) in table.items()
    ]
    return [
        judged(project, "typescript", operations, "short_cut", {"PARITY_NO_SHORT_CUT": off})
        for off in ["", "1"]
    ]


@pytest.fixture(scope="module")
def is_mirrored():
    """On a Node with any other undici, every request takes the socket."""
    return run("node", "-p", "process.versions.undici", cwd=ROOT).stdout.startswith(("6.", "7."))


def observed(report, name):
    found = {
        (each["code"], each["path"]): each["actual"] for each in report.row(name, "typescript")["mismatches"]
    }
    return found.pop(("result", "/result/sockets")), found


@pytest.mark.parametrize("name", [*IN_MEMORY, *BY_SOCKET, *NEVER_SENT])
def test_the_observation_is_the_same_and_only_ordinary_requests_skip_the_socket(reports, is_mirrored, name):
    (sockets, short), (all_sockets, long) = (observed(report, name) for report in reports)
    assert short == long
    if name not in NEVER_SENT:
        assert all_sockets > 0 and (sockets == 0) == (name in IN_MEMORY and is_mirrored)
