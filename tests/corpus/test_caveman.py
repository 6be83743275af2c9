"""A version 1 file written for another harness runs here unchanged."""

import json

from support import ROOT, shared

HALF = ROOT / "examples/caveman/half.py"
FIXTURES = "corpus/caveman/fixtures.json"


def test_the_published_sdk_passes_all_of_its_own_fixtures(project):
    report = project.report("run", shared(FIXTURES), "--half", HALF)
    assert report.failures() == []
    assert [row["status"] for row in report["results"]] == ["pass"] * 29


def test_a_header_added_to_a_set_fails_the_operations_that_use_it(project):
    document = json.loads(shared(FIXTURES).read_text(encoding="utf-8"))
    document["otlp_headers"]["x-cave-region"] = "eu"
    report = project.report("run", project.write("fixtures.json", json.dumps(document)), "--half", HALF)
    failed = [row["operation"] for row in report.failures()]
    assert failed == ["cave_plan", "otlp_export", "otlp_export_traced"]
    for operation in failed:
        assert report.found(operation, "python") == [("header", "/requests/0/headers/x-cave-region")]


def test_fixtures_of_another_kind_are_refused(project):
    done = project.parity("run", shared("corpus/caveman/runtime-policy.fixtures.json"), "--half", HALF)
    assert (done.returncode, done.stdout) == (2, "")
    assert "runtime-policy.fixtures.json:1:1: this is not a parity fixture file" in done.stderr
