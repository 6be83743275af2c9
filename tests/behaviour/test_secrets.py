"""A secret is found wherever and however it leaks, and no report shows it."""

import itertools
import json

import pytest
from halves.ways import NODE_RUNNERS, run_half

from behaviour.table import ANY, assert_table, get, judged, sample_project

HALVES = ["typescript", "python"]
# Under a name that nothing takes for a credential, and with letters that need escaping.
TOP_LEVEL = {
    "config": {"base_url": "http://api.test", "files_url": "http://files.test", "pass": "tiger/lily+4711"},
    "secrets": ["pass"],
}
PLACES = {
    "result": "/result/debug/0",
    "message": "/error/message",
    "field": "/error/request",
    "cause": "/error/cause/message",
    "log": "/logs",
    "print": "/logs",
    "url": "/requests/0/url",
}
KEYED = {"headers": {"x-key": ANY}}


def leak(where, how="plain", name=None, **rest):
    expect = {"error": ANY} if PLACES.get(where, "").startswith("/error") else {"result": ANY}
    exchanges = [get(query={"k": ANY})] if where == "url" else []
    input = {"where": where, "how": how}
    own = {"handler": "leak", "input": input, "exchanges": exchanges, "expect": expect}
    return {"name": name or f"{where}-{how}", **own, **rest}


def redirected(name, location, **wire):
    hops = [
        get(reply={"status": 307, "headers": {"location": location}}, **KEYED),
        get("/b", **KEYED, **wire),
    ]
    return leak("header", name=name, exchanges=hops)


LOGGED = [("secret_leak", "/logs")]
TABLE = [
    *[
        (leak(where, how), [("secret_leak", path)])
        for (where, path), how in itertools.product(PLACES.items(), ["plain", "percent", "base64"])
    ],
    (leak("nowhere"), []),
    (leak("header", exchanges=[get(**KEYED)]), []),
    (redirected("same_origin", "/b"), []),
    (
        redirected("other_origin", "http://files.test/b", base="files"),
        [("secret_leak", "/requests/1/headers/x-key")],
    ),
    (leak("log", name="known", known={"*": "logs it"}), LOGGED),
    (
        leak("result", "base64", "shown", expect={}),
        [("result", "/result"), ("secret_leak", "/result/debug/0")],
    ),
    (leak("cause", name="stack", expect={}), [("error", "/error"), ("secret_leak", "/error/cause/message")]),
    (
        {
            "name": "in_a_step",
            "steps": [
                {"handler": "leak", "input": {"where": "field", "how": "plain"}, "expect": {"error": ANY}}
            ],
        },
        [("secret_leak", "/steps/0/error/request")],
    ),
]


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    return judged(
        tmp_path_factory.mktemp("secrets"), "scenarios", [row[0] for row in TABLE], halves=HALVES, **TOP_LEVEL
    )


@pytest.mark.parametrize("half", HALVES)
def test_each_leak_is_found_at_its_place(report, half):
    assert_table(report, half, TABLE)
    assert report.row("known", half)["status"] == "fail"
    (mismatch,) = report.row("log-base64", half)["mismatches"]
    assert mismatch["message"] == "the secret `pass` is in the logs, in base64"


def test_the_report_never_shows_the_secret(report):
    assert not any(piece in json.dumps(report) for piece in ["tiger", "4711", "aWdlci9s"])


@pytest.mark.parametrize("runner", [*NODE_RUNNERS, "pytest"])
def test_logs_are_searched_and_kept_quiet_under_a_test_runner(tmp_path, runner):
    project = sample_project(tmp_path)
    project.fixtures(leak("log"), leak("print"), leak("nowhere"), **TOP_LEVEL)
    verdicts = run_half(project, runner, "scenarios")
    assert verdicts.found["log-plain"] == verdicts.found["print-plain"] == LOGGED, verdicts.output
    assert verdicts.passed("nowhere-plain") and "tiger" not in verdicts.output
