"""The reply script at its edges, and rewritten URLs, through both socket hooks."""

import pytest

from transport.rig import CLIENTS, Listener, judged, sample_project

UPLOAD = "POST /a HTTP/1.1\r\nhost: api.test\r\ncontent-length: 4\r\n\r\n"
GET = "GET /a HTTP/1.1\r\nhost: api.test\r\n\r\n"


def get(path, reply=None, **wire):
    return {"wire": {"method": "GET", "path": path, **wire}, "reply": reply or {"body_text": path[-1]}}


def upload(**wire):
    return {"wire": {"method": "POST", "path": "/a", **wire}}


def operation(name, handler, input, exchanges, result=None, **rest):
    return dict(
        name=name, handler=handler, input=input, exchanges=exchanges, expect={"result": result}, **rest
    )


GROUP = [{"any_order": [get("/a"), get("/b"), get("/c")]}]
HANG = {"fault": "hang"}
CLOSING = {"body_text": "a", "headers": {"connection": "close"}}
# Each operation, and its mismatches.
TABLE = [
    (operation("any_order", "parallel", ["/c", "/a", "/b"], GROUP, ["63", "61", "62"]), []),
    (
        operation("one_of_a_group_twice", "statuses", ["/b", "/a", "/a"], GROUP, [200] * 3),
        [("url", "/requests/2/url")],
    ),
    (
        operation("out_of_order", "statuses", ["/b", "/a"], [get("/a"), get("/b")], [200] * 2),
        [("url", "/requests/0/url"), ("url", "/requests/1/url")],
    ),
    (
        operation("beyond_the_script", "statuses", ["/a", "/a"], [get("/a")], [200, 400]),
        [("request_count", "/requests")],
    ),
    (
        operation("refused_between", "statuses", ["/a"], [get("/a"), {"reply": {"fault": "refuse"}}], [200]),
        [("request_count", "/requests")],
    ),
    (
        operation("retry_loop", "retry_forever", None, [get("/a")]),
        [("request_count", "/requests"), ("timeout", "")],
    ),
    (operation("aborted", "send_and_leave", UPLOAD + "ab", [upload(aborted=True, body_text="ab")]), []),
    (
        operation("aborted_unexpectedly", "send_and_leave", UPLOAD + "ab", [upload(body_text="ab")]),
        [("body", "/requests/0/body")],
    ),
    (
        operation("not_aborted", "send_and_leave", UPLOAD + "abcd", [upload(aborted=True, body_text="abcd")]),
        [("body", "/requests/0/body")],
    ),
    (operation("disconnects", "send_and_leave", GET, [get("/a", HANG, disconnects=True)]), []),
    (
        operation("disconnects_unexpectedly", "send_and_leave", GET, [get("/a", HANG, disconnects=False)]),
        [("request_count", "/requests/0/disconnects")],
    ),
    (
        operation("stays", "statuses", ["/a"], [get("/a", disconnects=True)], [200]),
        [("request_count", "/requests/0/disconnects")],
    ),
    (operation("not_http", "send_and_leave", "\x01hello\r\n", [get("/a")]), [("header", "/requests/0")]),
    (
        operation(
            "tls_on_an_open_socket",
            "upgrade_to_tls",
            GET,
            [get("/a", CLOSING)],
            "a",
            config={"base_url": "https://api.test"},
        ),
        [],
    ),
]


@pytest.fixture(scope="module", params=CLIENTS)
def steered(request, tmp_path_factory):
    with Listener() as server:
        curl = operation("curl", "curl", "/a", [get("/a")], "a", config={"base_url": server.url})
        project = sample_project(tmp_path_factory.mktemp("script"))
        return request.param, judged(project, request.param, [*(row[0] for row in TABLE), curl], "script")


@pytest.mark.parametrize(("name", "mismatches"), [(row[0]["name"], row[1]) for row in TABLE])
def test_the_script_judges(steered, name, mismatches):
    half, report = steered
    assert report.found(name, half) == mismatches


def test_a_retry_loop_is_stopped_by_the_cap_and_not_by_the_clock(steered):
    half, report = steered
    assert "retry loop" in report.row("retry_loop", half)["mismatches"][1]["message"]


def test_a_client_that_cannot_be_steered_fails_and_is_told_of_rewriting(steered):
    half, report = steered
    missing = report.row("curl", half)["mismatches"][0]
    assert (missing["code"], missing["actual"]) == ("request_count", 0)
    assert '"rewrite"' in missing["message"]


@pytest.mark.parametrize("half", CLIENTS)
def test_rewritten_urls_lead_curl_to_the_loopback_and_are_mapped_back(half, tmp_path):
    with Listener() as server, Listener() as other:
        config = {"base_url": f"{server.url}/v1", "files_url": other.url.replace("http:", "https:")}
        link = f"{config['files_url']}/b"
        redirect = get("/a", {"status": 302, "headers": {"location": link}})
        operations = [
            operation(
                "redirect", "curl", "/a", [redirect, get("/b", {"body_text": link}, base="files")], link
            ),
            operation("wrong_path", "curl", "/b", [get("/a")], "a"),
        ]
        operations = [{**each, "config": config} for each in operations]
        report = judged(sample_project(tmp_path), half, operations, "rewritten")
        assert not server.was_reached() and not other.was_reached()
    assert report.found("redirect", half) == []
    (wrong,) = report.row("wrong_path", half)["mismatches"]
    assert wrong["actual"] == f"{server.url}/v1/b"
