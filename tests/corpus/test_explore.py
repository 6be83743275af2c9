"""`probe` and `record` on the published SDKs."""

import json

import pytest
from support import ROOT, Report, run

TWINS = ["--half", "typescript", "--half", "python"]
URL, BODY = "/requests/0/url", "/requests/0/body"

# A budget in inputs, so that a busy machine finds the same. Each finding is an operation, the start of
# its change, and its path.
EXPECTED = {
    "meilisearch": (
        600,
        [
            ("update_stop_words", "words = []", BODY),
            ("update_search_cutoff", "milliseconds = 0", BODY),
            ("delete_documents", "ids = []", URL),
            ("get_tasks", "params.reverse = null", "/requests/0/query/reverse"),
            ("get_document", 'id = "50%25', URL),
            ("get_document", 'id = "a/b?c#d"', URL),
            ("get_document", "reply is a 502 with an HTML body", "/error"),
            ("get_document", "reply: addedLater = 9007199254740993", "/result/addedLater"),
            ("delete_documents", 'reply: enqueuedAt = "2026-01-02T23:30:00+05:45"', "/error"),
        ],
    ),
    "ollama": (
        330,
        [
            ("chat_stream", "reply ends between two records", "/error"),
            ("chat_stream", "reply has a blank line", "/error"),
            ("chat_stream", 'reply, line 1: model = "a\u2028b"', "/error"),
            ("embed", 'model = ""', "/requests"),
        ],
    ),
    "stripe": (
        200,
        [
            ("update_customer", "params.description = null", f"{BODY}/description"),
            ("retrieve_customer", 'id = "a b"', URL),
            ("retrieve_customer", "reply is a 403", "/error"),
        ],
    ),
    "openai": (
        270,
        [
            ("retrieve_model", 'model = ""', "/requests"),
            ("chat_stream", "reply ends before its last record is terminated", "/result"),
        ],
    ),
}


def parity(example, *arguments):
    folder = ROOT if example == "meilisearch" else ROOT / "examples" / example
    return Report(run("parity", *arguments, *TWINS, "--format", "json", cwd=folder, timeout=600))


def probe(example, *arguments):
    return parity(example, "probe", ROOT / "examples" / example / "seeds.json", *arguments)


def missing(expected, findings):
    def is_found(operation, change, path):
        return any(
            (each["operation"], each["path"], each["rank"]) == (operation, path, "likely")
            and each["change"].startswith(change)
            for each in findings
        )

    return [each for each in expected if not is_found(*each)]


@pytest.mark.parametrize("example", EXPECTED)
def test_probe_finds_the_real_differences_from_ordinary_seeds(example):
    budget, expected = EXPECTED[example]
    report = probe(example, "--budget", budget)
    assert missing(expected, report["divergences"] + report["violations"]) == []


@pytest.mark.parametrize(
    ("example", "expected"),
    [
        ("stripe", ("retrieve_customer", "reply is a 503", "/requests")),
        ("openai", ("retrieve_model", "reply is a 429 with Retry-After: 0", "/requests/1/after_ms")),
    ],
)
def test_faults_show_who_retries_and_when(example, expected):
    assert missing([expected], probe(example, "--faults", "--only", expected[0])["divergences"]) == []


def test_the_manuals_table_is_what_a_plain_script_sees():
    done = run("python", "examples/differences.py", cwd=ROOT)
    assert done.stdout.count("\n") > 15, done.stderr
    assert done.stdout in (ROOT / "docs/probe.md").read_text(encoding="utf-8")


def stripped(operation):
    bare = {key: value for key, value in operation.items() if key not in ("expect", "known", "contracts")}
    if "exchanges" in bare:
        bare["exchanges"] = [{"reply": each.get("reply", {})} for each in bare["exchanges"]]
    if "steps" in bare:
        bare["steps"] = [stripped(step) for step in bare["steps"]]
    if "cases" in bare:
        bare["cases"] = {name: stripped(row) for name, row in bare["cases"].items()}
    return bare


@pytest.mark.parametrize("example", ["meilisearch", "ollama", "stripe", "openai", "algolia"])
def test_what_record_writes_for_a_stripped_example_is_green(project, example):
    source = ROOT / ("fixtures.json" if example == "meilisearch" else f"examples/{example}/fixtures.json")
    document = json.loads(source.read_text(encoding="utf-8"))
    del document["header_sets"]
    # The twins differ in these on most requests, which would leave little to record.
    document["ignore_headers"] += ["accept", "content-type"]
    document["operations"] = [stripped(operation) for operation in document["operations"]]
    fixtures = project.write("fixtures.json", json.dumps(document, indent=2))
    recording = parity(example, "record", fixtures)
    assert len(recording["recorded"]) >= 4
    left = {each["operation"] for each in recording["unrecorded"]}
    assert left == {each["operation"] for each in recording["divergences"]}
    only = [word for name in recording["recorded"] for word in ("--only", name)]
    summary = parity(example, "run", fixtures, *only)["summary"]
    assert summary["pass"] == summary["total"] == 2 * len(recording["recorded"])
