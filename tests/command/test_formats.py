"""Every format keeps users' text as text, and credentials out."""

import json
from xml.etree import ElementTree

import pytest
from command import hostile
from markdown_it import MarkdownIt
from support import Project

FORMATS = ["text", "json", "junit", "markdown", "github", "html"]
SHOWN = hostile.TEXT.replace("\x1b", "\\u001b").replace("\n", "\\n").replace("##[", "##\\u005b")


@pytest.fixture(scope="module")
def reports(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("formats"))
    outputs = [f"--output={format}=out/{format}" for format in FORMATS]
    done = project.parity(
        *hostile.write(project), *outputs, env={"GITHUB_WORKSPACE": str(project.folder.parent)}
    )
    assert done.returncode == 1
    return {format: (project.folder / "out" / format).read_text(encoding="utf-8") for format in FORMATS}


@pytest.mark.parametrize("format", FORMATS)
def test_no_credential_and_no_escape_is_written(reports, format):
    for secret in (hostile.KEY, "another-secret", "third-secret", "\x1b"):
        assert secret not in reports[format]
    assert "***api_key" in reports[format]


def test_json_keeps_the_text_whole(reports):
    first = json.loads(reports["json"])["results"][0]
    assert first["operation"] == first["mismatches"][0]["actual"] == hostile.TEXT


@pytest.mark.parametrize("format", ["text", "markdown"])
def test_no_line_is_a_command_to_a_ci_runner(reports, format):
    assert not any(line.strip().startswith("::") for line in reports[format].splitlines())
    assert "##[" not in reports[format]


def test_junit_is_read_by_another_parser(reports):
    (suite,) = ElementTree.fromstring(reports["junit"].encode())
    assert [suite.get(key) for key in ("name", "tests", "failures")] == ["bare", "4", "2"]
    assert [[child.tag for child in case] for case in suite] == [["failure"], ["failure"], ["skipped"], []]
    assert suite[0].get("name") == SHOWN and SHOWN in suite[0][0].text
    assert suite[0].get("file") == "fixtures.json"


def test_markdown_has_no_markup_of_the_users(reports):
    tokens = MarkdownIt("commonmark").enable("table").parse(reports["markdown"])
    inline = [child for token in tokens for child in token.children or []]
    assert {child.type for child in inline} == {"text", "strong_open", "strong_close"}
    kinds = [token.type for token in tokens]
    assert (kinds.count("fence"), kinds.count("td_open"), kinds.count("html_block")) == (2, 6, 0)
    assert SHOWN in [child.content for child in inline]


def test_github_gets_one_annotation_for_each_finding_on_its_line(reports):
    *annotations, summary = reports["github"].splitlines()
    assert [line.split()[0] for line in annotations] == ["::error", "::error", "::notice"]
    assert summary == "1 passed, 2 failed, 1 known"
    properties = dict(
        pair.split("=", 1) for pair in annotations[0].split("::")[1].removeprefix("error ").split(",")
    )
    assert list(properties) == ["file", "line", "title"]
    assert properties["file"].endswith("/fixtures.json") and not properties["file"].startswith("/")
    assert int(properties["line"]) == json.loads(reports["json"])["results"][0]["mismatches"][0]["line"]
    assert "%250A" in properties["title"]
