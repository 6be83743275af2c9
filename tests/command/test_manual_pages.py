"""The examples in the pages on mutate, lint and coverage print what the pages show."""

import json
import re
import shlex

import pytest
from support import ROOT

FILES = {"json": "fixtures.json", "python": "half.py", "yaml": "openapi.yaml"}


def set_up(project, page):
    blocks = re.findall(r"(?ms)^```(\w+)\n(.*?)^```$", (ROOT / f"docs/{page}.md").read_text("utf-8"))
    first = dict(reversed(blocks))
    for language in FILES.keys() & first.keys():
        project.write(FILES[language], first[language])
    command, printed = first["console"].split("\n", 1)
    return shlex.split(command)[1:], printed, [json.loads(text) for kind, text in blocks if kind == "json"]


@pytest.mark.parametrize("page", ["mutate", "lint", "coverage"])
def test_the_command_prints_what_the_page_shows(project, page):
    command, printed, _ = set_up(project, page)
    done = project.run(*command)
    assert (done.stdout, done.returncode) == (printed, 1)


@pytest.mark.parametrize("page", ["mutate", "lint"])
def test_the_pages_acceptance_makes_it_pass_unless_strict(project, page):
    command, _, (fixtures, acceptance) = set_up(project, page)
    project.write("fixtures.json", json.dumps({**fixtures, **acceptance}))
    assert [project.run(*command, *more).returncode for more in ([], ["--strict"])] == [0, 1]


def test_init_drafts_what_is_not_covered_once_and_keeps_the_file(project):
    set_up(project, "coverage")
    path = project.folder / "fixtures.json"
    before = "// ours\r\n" + path.read_text("utf-8").replace("\n", "\r\n")
    path.write_bytes(before.encode("utf-16"))
    assert "drafted 1 operation in" in project.parity("init", "--openapi", "openapi.yaml").stdout
    after = path.read_bytes()
    assert after.decode("utf-16").startswith(before[: before.rindex("\r\n  ]")])
    assert '"name": "clear_documents"' in after.decode("utf-16")
    assert project.parity("init", "--openapi", "openapi.yaml").returncode == 0
    assert path.read_bytes() == after


def test_a_project_that_starts_from_a_description_is_red_until_its_handlers_are_written(project):
    set_up(project, "coverage")
    init = ["init", "new", "--openapi", "openapi.yaml", "--language", "typescript,python"]
    assert [project.parity(*init).returncode for _ in range(2)] == [0, 2]
    stubs = project.parity("stubs", "--config", "new/parity.toml")
    assert (stubs.returncode, stubs.stdout.count('"clearDocuments": ')) == (0, 2)
    assert project.parity("record", "--config", "new/parity.toml").returncode == 1


def test_drafts_are_ready_for_record_and_then_cover_the_description(project):
    set_up(project, "coverage")
    (project.folder / "fixtures.json").unlink()
    assert project.parity("init", "--openapi", "openapi.yaml").returncode == 0
    project.write(
        "half.py",
        """
        from urllib.request import Request, urlopen
        from sdk_parity import Half

        def sending(method):
            return lambda url, input: urlopen(Request(f"{url}/documents", method=method)).status

        handlers = {"post_documents": sending("POST"), "clear_documents": sending("DELETE")}
        half = Half(client=lambda config: config["base_url"], handlers=handlers)
        """,
    )
    project.write("parity.toml", '[halves.a]\nfile = "half.py"\n[halves.b]\nfile = "half.py"\n')
    gate = ["coverage", "--openapi", "openapi.yaml", "--min", "100"]
    assert [project.parity(*command).returncode for command in [gate, ["record"], ["run"], gate]] == [
        1,
        0,
        0,
        0,
    ]


def test_min_gates_and_bad_input_exits_2(project):
    command, _, _ = set_up(project, "coverage")
    path = project.folder / "fixtures.json"
    path.write_text(path.read_text("utf-8").replace("primary_key", "primaryKey"), "utf-8")
    codes = [
        project.run(*command, "--min", share).returncode for share in ["50", "0.5", "51%", "0.51", "101"]
    ]
    assert codes == [0, 0, 1, 1, 2]
    done = project.parity("coverage", "--openapi", "fixtures.json")
    assert (done.returncode, done.stdout) == (2, "")
    assert "fixtures.json:1:1: this is not an OpenAPI description" in done.stderr
