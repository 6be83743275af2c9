"""A third language joins the project that `parity init` writes, through the half protocol alone."""

import shutil

import pytest
from support import ROOT, run

OPERATIONS = ["get_item", "list_items", "missing_item_throws"]


@pytest.fixture
def with_go(project):
    assert project.parity("init").returncode == 0
    shutil.copytree(ROOT / "examples/go", project.folder, dirs_exist_ok=True)
    with (project.folder / "parity.toml").open("a") as config:
        config.write('\n[halves.go]\ncommand = "go run ."\nstart_timeout_ms = 170000\n')
    return project


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_go_half_is_formatted_and_vetted():
    assert run("gofmt", "-l", ".", cwd=ROOT / "examples/go").stdout == ""
    assert run("go", "vet", ".", cwd=ROOT / "examples/go").returncode == 0


def test_go_passes_beside_typescript_and_python(with_go):
    report = with_go.report("run")
    assert [report.row(name, "go")["status"] for name in OPERATIONS] == ["pass"] * 3
    assert report["summary"]["pass"] == 9
    assert {half["name"]: half["guarded"] for half in report["halves"]} == {
        "typescript": True,
        "python": True,
        "go": False,
    }


def test_go_is_red_where_it_differs_and_where_it_panics(with_go):
    edit(with_go.folder / "client.go", "url.PathEscape(id)", 'id + url.PathEscape("")')
    edit(with_go.folder / "main.go", '`json:"in_stock"`', '`json:"stocked"`')
    report = with_go.report("run", "--half", "go")
    assert report.found("get_item", "go") == [("url", "/requests/0/url")]
    assert report.found("list_items", "go") == [("crash", "")]
    assert report.row("missing_item_throws", "go")["status"] == "pass"
