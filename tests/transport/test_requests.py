"""One table of requests gets the same verdicts through every client, with a proxy in the environment."""

import gzip
import itertools

import pytest

from transport.rig import CLIENTS, SCHEMES, Listener, judged, sample_project

JSON = {"content-type": "application/json"}
BYTES = {"content-type": "application/octet-stream"}
PACKED = {**JSON, "content-encoding": "gzip"}


def post(body, headers=JSON, method="POST"):
    return {"method": method, "headers": headers, "hex": body.hex()}


def posted(headers=JSON, method="POST", **body):
    return {"method": method, "headers": headers, **body}


# By name: the call, the wire, and the mismatches under /requests/0.
TABLE = {
    "default_headers_only": ({}, {}, []),
    "query": ({"path": "/a?t=x&t=y%20z"}, {"query": {"t": ["x", "y z"]}}, []),
    "escaped_slash": ({"path": "/a%2Fb/%C3%A9"}, {"path": "/a%2Fb/%C3%A9"}, []),
    "header": ({"headers": {"X-Key": "a, b"}}, {"headers": {"x-key": "a, b"}}, []),
    "json": (post('{"é":1.0}'.encode()), posted(body={"é": 1}), []),
    "bytes": (post(b"\0\xff\r\n", BYTES, "PUT"), posted(BYTES, "PUT", body_base64="AP8NCg=="), []),
    "gzip": (post(gzip.compress(b"[1]"), PACKED), posted(PACKED, body=[1]), []),
    "large": (post(b"x" * 100_000, BYTES), posted(BYTES, body_text={"$$regex": "x+"}), []),
    "streamed": ({"method": "POST", "headers": JSON, "pieces": ["[1,", "2]"]}, posted(body=[1, 2]), []),
    "wrong_method": (post(b"1", method="PATCH"), posted(body=1), [("method", "method")]),
    "wrong_path": ({"path": "/a%2Fb"}, {"path": "/a/b"}, [("url", "url")]),
    "wrong_scheme": ({}, {"base": "other"}, [("url", "url")]),
    "extra_query": ({"path": "/a?t=1"}, {}, [("query", "query/t")]),
    "extra_header": ({"headers": {"X-Key": "1"}}, {}, [("header", "headers/x-key")]),
    "own_user_agent": ({"headers": {"User-Agent": "sdk/1"}}, {}, [("header", "headers/user-agent")]),
    "own_accept": ({"headers": {"Accept": "text/csv"}}, {}, [("header", "headers/accept")]),
    "content_type": (post(b"1"), posted({}, body=1), [("header", "headers/content-type")]),
    "true_for_one": (post(b'{"a":true}'), posted(body={"a": 1}), [("body", "body/a")]),
}


def operation(client, scheme, name):
    call, wire, _ = TABLE[name]
    other = "http" if scheme == "https" else "https"
    return {
        "name": f"{client} {scheme} {name}",
        "handler": "view",
        "config": {"base_url": f"{scheme}://api.test", "other_url": f"{other}://api.test"},
        "input": {"client": client, "path": "/a", **call},
        "exchanges": [{"wire": {"method": "GET", "path": "/a", **wire}, "reply": {"body_text": "A"}}],
        "expect": {"result": {"status": 200, "tag": "", "body": "41"}},
    }


@pytest.mark.parametrize("half", CLIENTS)
def test_every_client_gets_the_same_verdicts_and_no_proxy_is_used(half, tmp_path):
    rows = list(itertools.product(CLIENTS[half], SCHEMES, TABLE))
    with Listener() as proxy:
        report = judged(
            sample_project(tmp_path), half, [operation(*row) for row in rows], env=proxy.as_proxy()
        )
        assert not proxy.was_reached()
    assert {" ".join(row): report.found(" ".join(row), half) for row in rows} == {
        " ".join(row): [(code, f"/requests/0/{path}") for code, path in TABLE[row[2]][2]] for row in rows
    }
