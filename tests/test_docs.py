"""The manual's links, commands and examples hold. Pages with a topic of their own are run by its tests."""

import json
import re
import shlex

import jsonschema
import pytest
from support import ROOT, run

PAGES = [ROOT / "README.md", ROOT / "AGENTS.md", ROOT / "CHANGELOG.md", ROOT / "examples/README.md"]
PAGES += sorted(ROOT.glob("docs/*.md"))


def blocks(page, language):
    return re.findall(rf"(?ms)^```{language}\n(.*?)^```$", (ROOT / page).read_text(encoding="utf-8"))


def commands(page):
    lines = [line for block in blocks(page, "sh") for line in block.splitlines()]
    return [shlex.split(line, comments=True) for line in lines if line.startswith("parity ")]


def as_shown(command, printed):
    """The manual leaves out the folders of packages."""
    return f"$ {command}\n" + re.sub(r"(?m)^(  half: .*? from ).*", r"\1…", printed)


def anchors(page):
    headings = re.findall(r"(?m)^#+ (.*)", page.read_text(encoding="utf-8"))
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_leads_somewhere_and_every_flag_exists(page):
    text = page.read_text(encoding="utf-8")
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", re.sub(r"(?s)```.*?```", "", text)):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"
    for command, rest in set(re.findall(r"(?m)(?:^|`)parity ([a-z]+)([^`\n]*)", text)):
        help = run("parity", command, "--help", cwd=ROOT)
        assert help.returncode == 0, command
        for flag in re.findall(r" (--[a-z-]+)", re.sub(r"'[^']*'|\"[^\"]*\"", "", rest)):
            assert re.search(rf" {flag}\b", help.stdout), f"parity {command} {flag}"


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text(encoding="utf-8")
    assert [page.name for page in ROOT.glob("docs/*.md") if f"(docs/{page.name})" not in readme] == []


def test_the_readmes_failure_is_what_the_command_prints(project):
    (fixtures,), (typescript,), (python,) = (blocks("README.md", kind) for kind in ["json", "ts", "python"])
    for name, text in {"fixtures.json": fixtures, "half.ts": typescript, "half.py": python}.items():
        project.write(name, text)
    (project.folder / "node_modules/meilisearch").symlink_to(
        ROOT / "examples/meilisearch/node_modules/meilisearch"
    )
    project.write("parity.toml", '[halves.typescript]\nfile = "half.ts"\n[halves.python]\nfile = "half.py"\n')
    assert as_shown("parity run", project.parity("run").stdout) == blocks("README.md", "console")[1]


def test_the_commands_of_the_gate_and_the_reports_run(project):
    assert project.parity("init").returncode == 0
    (config,) = blocks("docs/command.md", "toml")
    project.write("parity.toml", config)
    for command in commands("docs/gate.md") + commands("docs/reports.md"):
        done = project.run(*command)
        assert done.returncode == 0, (command, done.stdout, done.stderr)


def test_the_half_with_no_package_passes_and_the_conversation_fits_the_schema(project):
    project.write("bare_half.py", *blocks("docs/protocol.md", "python"))
    project.write("fixtures.json", (ROOT / "bindings/rust/examples/fixtures.json").read_text())
    ((_, *arguments),) = commands("docs/protocol.md")
    assert project.report(*arguments)["summary"]["pass"] == 2
    schema = json.loads(project.parity("schema", "protocol").stdout)
    for line in blocks("docs/protocol.md", "jsonl")[0].splitlines():
        jsonschema.validate(json.loads(line), schema)


def test_the_rust_half_is_the_one_that_cargo_tests():
    assert blocks("docs/rust.md", "rust") == [(ROOT / "bindings/rust/examples/half.rs").read_text()]


def test_every_code_is_explained():
    (codes,) = re.findall(
        r"(?s)pub enum Code \{(.*?)\}", (ROOT / "parity/core/src/report/mismatch.rs").read_text()
    )
    names = [re.sub(r"\B([A-Z])", r"_\1", name).lower() for name in re.findall(r"(?m)^ +(\w+),", codes)]
    page = (ROOT / "docs/reports.md").read_text(encoding="utf-8")
    assert len(names) > 15 and [name for name in names if f"`{name}`" not in page] == []
