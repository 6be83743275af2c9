"""Every command writes every format, and each format gives the command's own verdict."""

import json
import re
from xml.etree import ElementTree

import pytest

NAME = "<b>op</b> *x* {data}"
FILES = {"junit": "out.xml", "markdown": "out.md", "github": "out.log", "html": "out.html", "text": "out.txt"}
HALVES = ["--half", "a=half.py", "--half", "b=half.py"]
HALF = """
import os
from sdk_parity import Half

def op(client, input):
    return os.environ["PARITY_HALF"] if input.get("differ") else 1

half = Half(client=lambda config: config, handlers={"op": op})
"""
DESCRIPTION = {"openapi": "3.1.0", "paths": {"/a": {"get": {}}}}
LOOSE = {"expect": {"result": {"$$any": True}}}
DIFFERS = {"input": {"differ": True}}
COVERAGE = ["coverage", "--openapi", "openapi.json"]


@pytest.mark.parametrize(
    ("arguments", "keys", "failing"),
    [
        (["lint"], LOOSE, "accepts_anything"),
        (["lint"], {}, None),
        (["mutate", *HALVES[:2]], LOOSE, "survivor"),
        (["mutate", *HALVES[:2], "--min-score", "0"], LOOSE, None),
        (["diff", *HALVES], DIFFERS, "divergence"),
        (["record", *HALVES], DIFFERS, "divergence"),
        (COVERAGE, LOOSE, None),
        ([*COVERAGE, "--min", "50"], LOOSE, "summary"),
    ],
)
def test_each_format_has_the_verdict(project, arguments, keys, failing):
    project.write("half.py", HALF)
    project.write("openapi.json", json.dumps(DESCRIPTION))
    project.fixtures({"name": NAME, "handler": "op", **keys})
    outputs = [f"--output={format}={file}" for format, file in FILES.items()]
    done = project.parity(*arguments, "fixtures.json", *outputs)
    assert done.returncode == (1 if failing else 0), done.stderr
    written = {format: (project.folder / file).read_text("utf-8") for format, file in FILES.items()}

    suites = ElementTree.fromstring(written["junit"].encode())
    assert next((each.get("name") for each in suites if each.get("failures") != "0"), None) == failing
    assert written["markdown"].startswith("## ❌" if failing else "## ✅")
    assert ("::error file=" in written["github"]) == bool(failing)
    page = json.loads(re.search(r'type="application/json">(.*?)</script>', written["html"])[1])
    assert page["ok"] == (not failing) and "<b>" not in written["html"]
    if failing not in (None, "summary"):
        assert [each["name"] for each in page["operations"]] == [NAME]

    # A later command knows each file as a report, and so may replace it.
    assert project.parity("lint", "fixtures.json", *outputs).returncode != 2
