"""Answers and log lines as they are on the wire, from a server that writes what it is given."""

import gzip
import json
import zlib

import pytest

from conform.rig import fixture

SERVER = """
import socket, sys, time

listener = socket.create_server(("127.0.0.1", 0))
print(f"ready 127.0.0.1:{listener.getsockname()[1]}", flush=True)
while True:
    connection, _ = listener.accept()
    connection.recv(65536)
    print(open("log", encoding="utf-8").read(), file=sys.stderr, flush=True)
    for piece in open("pieces").read().split():
        connection.sendall(bytes.fromhex(piece))
        time.sleep(0.02)
    connection.recv(1)
    connection.close()
"""
START = {"ready": {"stdout": {"$$regex": "^ready (?<address>.+)"}}}
EMPTY = b"HTTP/1.1 200 OK\r\ncontent-length: 0\r\n\r\n"


def play(project, pieces, *steps, log="", **top_level):
    project.write("server.py", SERVER)
    project.write("pieces", " ".join(piece.hex() for piece in pieces))
    project.write("log", log)
    document = {"version": 1, "start": START, **top_level, "fixtures": [fixture("a", *steps)]}
    project.write("conform.json", json.dumps(document))
    return project.report("conform", "--target", "py=python3 -S server.py").row("a", "py")["mismatches"]


def ask(method="GET", **response):
    return {"request": {"method": method, "path": "/"}, "response": {"status": {"$$any": True}, **response}}


def sized(body, head=b""):
    return b"HTTP/1.1 200 OK\r\n%bcontent-length: %d\r\n\r\n%b" % (head, len(body), body)


@pytest.mark.parametrize(
    ("method", "pieces", "words"),
    [
        ("GET", [sized(b"{}", b"content-encoding: gzip\r\n")], "not gzip"),
        ("GET", [sized(gzip.compress(b"{}")[:-4], b"content-encoding: gzip\r\n")], "not gzip"),
        ("GET", [sized(b"{}") + b"\n"], "more bytes follow"),
        ("GET", [sized(b"{}"), b"\n"], "more bytes follow"),
        ("GET", [b"HTTP/1.1 204 No Content\r\ncontent-length: 2\r\n\r\n", b"{}"], "a 204 must not"),
        ("GET", [b"HTTP/1.1 304 Not Modified\r\n\r\n{}"], "a 304 must not"),
        ("HEAD", [sized(b"{}")], "HEAD must not"),
    ],
)
def test_an_answer_that_a_client_would_refuse_fails(project, method, pieces, words):
    (mismatch,) = play(project, pieces, ask(method))
    assert mismatch["code"] == "body" and words in mismatch["message"]


def test_a_packed_answer_is_unpacked(project):
    answer = sized(gzip.compress(b'{"a": 1}'), b"content-encoding: gzip\r\n")
    assert play(project, [answer], ask(body={"a": 1})) == []
    assert [each["actual"] for each in play(project, [answer], ask(body={"a": 2}))] == [1]
    assert play(project, [answer.partition(b"\x1f")[0]], ask("HEAD")) == []


def test_a_packed_event_is_received_while_its_stream_is_open(project):
    packer = zlib.compressobj(wbits=31)
    head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ncontent-encoding: gzip\r\n\r\n"
    packed = packer.compress(b"id: 7\n\ndata: a\n\n") + packer.flush(zlib.Z_SYNC_FLUSH)
    event = {"id": "7", "event": "message", "data": "a"}
    assert play(project, [head, packed], {"request": {"path": "/"}, "as": "call"}, {"receive": event}) == []


@pytest.mark.parametrize(
    ("line", "forbidden", "fits"),
    [
        ('{"level": "error", "ms": NaN, "at": -Infinity}', {"level": "error"}, True),
        ('{"level": "info", "ms": NaN}', {"level": "error"}, False),
        ('{"level": "error", "n": 1, "level": "info", "n": 2}', {"level": "error", "n": 2}, True),
        (r'{"level": "error", "file": "\udce9"}', {"level": "error"}, True),
        (r'{"text": "caf\u00e9 a\/b"}', "café a/b", True),
        (r'{"text": "{\"a\": \"caf\\u00e9\"}"}', {"$$regex": "caf[é]"}, True),
    ],
)
def test_no_log_sees_a_line_however_it_is_spelt(project, line, forbidden, fits):
    found = play(project, [EMPTY], ask(), {"no_log": forbidden}, log=line)
    assert [each["code"] for each in found] == ["log"] * fits


def test_a_long_line_of_the_log_is_masked_before_it_is_cut(project):
    line, config = "x" * 1990 + "FAKE-key-that-is-cut", {"api_key": "FAKE-key-that-is-cut"}
    shown = json.dumps(play(project, [EMPTY], ask(body={}), log=line, config=config))
    assert "***api_key" in shown and "FAKE" not in shown
