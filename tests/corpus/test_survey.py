"""A survey of published SDKs, at the versions of the examples, finds their known differences unaided."""

import json
import re

import pytest
from support import ROOT, Project, Report, shared
from test_docs import as_shown, blocks

ABSENT = {"$$absent": True}


def packages(example):
    folder = ROOT / "examples" / example
    npm = json.loads((folder / "package.json").read_text())["dependencies"][example]
    (pypi,) = re.findall(rf"(?m)^{example}\S*?==(\S+)", (folder / "requirements.txt").read_text())
    return [f"npm:{example}@{npm}", f"pypi:{example}@{pypi}"]


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    return Project(tmp_path_factory.mktemp("survey"))


def survey(project, *arguments):
    return project.parity("survey", *arguments, env={"PARITY_CACHE_DIR": str(project.folder)}, timeout=900)


def found(project, example, *arguments, halves=("", "")):
    specs = [package + half for package, half in zip(packages(example), halves, strict=True)]
    report = Report(survey(project, *specs, *arguments, "--format", "json"))
    paired = [own["status"] for own in report["methods"] if all(own["calls"].values())]
    assert paired.count("not_compared") <= len(paired) / 10
    places = [place for cause in report["divergences"] for place in cause["occurrences"]]
    return report, [(own["operation"].split(").")[-1], *own["values"].values()) for own in places]


def test_meilisearch(project):
    report, places = found(project, "meilisearch", "-o", "meilisearch.txt")
    for difference in [
        ("updateStopWords", [], None),
        ("updateSearchCutoffMs", 0, None),
        ("tasks.getTasks", "true", "True"),
        ("tasks.getTasks", ABSENT, "None"),
        ("addDocuments", "false", ABSENT),
        ("deleteIndex", ABSENT, None),
    ]:
        assert difference in places
    assert {"typescript": "tasks.getTasks", "python": "get_tasks"} in [
        own["calls"] for own in report["methods"]
    ]
    printed = as_shown(
        "parity survey npm:meilisearch pypi:meilisearch", (project.folder / "meilisearch.txt").read_text()
    )
    assert printed == blocks("README.md", "console")[0]


def test_ollama_with_its_description(project):
    (description,) = shared("corpus/openapi").glob("ollama*")
    halves = [f"={ROOT}/tests/corpus/surveyed/{name}" for name in ["ollama.ts", "ollama_half.py"]]
    report, places = found(project, "ollama", "--openapi", description, halves=halves)
    assert ("pull", {"name": "model101"}, {"model": "model101"}) in places
    assert ("pull", ABSENT, False) in places
    assert report["unreached"] == []


def test_stripe(project):
    _, places = found(project, "stripe", "--only", "customers.*")
    urls = [own[1:] for own in places if own[0] == "customers.retrieve" and "/customers/a" in str(own[1])]
    assert [[url.split("/")[5][:3] for url in pair] for pair in urls] == [["a%2", "a+b"]]
    assert ("customers.update", "", ABSENT) in places


def test_openai(project):
    report, places = found(
        project, "openai", "--only", "models.*", "--only", "files.*", "--only", "permissions"
    )
    assert report["divergences"][0]["values"] == {
        "typescript": "Bearer ***admin_api_key",
        "python": "Bearer ***api_key",
    }
    assert ("models.retrieve", 1, 0) in places
    assert ("files.create", "application/octet-stream", "text/plain") in places
    assert report["parameters"] == []


@pytest.mark.parametrize("side", [0, 1])
def test_an_sdk_has_no_finding_against_itself(project, side):
    package = packages("ollama")[side]
    done = survey(project, package, package)
    assert done.returncode == 0 and "loaded the same install" in done.stdout
