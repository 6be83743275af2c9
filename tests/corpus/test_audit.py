"""Mutate, lint and coverage on a production contract and on published descriptions."""

import json

import pytest
from support import ROOT, Report, run, shared

CAVEMAN = "corpus/caveman/fixtures.json"


def test_mutate_finds_what_cavemans_fixtures_leave_open(project):
    report = project.report("mutate", shared(CAVEMAN), "--half", ROOT / "examples/caveman/half.py")
    found = {(each["operation"], each["kind"], each["path"]) for each in report["survivors"]}
    operations = {each["name"]: each for each in json.loads(shared(CAVEMAN).read_text("utf-8"))["operations"]}
    for key in operations["event_tool_call"]["expect"]["wire"]["body_keys"]:
        assert ("event_tool_call", "observation", f"/requests/0/body/{key}") in found
    assert ("event_tool_call", "input", "/input/name") not in found
    assert [each[1:] for each in found if each[0] == "model_create_traced"] == [("input", "/input/path")]
    assert {name for name, kind, _ in found if kind == "observation"} == {"event_tool_call", "artifacts_get"}


def test_lint_finds_cavemans_unchecked_body(project):
    errors = [
        each for each in project.report("lint", shared(CAVEMAN))["findings"] if each["severity"] == "error"
    ]
    assert [(each["operation"], each["rule"]) for each in errors] == [("artifacts_get", "unchecked_body")]


@pytest.mark.parametrize(
    ("name", "described"),
    [("meilisearch.json", 113), ("ollama.yaml", 12), ("openai.json", 288), ("resend.json", 104)],
)
def test_a_published_description_loads_and_is_drafted_whole(project, name, described):
    description = shared(f"corpus/openapi/{name}")
    assert project.parity("init", "--openapi", description).returncode == 0
    assert len(json.loads((project.folder / "fixtures.json").read_text("utf-8"))["operations"]) == described
    summary = project.report("coverage", "--openapi", description)["summary"]
    assert (summary["described"], summary["covered"]) == (described, 0)


def test_pythons_spelling_of_a_flag_is_drift_from_meilisearchs_description():
    arguments = ["--openapi", shared("corpus/openapi/meilisearch.json"), "--only", "get_tasks/reverse"]
    report = Report(run("parity", "coverage", *arguments, "--format", "json", cwd=ROOT))
    (finding,) = (each for each in report["findings"] if each["rule"] == "invalid_parameter")
    assert finding["halves"] == ["python"]
    assert '`reverse`: "True" is not of type "boolean"' in finding["message"]
