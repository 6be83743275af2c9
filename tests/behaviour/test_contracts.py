"""Each ready contract is failed by the SDK that is broken for it, and by no other."""

import json

import pytest
from support import ROOT
from test_docs import blocks

from behaviour.table import judged

HALVES = ["typescript", "python"]
CONTRACTS = [
    *["retry_after_seconds", "retry_after_date", "idempotency_key", "no_retry_on_400", "cancelled_first"],
    {"contract": "max_attempts", "attempts": 3},
    {"contract": "invalid_input", "input": {"item": ""}, "error": {"code": "invalid"}},
    {"contract": "denied", "config": {"read_only": True}},
    {"contract": "stable_error_code", "code": "not_found"},
    {"contract": "no_secret_leak", "secrets": ["api_key"]},
]
HEADERS = {"authorization": "canary-1234", "content-type": "application/json"}
TOP_LEVEL = {
    "config": {"base_url": "http://shop.test", "api_key": "canary-1234", "flaw": "none"},
    "ignore_headers": ["idempotency-key"],
}
COUNT = ("request_count", "/requests")
# By flaw: the one operation that fails, and its first mismatch.
FLAWS = {
    "none": None,
    "ignores_seconds": ("retry_after_seconds", "wait", "/requests/1/after_ms"),
    "ignores_dates": ("retry_after_date", "wait", "/requests/1/after_ms"),
    "changes_its_key": ("idempotency_key", "header", "/requests/1/headers/idempotency-key"),
    "retries_a_400": ("no_retry_on_400", *COUNT),
    "one_attempt_too_many": ("max_attempts", *COUNT),
    "ignores_cancellation": ("cancelled_first", *COUNT),
    "sends_invalid_input": ("invalid_input", *COUNT),
    "sends_when_denied": ("denied", *COUNT),
    "takes_code_from_wording": ("stable_error_code_reworded", "error", "/error/code"),
    "leaks_its_key": ("no_secret_leak_when_rejected", "secret_leak", "/error/request"),
}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    wire = {"method": "POST", "path": "/orders", "headers": HEADERS, "body": {"item": "lamp"}}
    order = {
        "name": "order",
        "input": {"item": "lamp"},
        "response": {"id": 7},
        "expect": {"wire": wire, "result_from": "response"},
        "contracts": CONTRACTS,
        "cases": {flaw: {"config": {"flaw": flaw}} for flaw in FLAWS},
    }
    folder = tmp_path_factory.mktemp("contracts")
    return judged(folder, "shop", [order], halves=HALVES, **TOP_LEVEL)


@pytest.mark.parametrize("half", HALVES)
@pytest.mark.parametrize("flaw", FLAWS)
def test_a_flaw_fails_its_contract_and_no_other(report, flaw, half):
    rows = [row for row in report["results"] if row["half"] == half and f"/{flaw}" in row["operation"]]
    names = [row["operation"] for row in rows if row["status"] != "pass"]
    failed = [(name.rpartition("/")[2], *report.found(name, half)[0]) for name in names]
    assert len(rows) == 13 and failed == ([FLAWS[flaw]] if FLAWS[flaw] else [])


def test_every_contract_has_its_flaw():
    schema = json.loads((ROOT / "schemas/fixtures.schema.json").read_text())
    contracts = schema["definitions"]["contract"]["properties"]["contract"]["enum"]
    failed = [each[0] for each in FLAWS.values() if each]
    assert [name for name in contracts if not any(each.startswith(name) for each in failed)] == []


def test_the_examples_of_the_manual_pass(tmp_path):
    operations = [
        json.loads(each)
        for page in ("time", "secrets", "contracts")
        for each in blocks(f"docs/{page}.md", "json")
    ]
    report = judged(tmp_path, "shop", operations, halves=HALVES, header_sets={"json": HEADERS}, **TOP_LEVEL)
    assert (report["summary"]["pass"], report.failures()) == (30, [])
