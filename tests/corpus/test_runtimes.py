"""One mixed project on the oldest and the newest Node and Python that the packages claim."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from halves.ways import run_half, sample_project
from support import PATH, ROOT

CLOCK = "2030-01-01T00:00:00Z"
ANY = {"$$any": True}
VERSIONS = {"oldest": ("20.6", "3.10"), "newest": ("26", "3.15")}


def get(reply, **wire):
    return {"wire": {"method": "GET", "path": "/a", **wire}, "reply": reply}


def operation(name, handler, exchanges, expect, **rest):
    return {"name": name, "handler": handler, "exchanges": exchanges, "expect": expect, **rest}


POST = {"wire": {"method": "POST", "path": "/a", "body_text": "é"}, "reply": {"body": [1]}}
RETRIED = [get({"status": 202, "headers": {"retry-after": "3600"}}), get({}, after_ms=3_600_000)]
TABLE = [
    (operation("stream", "text", [get({"events": ["a", "b"]})], {"result": "data: a\n\ndata: b\n\n"}), []),
    (operation("post", "post", [POST], {"result": [1]}), []),
    (operation("wrong", "post", [get({"body": 1})], {"result": 1}), ["method", "body"]),
    (operation("cut", "text", [get({"chunks": ["a"], "fault": "truncate"})], {"error": ANY}), []),
    (operation("reset", "text", [get({"fault": "reset"})], {"error": ANY}), []),
    (operation("clock", "retry", RETRIED, {"result": ["", "2030-01-01T01:00:00Z"]}, clock=CLOCK), []),
    (
        operation(
            "hang", "time_out", [get({"fault": "hang"})], {"result": "2030-01-01T00:01:00Z"}, clock=CLOCK
        ),
        [],
    ),
    *[({"name": name, "handler": "draw", "seed": 7, "expect": {"result": 0}}, ["result"]) for name in "ab"],
    ({"name": "escape", "expect": {}}, ["escaped_request"]),
    ({"name": "late", "clock": CLOCK, "expect": {}}, ["late_request"]),
]


def tools(which):
    path = os.pathsep.join([str(ROOT / ".tools" / which / "bin"), PATH])
    return {"PATH": path, "PYTHONPATH": str(ROOT / "bindings/python")}


@pytest.mark.parametrize("which", VERSIONS)
def test_the_verdicts_are_the_same_on(project, which):
    env = tools(which)
    for program, version in zip(["node", "python3"], VERSIONS[which], strict=True):
        assert re.match(rf"\D+{version}\.", project.run(program, "--version", env=env).stdout)
    shutil.copytree(Path(__file__).with_name("runtimes"), project.folder, dirs_exist_ok=True)
    project.fixtures(*(each for each, _ in TABLE), config={"base_url": "https://api.test"}, settle_ms=1000)
    report = project.report("run", "fixtures.json", "--half=half.ts", "--half=half.py", env=env)
    for half in ["typescript", "python"]:
        for each, codes in TABLE:
            row = report.row(each["name"], half)
            assert [found["code"] for found in row["mismatches"]] == codes, row
        first, second = (report.row(name, half)["mismatches"][0]["actual"] for name in "ab")
        assert first == second


def test_the_watchdog_is_on_under_the_newest_test_runner(tmp_path):
    blocks = {"name": "blocks", "handler": "fatal", "input": "blocks", "timeout_ms": 1, "expect": {}}
    verdicts = run_half(sample_project(tmp_path, blocks), "node:test", "fatal", env=tools("newest"))
    assert verdicts.exit_code == 1 and "FAIL blocks" in verdicts.output


def test_the_oldest_are_those_that_the_packages_claim():
    node, python = VERSIONS["oldest"]
    assert json.loads((ROOT / "package.json").read_text())["engines"] == {"node": f">={node}"}
    assert f'requires-python = ">={python}"' in (ROOT / "pyproject.toml").read_text()
