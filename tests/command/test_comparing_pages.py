"""The examples in the pages on `diff`, `probe` and `record` hold, on the Meilisearch SDKs."""

import json
import re

import pytest
from support import ROOT
from test_docs import as_shown, blocks, commands


@pytest.fixture
def project(twins):
    folder = ROOT / "examples/meilisearch"
    return twins(typescript=folder / "half.ts", python=folder / "half.py")


def write(project, *operations):
    config = {"base_url": "http://api.test", "api_key": "fake-key"}
    ignored = ["user-agent", "x-meilisearch-client", "content-type"]
    return project.fixtures(*operations, config=config, ignore_headers=ignored)


def test_diff_prints_what_its_page_shows(project):
    page = {"results": [], "total": 0, "limit": 20, "from": None, "next": None}
    call = {"typescript": "tasks.getTasks", "python": "get_tasks"}
    write(project, {"name": "get_tasks", "call": call, "input": {"reverse": True}, "response": page})
    assert as_shown("parity diff", project.parity("diff").stdout) == blocks("docs/diff.md", "console")[0]


def test_probe_prints_what_its_page_shows(project):
    seeds = (ROOT / "examples/meilisearch/seeds.json").read_text()
    project.write("seeds.json", seeds)
    printed = project.run(*commands("docs/probe.md")[0], "seeds.json", "--only", "update_stop_words").stdout
    assert printed.startswith(blocks("docs/probe.md", "console")[0])


def test_record_writes_what_its_page_shows(project):
    given = re.findall(r"Given `(.*?)`", (ROOT / "docs/record.md").read_text())[0]
    path = write(project, json.loads(given), {"name": "health", "call": "health"})
    before = path.read_text()
    dry_run, record, run = commands("docs/record.md")
    assert '+      "expect"' in project.run(*dry_run).stderr and path.read_text() == before
    assert project.run(*record).returncode == 0
    assert project.report(*run[1:])["summary"]["pass"] == 4
    added = json.loads(blocks("docs/record.md", "json")[0])
    assert json.loads(path.read_text())["operations"][0] == json.loads(given) | added
