"""Tesseron's own conformance fixtures, converted as the test runs, pass on its published Python host."""

import json

import pytest
from support import ROOT, Report, run, shared

EXAMPLE = ROOT / "examples/tesseron"
CONNECT = {"connect": {"headers": "gateway"}}
ABSENT = "~absent"


def matcher(text):
    name, _, argument = text[1:].partition(":")
    if name in ("string", "number", "boolean", "object", "array"):
        return {"$$type": name}
    return {f"$${name}": argument or True}


def expected(value):
    """Their objects check only the keys that they name."""
    if isinstance(value, dict):
        return {"$$partial": {key: expected(inner) for key, inner in value.items()}}
    if isinstance(value, list):
        return [expected(inner) for inner in value]
    return matcher(value) if isinstance(value, str) and value.startswith("~") else value


def sent(value):
    if isinstance(value, dict):
        return {key: sent(inner) for key, inner in value.items() if inner != ABSENT}
    return [sent(inner) for inner in value] if isinstance(value, list) else expected(value)


def step(theirs):
    """A key that is not converted is an error. Their time limits give way to ours, for a busy machine."""
    ((verb, value),) = (item for item in theirs.items() if item[0] not in ("note", "label", "timeoutMs"))
    return {
        "recv": lambda: {"receive": expected(value)},
        "send": lambda: {"send": sent(value)},
        "dropTransport": lambda: {"drop": True},
        "reconnect": lambda: CONNECT,
        "expectClosed": lambda: {"closed": True},
        "expectSilence": lambda: {"silence_ms": theirs["timeoutMs"], "of": expected(value)},
    }[verb]()


def fixture(path):
    theirs = json.loads(path.read_text("utf-8"))
    steps = [CONNECT, *map(step, theirs["steps"])]
    start = {"data": theirs["fixture"]}
    return {"name": theirs["id"], "requires": theirs["requires"], "start": start, "steps": steps}


@pytest.fixture
def imported(project):
    document = json.loads((EXAMPLE / "conform.json").read_text("utf-8"))
    document["capabilities"]["resume"] = "A session outlives its connection."
    document["fixtures"] = [fixture(path) for path in sorted(shared("corpus/tesseron").glob("*/*.json"))]
    return project.write("conform.json", json.dumps(document))


def conform(*arguments):
    return Report(
        run("parity", "conform", *arguments, "--strict", "--format", "json", cwd=EXAMPLE, timeout=600)
    )


def test_the_examples_own_fixtures_pass():
    assert conform()["summary"]["pass"] == 3


def test_twelve_of_twelve_pass(imported):
    report = conform(imported)
    assert report.failures() == []
    assert report["summary"]["pass"] == 12


def test_a_host_that_skips_validation_fails_their_fixture(project, imported):
    host = project.write(
        "host.py", (EXAMPLE / "host.py").read_text("utf-8").replace(", validate=validate", "")
    )
    name = "actions/input-validation-failure"
    report = conform(imported, "--target", f"lax=python3 {host}", "--only", name)
    assert ("frame", "/steps/4/frame/error/code") in report.found(name, "lax")
