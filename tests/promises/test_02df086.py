"""Files and programs as commit 02df086 stored and documented them, run unchanged. Never edit that folder."""

import json
import shutil
from pathlib import Path

import pytest
from conform.rig import SERVICE
from support import ROOT

STORED = Path(__file__).parent / "02df086"


@pytest.fixture
def released(project):
    def unpack(name):
        shutil.copytree(STORED / name, project.folder, dirs_exist_ok=True)
        return project

    return unpack


@pytest.fixture
def gate(released):
    project = released("gate")
    (project.folder / "node_modules/meilisearch").symlink_to(
        ROOT / "examples/meilisearch/node_modules/meilisearch"
    )
    return project


def verdicts(report):
    return [(row["operation"], row["half"], row["status"]) for row in report["results"]]


def keys(value, path=""):
    """Each key of a report, by its path. The values that were compared are the user's."""
    if isinstance(value, list):
        return {key for item in value for key in keys(item, path)}
    if not isinstance(value, dict) or path.endswith(("/expected", "/actual", "/observed")):
        return {path}
    return {path}.union(*(keys(item, f"{path}/{key}") for key, item in value.items()))


def test_the_gate_keeps_its_verdicts_and_report_keys_and_its_report_is_a_baseline(gate):
    stored = json.loads((gate.folder / "report.json").read_text("utf-8"))
    report = gate.report("run", "--baseline", "report.json")
    assert report["ok"] and verdicts(report) == verdicts(stored)
    assert keys(stored) - keys(report) == set()
    assert gate.parity("report", "report.json", "--output", "report.html").returncode == 0


def test_the_stored_baseline_still_finds_a_regression(gate):
    fixtures = json.loads((gate.folder / "fixtures.json").read_text("utf-8"))
    fixtures["operations"][0]["name"] += " renamed"
    gate.write("fixtures.json", json.dumps(fixtures))
    failures = gate.report("run", "--half", "python", "--baseline", "report.json").failures()
    assert "regression" in {each["code"] for row in failures for each in row["mismatches"]}


def test_the_gates_python_half_runs_under_pytest(gate):
    done = gate.run("pytest", "-q", "examples/meilisearch/test_parity.py")
    assert done.returncode == 0 and " passed" in done.stdout, done.stdout


def test_scenarios_with_a_clock_and_fakes_pass(released):
    report = released("lease").report("run")
    assert report["ok"] and report["summary"]["pass"] > 10


def test_the_manuals_halves_pass_and_fail_under_each_runner(released):
    project = released("manual")
    commands = [
        ["parity", "run", "fixtures.json", "--half", "half.mjs", "--half", "half.py"],
        ["node", "--test", "parity.test.mjs"],
        ["pytest", "test_parity.py"],
    ]
    assert [project.run(*command).returncode for command in commands] == [0, 0, 0]
    project.write(
        "fixtures.json", (STORED / "manual/fixtures.json").read_text().replace("/items/7", "/items/8")
    )
    assert [project.run(*command).returncode for command in commands] == [1, 1, 1]


@pytest.mark.parametrize("command", [[ROOT / "node_modules/.bin/tsx", "check.mts"], ["python", "check.py"]])
def test_verify_prints_what_the_manual_said(released, command):
    assert released("verify").run(*command).stdout == "/requests /result\n"


def test_a_half_of_protocol_1_passes(released):
    assert released("protocol").report("run", "--half", "mine=python3 bare_half.py")["summary"]["pass"] == 2


@pytest.mark.parametrize(("word", "found"), [("lamp", []), ("desk", [("url", "/requests/0/url")])])
def test_fixtures_of_version_1_are_judged(released, word, found):
    project = released("version-1")
    project.write(
        "half.py",
        f"""
        import requests
        from sdk_parity import Half

        def search(config, _):
            headers = {{"authorization": "Bearer fake-key"}}
            return requests.get(config["base_url"] + "/search?q={word}", headers=headers).json()

        half = Half(client=lambda config: config, handlers={{"search": search}})
        """,
    )
    assert project.report("run", "--half", "half.py").found("search", "python") == found


def test_conform_files_keep_their_verdicts(released):
    project = released("conform")
    guide = project.report("conform", "conform.json", "--target", "node=node server.mjs")
    assert verdicts(guide) == [("health", "node", "fail"), ("shutdown", "node", "pass")]
    assert (
        project.report("conform", "reference.json", "--target", f"node=node {SERVICE}")["summary"]["pass"]
        == 5
    )
