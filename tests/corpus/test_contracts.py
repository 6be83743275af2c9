"""The ready contracts on the published Stripe and OpenAI SDKs, under a virtual clock."""

import functools

import pytest
from support import ROOT, Report, run

TYPESCRIPT, PYTHON = ["typescript"], ["python", "python-async"]
WAIT = "/requests/1/after_ms"


@functools.cache
def report_of(example):
    command = ["parity", "run", "--config", "contracts.toml", "--repeat", "2", "--format", "json"]
    return Report(run(*command, cwd=ROOT / "examples" / example))


@pytest.mark.parametrize("example", ["stripe", "openai"])
def test_a_back_off_of_half_a_minute_passes_within_the_real_time_limit(example):
    report = report_of(example)
    assert report.failures() == []
    assert [report.row("back_off", half)["status"] for half in TYPESCRIPT + PYTHON] == ["pass"] * 3


@pytest.mark.parametrize(
    ("example", "operation", "halves", "path", "low", "high"),
    [
        ("stripe", "create_customer/retry_after_seconds", TYPESCRIPT + PYTHON, WAIT, 500, 500),
        ("stripe", "create_customer/retries_by_default", PYTHON, "/requests", 1, 1),
        ("stripe", "create_customer/no_retry_when_told_so", TYPESCRIPT, "/requests", 2, 2),
        ("openai", "retrieve_model/retry_at_once", PYTHON, WAIT, 375, 500),
    ],
)
def test_a_contract_finds_a_real_deviation_in_its_language_only(example, operation, halves, path, low, high):
    for half in TYPESCRIPT + PYTHON:
        found = report_of(example).row(operation, half)["mismatches"]
        assert [(each["path"], low <= each["actual"] <= high) for each in found] == [(path, True)] * (
            half in halves
        )
