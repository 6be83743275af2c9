"""The example with no HTTP holds, and its fixtures notice each rule that a store breaks."""

import json
import shutil

import pytest
from support import ROOT, Report, run
from test_docs import blocks

HALVES = ["typescript", "python"]
# By the operations that must notice: a line of each store, and what it is changed to.
FLAWS = {
    "expiry": [("Date.now() < entry", "Date.now() <= entry"), ("utc) < self", "utc) <= self")],
    "changed_command": [
        (" || entry.ttl_ms !== command.ttl_ms", ""),
        ("(resource, ttl_ms):", "(resource, entry.ttl_ms):"),
    ],
    "other_tenant": [
        ("if (entry.tenant !== tenant)", "if (false)"),
        ("if entry.tenant != tenant", "if False"),
    ],
    "crash_between_write_and_acknowledgement": [
        ("      this.ports.disk.entries =", "      this.ports.written();\n      this.ports.disk.entries ="),
        ("            entry = self.disk[", "            self.written()\n            entry = self.disk["),
    ],
}


@pytest.fixture
def lease(project):
    shutil.copytree(
        ROOT / "examples/lease",
        project.folder,
        ignore=shutil.ignore_patterns("node_modules"),
        dirs_exist_ok=True,
    )
    return project


def test_both_stores_hold_and_repeat_themselves():
    report = Report(run("parity", "run", "--repeat=5", "--format=json", cwd=ROOT / "examples/lease"))
    assert report["summary"]["pass"] == report["summary"]["total"] == 12


def test_each_flaw_is_red_in_its_own_operation(lease):
    for index, file in enumerate(["store.ts", "store.py"]):
        source = (lease.folder / file).read_text()
        for right, wrong in (edits[index] for edits in FLAWS.values()):
            assert source.count(right) == 1, right
            source = source.replace(right, wrong)
        lease.write(file, source)
    failed = [(row["operation"], row["half"]) for row in lease.report("run").failures()]
    assert failed == [(name, half) for name in FLAWS for half in HALVES]


def test_the_examples_of_the_manual_pass(lease):
    lease.fixtures(*map(json.loads, blocks("docs/scenarios.md", "json")))
    assert lease.report("run")["summary"]["pass"] == 4


def test_stubs_names_a_handler_that_only_a_later_step_calls(lease):
    lease.write("half.py", (lease.folder / "half.py").read_text().replace('"release":', '"other":'))
    printed = lease.parity("stubs", "--half", "python").stdout
    assert "lacks 1 handler" in printed and '"release"' in printed
