"""This repository's own gate holds, and a copy of it goes red where it is damaged."""

import json
import shutil

import pytest
from support import ROOT, Report, run

EXAMPLE = "examples/meilisearch"
HALF_FILES = {"typescript": f"{EXAMPLE}/half.ts", "python": f"{EXAMPLE}/half.py"}
BODY, URL = "/requests/0/body", "/requests/0/url"


@pytest.fixture(scope="module")
def report():
    return Report(run("parity", "run", "--format", "json", cwd=ROOT))


@pytest.fixture
def gate(project):
    for name in ["fixtures.json", "parity.toml"]:
        shutil.copy(ROOT / name, project.folder)
    shutil.copytree(ROOT / EXAMPLE, project.folder / EXAMPLE, ignore=shutil.ignore_patterns("node_modules"))
    (project.folder / EXAMPLE / "node_modules").symlink_to(ROOT / EXAMPLE / "node_modules")
    (project.folder / "node_modules/tsx").symlink_to(ROOT / "node_modules/tsx")
    return project


def replace(gate, name, old, new):
    text = (gate.folder / name).read_text(encoding="utf-8")
    assert text.count(old) == 1
    gate.write(name, text.replace(old, new))


def add_body_key(gate):
    document = json.loads((gate.folder / "fixtures.json").read_text(encoding="utf-8"))
    (search,) = (operation for operation in document["operations"] if operation["name"] == "search")
    search["expect"]["wire"]["body"]["locales"] = ["fra"]
    gate.write("fixtures.json", json.dumps(document, indent=2))


def failures(report):
    rows = [(row["operation"], row["half"]) for row in report.failures()]
    return {row: report.found(*row) for row in rows}


def test_the_gate_is_green_on_both_sdks(report):
    assert failures(report) == {}
    for half in HALF_FILES:
        assert sum(row["half"] == half and row["status"] == "pass" for row in report["results"]) >= 30


@pytest.mark.parametrize(
    ("operation", "half", "path", "actual"),
    [
        ("update_stop_words/none", "python", BODY, None),
        ("update_search_cutoff/zero", "python", BODY, None),
        ("add_documents/none", "python", BODY, None),
        ("delete_documents/none", "python", BODY, {"filter": None}),
        ("delete_documents/numbers", "python", f"{BODY}/0", "1"),
        ("get_tasks/reverse", "python", "/requests/0/query/reverse", "True"),
        ("get_tasks/from_null", "python", "/requests/0/query/from", "None"),
        ("add_documents/allow_creation", "python", "/requests/0/query/skipCreation", None),
        (
            "get_document_percent_in_id",
            "typescript",
            URL,
            ["indexes", "movies", "documents", "50% %zz (with a % that is not escaped)"],
        ),
        ("delete_index", "python", BODY, "null"),
        ("bad_gateway", "typescript", "/error/kind", "SyntaxError"),
        ("get_document_large_number", "typescript", "/result/id", 9007199254740992),
    ],
)
def test_a_real_deviation_is_known_in_one_half_and_passes_in_the_other(report, operation, half, path, actual):
    (other,) = HALF_FILES.keys() - {half}
    row = report.row(operation, half)
    assert (row["status"], report.row(operation, other)["status"]) == ("known", "pass")
    assert [each.get("actual") for each in row["mismatches"] if each["path"] == path] == [actual]


@pytest.mark.parametrize("half", HALF_FILES)
def test_a_bug_that_both_sdks_share_is_seen_in_each(report, half):
    assert ("url", URL) in report.found("delete_document/hash_in_id", half)


def test_a_deleted_handler_and_a_misspelt_call_fail_their_operations_only(gate):
    replace(gate, HALF_FILES["python"], '"tenant_token": lambda', '# "tenant_token": lambda')
    replace(gate, "fixtures.json", '"getVersion"', '"getVersoin"')
    failing = [("tenant_token", "python"), *(("get_version", half) for half in HALF_FILES)]
    assert failures(gate.report("run")) == {each: [("missing_handler", "")] for each in failing}


def test_a_body_key_added_to_the_fixture_fails_its_operation_in_both_halves(gate):
    add_body_key(gate)
    missing = [("body", f"{BODY}/locales")]
    assert failures(gate.report("run")) == {("search", half): missing for half in HALF_FILES}


@pytest.mark.parametrize(
    ("half", "start", "handler"),
    [
        (
            "typescript",
            "handlers: {",
            '"tasks.getTask": (c) => c.tasks.getTask(7, { headers: { "x-extra": "1" } }),',
        ),
        (
            "python",
            "handlers={",
            '"get_task": lambda c, _: c.task_handler.http.headers.update({"x-extra": "1"}) or c.get_task(7),',
        ),
    ],
)
def test_a_header_added_in_one_half_fails_that_half_even_beside_a_known_failure(gate, half, start, handler):
    replace(gate, HALF_FILES[half], start, start + handler)
    found = failures(gate.report("run"))
    assert list(found) == [("get_task", half)]
    assert ("header", "/requests/0/headers/x-extra") in found["get_task", half]


@pytest.mark.parametrize(
    ("command", "one_failure"),
    [
        (["node", "--import", "tsx", "--test", "--test-reporter", "tap", "parity.test.ts"], "# fail 1\n"),
        (["python", "-m", "pytest", "-q", "test_parity.py"], "\n1 failed, "),
    ],
    ids=["node", "pytest"],
)
def test_a_test_runner_runs_the_same_gate(gate, command, one_failure):
    green = run(*command, cwd=gate.folder / EXAMPLE)
    assert green.returncode == 0, green.stdout + green.stderr
    add_body_key(gate)
    red = run(*command, cwd=gate.folder / EXAMPLE)
    assert red.returncode == 1
    assert one_failure in red.stdout
    assert f"{BODY}/locales" in red.stdout
