"""From the loopback, each client sees what it sees from a plain real server."""

import base64
import gzip
import itertools
import json
from concurrent.futures import ThreadPoolExecutor

import pytest

from transport.rig import CLIENTS, EXTENSION, SCHEMES, judged, plain_server, sample_project

STAY_AT_REDIRECTS = {"node-http", "undici", "http.client"}
EURO = [b"a\xe2", b"\x82", b"\xacb"]
EVENTS = [b"event: tick\ndata: 1\n\n", b"data: [DONE]\n\n"]
PACKED = gzip.compress(b"unpacked", mtime=0)
GZIP = {"content-encoding": "gzip"}
# Some clients repeat a GET whose connection breaks.
POST = {"method": "POST", "hex": "31", "headers": {"content-type": "text/plain"}}


def whole(body, **rest):
    return {"body_base64": base64.b64encode(body).decode(), **rest}


def chunked(pieces, **rest):
    return {"chunks": [{"base64": base64.b64encode(piece).decode()} for piece in pieces], **rest}


def ok(body, status=200, tag=""):
    return {"status": status, "tag": tag, "body": body.hex()}


# By name: the call, the reply, and what every client must see, where they all agree.
TABLE = {
    "created": ({}, whole(b"\0\xff", status=201), ok(b"\0\xff", 201)),
    "not_found": ({}, whole(b"no", status=404), ok(b"no", 404)),
    "unavailable": ({}, whole(b"", status=503), ok(b"", 503)),
    "no_content": ({}, {"status": 204}, ok(b"", 204)),
    "not_modified": ({}, {"status": 304}, ok(b"", 304)),
    "head": ({"method": "HEAD"}, whole(b"unsent"), ok(b"")),
    "repeated_header": ({}, {"headers": {"x-tag": ["a", "b"]}}, ok(b"", tag="a, b")),
    "redirect": ({}, {"status": 302, "headers": {"location": "/created"}}, None),
    "gzip": ({}, whole(PACKED, headers=GZIP), None),
    "gzip_in_chunks": ({}, chunked([PACKED[:13], PACKED[13:]], headers=GZIP), None),
    "cut_character": ({}, chunked(EURO), ok("a€b".encode())),
    "events": ({}, chunked(EVENTS, headers={"content-type": "text/event-stream"}), ok(b"".join(EVENTS))),
    "closing": ({}, whole(b"bye", headers={"connection": "close"}), ok(b"bye")),
    "delay": ({}, whole(b"slow", delay_ms=20), ok(b"slow")),
    "abort": ({"leave": True}, chunked([b"first"], fault="hang"), ok(b"first")),
    "refuse": (POST, {"fault": "refuse"}, "error"),
    "reset": (POST, {"fault": "reset"}, "error"),
    "reset_in_body": (POST, chunked([b"part"], fault="reset"), "error"),
    "truncate": (POST, chunked([b"part"], fault="truncate"), "error"),
    "timeout": ({**POST, "timeout_ms": 400}, {"fault": "hang"}, "error"),
}


def call_of(client, name):
    return {"client": client, "path": f"/{name}", **TABLE[name][0]}


def operation(client, scheme, name, result, **more):
    call, reply = {**call_of(client, name), **more}, TABLE[name][1]
    wire = {"method": call.get("method", "GET"), "path": call["path"], "headers": call.get("headers", {})}
    wire |= {"body_text": "1"} if "hex" in call else {}
    wire |= {} if name.startswith("reset") else {"disconnects": name in ("abort", "timeout")}
    if name == "events":
        reply = {"events": [{"event": "tick", "data": 1}, "[DONE]"]}
    exchanges = [{"reply": reply} if name == "refuse" else {"wire": wire, "reply": reply}]
    if name == "redirect":
        del wire["disconnects"]
        if client not in STAY_AT_REDIRECTS:
            exchanges.append({"wire": {"method": "GET", "path": "/created"}, "reply": TABLE["created"][1]})
    return {
        "name": " ".join([client, scheme, name, *more]),
        "handler": "view",
        "config": {"base_url": f"{scheme}://api.test"},
        "input": call,
        "exchanges": exchanges,
        "expect": {"result": result},
    }


def views_of_plain_server(project, half, bases, scheme):
    def base_of(name):
        return bases[f"{scheme} closed" if name == "refuse" else scheme]

    rows = itertools.product(CLIENTS[half], TABLE)
    calls = {f"{client} {scheme} {name}": (base_of(name), call_of(client, name)) for client, name in rows}
    trust = dict.fromkeys(["NODE_EXTRA_CA_CERTS", "SSL_CERT_FILE", "REQUESTS_CA_BUNDLE"], "cert.pem")
    program = "node" if half == "typescript" else "python"
    env = {**trust, "no_proxy": "*"}
    done = project.run(program, f"direct.{EXTENSION[half]}", input=json.dumps(calls), env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.mark.parametrize("half", CLIENTS)
def test_each_client_sees_what_it_sees_from_a_real_server(half, tmp_path):
    project = sample_project(tmp_path)
    with (
        plain_server(project, {f"/{name}": row[1] for name, row in TABLE.items()}) as bases,
        ThreadPoolExecutor() as pool,
    ):
        views = pool.map(lambda scheme: views_of_plain_server(project, half, bases, scheme), SCHEMES)
        real = {name: view for each in views for name, view in each.items()}
    for name, view in real.items():
        agreed = TABLE[name.split()[2]][2]
        assert ("error" in view) == (agreed == "error"), (name, view)
        assert agreed in (None, "error", view), name
    report = judged(project, half, [operation(*name.split(), view) for name, view in real.items()])
    assert len(report["results"]) == len(CLIENTS[half]) * len(SCHEMES) * len(TABLE)
    assert {row["operation"]: row["mismatches"] for row in report.failures()} == {}


@pytest.mark.parametrize("half", CLIENTS)
def test_chunks_reach_each_client_exactly_as_they_are_cut(half, tmp_path):
    operations = [
        operation(client, scheme, name, {**ok(b""), "body": [piece.hex() for piece in pieces]}, apart=True)
        for client, scheme in itertools.product(CLIENTS[half], SCHEMES)
        for name, pieces in [("cut_character", EURO), ("events", EVENTS)]
    ]
    report = judged(sample_project(tmp_path), half, operations)
    assert {row["operation"]: row["mismatches"] for row in report.failures()} == {}
