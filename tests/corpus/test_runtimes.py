"""One mixed project on the oldest and the newest Node and Python that the packages claim."""

import json
import os
import re
import shutil
from pathlib import Path

import pytest
from halves.ways import run_half, sample_project
from hooks import common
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


@pytest.mark.parametrize("way", ["command-node", "node:test"])
def test_the_proxy_that_node_takes_from_the_environment_is_not_used(tmp_path, way):
    waits = operation("wait", "wait", [get({})] * 2, {}, input=1)
    with common.untouched_port() as port:
        proxy = {"NODE_USE_ENV_PROXY": "1", "http_proxy": f"http://127.0.0.1:{port}", "no_proxy": ""}
        project = common.sample_project(tmp_path, {**waits, "expect": {"result": ANY}})
        verdicts = run_half(project, way, "waiting", env={**tools("newest"), **proxy})
    assert verdicts.passed("wait"), verdicts.output


@pytest.mark.parametrize(
    ("file", "source"),
    [
        (
            "uuid7.mjs",
            'import { randomUUIDv7 } from "node:crypto";\n'
            "export default { client: () => 0, handlers: { make: () => randomUUIDv7() } };",
        ),
        (
            "uuid7.py",
            "import uuid, sdk_parity\nhalf = sdk_parity.Half(dict, {'make': lambda *_: uuid.uuid7()})",
        ),
    ],
)
def test_a_uuid_of_version_7_follows_the_clock_and_the_seed(project, file, source):
    later = operation("later", "make", [], {"result": {"$$regex": "^01b8dac5-b400-7.*"}}, clock=CLOCK)
    same = {"handler": "make", "clock": "1970-01-01T00:00:01Z", "seed": 1, "expect": {"result": 0}}
    project.fixtures(later, {"name": "a", **same}, {"name": "b", **same})
    report = project.report(
        "run", "fixtures.json", "--half", project.write(file, source), env=tools("newest")
    )
    first, second = (row["mismatches"][0]["actual"] for row in report.failures())
    assert first == second and first.startswith("00000000-03e8-7")


@pytest.mark.parametrize(("name", "command"), [("Bun", ["bun"]), ("Deno", ["deno", "run", "--allow-all"])])
def test_other_javascript_runtimes_are_refused_by_name(project, name, command):
    project.write("package.json", "{}")
    quiet = {"DO_NOT_TRACK": "1", "DENO_NO_UPDATE_CHECK": "1"}
    done = project.run(
        *command, project.write("main.mjs", 'import "sdk-parity";'), env=tools("refused") | quiet
    )
    assert done.returncode == 1 and f"sdk-parity cannot run under {name}: it" in done.stderr


def test_the_oldest_are_those_that_the_packages_claim():
    node, python = VERSIONS["oldest"]
    assert json.loads((ROOT / "package.json").read_text())["engines"] == {"node": f">={node}"}
    assert f'requires-python = ">={python}"' in (ROOT / "pyproject.toml").read_text()
