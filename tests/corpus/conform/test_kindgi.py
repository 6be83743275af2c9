"""Kindgi's pack service keeps its contract, and the fixtures notice when it is run in another way."""

from support import ROOT, Report, run

EXAMPLE = ROOT / "examples/kindgi"


def test_the_published_service_passes():
    report = Report(run("parity", "conform", "--strict", "--format", "json", cwd=EXAMPLE, timeout=600))
    assert report.failures() == []
    assert report["summary"]["pass"] >= 30


def test_a_service_that_hands_every_variable_to_the_pack_fails():
    target = "lax=env KINDGI_PACK_ENV_FILTER=off PYTHONDONTWRITEBYTECODE=1 python3 -m kindgi.pack"
    arguments = ["--target", target, "--only", "env/undeclared_is_hidden", "--timeout-ms", "3000"]
    report = Report(run("parity", "conform", *arguments, "--format", "json", cwd=EXAMPLE))
    assert report.found("env/undeclared_is_hidden", "lax") == [
        ("body", "/steps/0/body/output/value"),
        ("log", "/steps/1/log"),
    ]
