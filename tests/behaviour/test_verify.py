"""The runner with no test framework, and the types of the fixtures that it takes."""

import json

import pytest
from halves.test_types import TSC, assert_refuses_the_wrong_lines
from support import CONFIG, ROOT, run
from test_docs import blocks

from behaviour.table import get, sample_project

REQUEST = ["/requests", *(f"/requests/0/{part}" for part in ["method", "url", "query", "headers", "body"])]


def act(name, input, result, **rest):
    return {"name": name, "handler": "act", "input": input, "expect": {"result": result}, **rest}


def in_code(*operations):
    return {"version": 2, "config": CONFIG, "settle_ms": 500, "operations": operations}


GREEN = [
    act("gets", "get", "ok", exchanges=[get()], secrets=["key"], config={"key": "canary-1"}),
    act("differs", 1, 2, known={"*": "off by one"}),
    act("lacks", 1, 1, fakes={"model": []}),
]
RUNS = {
    "file": "fixtures.json",
    "code": in_code(*GREEN),
    "red": in_code(act("first", 1, 1), act("second", 1, 2), act("third", 1, 2)),
    "late": in_code(act("straggles", "late", "late")),
    "unusable": in_code({"name": "act", "expcet": {}}),
}


@pytest.fixture(
    scope="module", params=[("node", "verifying.mjs"), ("python", "verifying.py")], ids=lambda each: each[0]
)
def answers(request, tmp_path_factory):
    project = sample_project(tmp_path_factory.mktemp("verify"))
    project.fixtures(*GREEN)
    done = project.run(*request.param, input=json.dumps(list(RUNS.values())))
    assert done.returncode == 0, done.stderr
    return dict(zip(RUNS, json.loads(done.stdout), strict=True))


def test_the_report_is_immutable_and_names_each_check_that_passed(answers):
    report = [
        ["gets", "pass", [*REQUEST, "/result", "no_leak:key"], None],
        ["differs", "known", ["/requests"], "off by one"],
        ["lacks", "unsupported", [], "fakes: none"],
    ]
    assert answers["file"] == answers["code"] == {"report": report, "frozen": True}


def test_the_first_violation_raises_and_ends_the_run(answers):
    red, late, unusable = (answers[name] for name in ("red", "late", "unusable"))
    assert (red["name"], red["operation"], red["codes"]) == ("ParityFailure", "second", ["result"])
    assert red["ran"] == ["first", "second"] and "expected 2" in red["message"]
    assert (late["name"], late["operation"], late["codes"]) == (
        "ParityFailure",
        "straggles",
        ["late_request"],
    )
    assert unusable["name"] == "ParityError" and "did you mean `expect`" in unusable["message"]


@pytest.mark.parametrize(
    ("language", "file", "program", "checker", "wrong"),
    [
        ("ts", "check.mts", [ROOT / "node_modules/.bin/tsx"], TSC, "await verify({}, half); // wrong"),
        ("python", "check.py", ["python"], ["mypy", "--strict"], "verify({}, half)  # wrong"),
    ],
    ids=["typescript", "python"],
)
def test_the_manuals_example_runs_and_its_types_refuse_slips(
    project, language, file, program, checker, wrong
):
    (source,) = blocks("docs/verify.md", language)
    project.write(file, source)
    assert project.run(*program, file).stdout == "/requests /result\n"
    slips = [
        {},
        {"name": "a", "expcet": {}},
        {"name": "a", "steps": [{"advance_ms": "1"}]},
        {"name": "a", "contracts": ["nap"]},
    ]
    lines = [wrong.format(json.dumps({"version": 2, "operations": [slip]})) for slip in slips]
    assert_refuses_the_wrong_lines(
        project.write(file, source + "\n".join(lines)), project.run(*checker, file)
    )


def test_the_types_are_those_of_the_schema():
    done = run("python", "bindings/generate_types.py", "--check", cwd=ROOT)
    assert done.returncode == 0, done.stderr
