"""Go and Ruby halves: the behaviour that every binding shares, calls by name, and their own test runners."""

import json
import re
import shutil
from pathlib import Path

import pytest
from behaviour import test_scenarios as scenarios
from behaviour import test_secrets as secrets
from behaviour.table import ANY
from corpus.languages import RUBY, add_go_module, with_debians_sdks
from support import ROOT, Project, Report, run
from test_docs import blocks

FILES = {"go": "half.go", "ruby": "half.rb"}
LANGUAGES = pytest.mark.parametrize("half", FILES)
CONFIG = {"base_url": "https://api.test", "api_key": "fake"}
SAMPLES = Path(__file__).parent / "samples"


def sample(folder, name):
    shutil.copytree(SAMPLES / name, folder, dirs_exist_ok=True)
    project = Project(folder)
    add_go_module(project)
    return project


def judged(project, half, operations, **top_level):
    return project.report("run", project.fixtures(*operations, **top_level), "--half", FILES[half], env=RUBY)


def in_real_time(operation):
    text = json.dumps(operation).replace('"after_ms": 1}', '"after_ms": 5000}')
    return json.loads(text.replace(": 9000", ": 100").replace(": 8050", ": 3000").replace(": 8000", ": 500"))


@LANGUAGES
def test_the_shared_scenarios_get_their_verdicts_or_are_unsupported_by_name(tmp_path, half):
    own = [
        (scenarios.scenario("own_boundary", scenarios.call("write", cancel="written")), []),
        (scenarios.scenario("ids", *(scenarios.call("write", result=f"id_{own}") for own in (1, 2))), []),
    ]
    table = [(in_real_time(operation), found) for operation, found in scenarios.TABLE] + own
    report = judged(sample(tmp_path, "scenarios"), half, [operation for operation, _ in table])
    for operation, found in table:
        name, text = operation["name"], json.dumps(operation)
        row = report.row(name, half)
        if '"crash"' in text or "advance_ms" in text:
            (lack,) = row["mismatches"]
            assert lack["code"] == "capability" and re.search("lacks (clock|crash):", lack["message"]), row
        else:
            # In real time, a deaf client is also seen to wait for its reply.
            late = [("step", "/steps/0/cancel")] if name == "deaf" else []
            assert report.found(name, half) == found + late and row["status"] != "unsupported", row


@LANGUAGES
def test_the_shared_leaks_are_found_and_never_shown(tmp_path, half):
    operations = [operation for operation, _ in secrets.TABLE]
    report = judged(sample(tmp_path, "scenarios"), half, operations, **secrets.TOP_LEVEL)
    for operation, found in secrets.TABLE:
        assert [(code, path.lower()) for code, path in report.found(operation["name"], half)] == found, (
            operation
        )
    assert not any(piece in json.dumps(report) for piece in ["tiger", "4711", "aWdlci9s"])


def calling(name, call, input, found=(), **expect):
    return {"name": name, "call": call, "input": input, "expect": expect or {"error": ANY}}, list(found)


ORDER = {"item_id": 2**53 + 1, "count": 0, "is_gift": False, "note": "", "due": "2030-01-02T03:04:05.5Z"}
ORDER |= {"parts": [{"item_id": 1}], "metadata": {"Some-Key": "a"}}
CAMEL = {"ItemId": 1, "isGift": True}
CRASH, ESCAPE = [("crash", "")], [("escaped_request", "/requests")]
CALLS = [
    calling("model", "orders.create", ORDER, result=ORDER),
    calling("other spelling", "Orders.Create", CAMEL, result={"item_id": 1, "is_gift": True}),
    calling("by name", "orders.page", {"size": 2, "pageNumber": 1}, result=[1, 2]),
    calling("on the way", "shelf(name).find", {"name": "a", "label": "b"}, result="a/b"),
    calling("bytes", "orders.upload", {"content": {"$$bytes": "AP8="}}, result={"base64": "AP8="}),
    calling("error", "refuse", {}, error={"message": "refused"}),
    calling("no JSON", "notANumber", {}, [("result", "/result/a")], result={"a": None}),
    calling("cycle", "cycle", {}, [("result", "/result/self")], result=ANY),
    calling("no method", "orders.destroy", {}, [("missing_handler", "")]),
    calling("no parameter", "orders.create", {"colour": "red"}, [("missing_parameter", "")]),
    calling("no field", "orders.create", {"parts": [{"colour": "red"}]}, CRASH),
    calling("bug in a handler", "bug", {}, CRASH),
    calling("wrong call in a handler", "wrong_call", {}, CRASH),
    calling("by the proxy", "fetch", ["api.test", False], wire={"method": "GET", "path": "/"}),
    calling("another host", "fetch", ["other.test", False], ESCAPE),
    calling("past the proxy", "fetch", ["api.test", True], ESCAPE),
]
ONLY_GO = [
    calling("too large", "orders.create", {"count": 256}, CRASH),
    calling("null for a number", "orders.create", {"item_id": None}, CRASH),
]


@LANGUAGES
def test_methods_are_called_by_name_and_no_fault_passes_for_an_error(tmp_path, half):
    project, table = sample(tmp_path, "shop"), CALLS + ONLY_GO * (half == "go")
    report = judged(project, half, [own for own, _ in table], config={"base_url": "https://api.test"})
    for operation, found in table:
        assert report.found(operation["name"], half) == found, report.row(operation["name"], half)
    listed = json.loads(project.parity("surface", "--half", FILES[half], "--format", "json", env=RUBY).stdout)
    methods = {own["call"].lower(): own["parameters"] for own in listed["methods"]}
    assert {"orders.create", "orders.page", "shelf(name).find"} < methods.keys()
    assert "integer" in json.dumps(methods["orders.page"])


@pytest.fixture
def started(project):
    assert project.parity("init", "--language", "go,ruby").returncode == 0
    add_go_module(project)
    return project


def edit(path, old, new):
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))


def test_the_first_project_passes_guarded_and_a_survey_finds_its_drift(started):
    report = started.report("run", env=RUBY)
    assert report["summary"]["pass"] == 6 and all(own["guarded"] for own in report["halves"])
    assert started.report("survey", env=RUBY)["ok"]
    edit(started.folder / "half.rb", "?in_stock=", "?stocked=")
    surveyed = started.report("survey", env=RUBY)
    statuses = {own["calls"]["ruby"]: own["status"] for own in surveyed["methods"]}
    assert statuses == {"get_item": "same", "list_items": "differs"}
    assert surveyed["divergences"][0]["calls"] == {
        "go": "client.ListItems(true)",
        "ruby": "client.list_items(in_stock: true)",
    }


def test_stubs_can_be_pasted_and_fail_until_they_are_filled_in(started):
    started.fixtures({"name": 'say "#{hi}"', "expect": {"error": ANY}}, config=CONFIG)
    stub = {half: started.parity("stubs", "--half", half, env=RUBY).stdout for half in FILES}
    edit(started.folder / "half.rb", "  error:", f"  handlers: {{\n{stub['ruby']}}},\n  error:")
    edit(
        started.folder / "half.go",
        "\tError:",
        f"Handlers: map[string]parity.Handler[Client]{{\n{stub['go']}}},\nError:",
    )
    for row in started.report("run", env=RUBY)["results"]:
        assert [(own["code"], "TODO" in own["message"]) for own in row["mismatches"]] == [("crash", True)], (
            row
        )


@pytest.mark.parametrize(
    ("page", "language", "index", "file", "command", "passing", "failing"),
    [
        (
            "go",
            "go",
            1,
            "half_test.go",
            "go test -v",
            "--- PASS: TestParity/get_item",
            "--- FAIL: TestParity/list_items",
        ),
        (
            "ruby",
            "ruby",
            1,
            "parity_test.rb",
            "ruby parity_test.rb",
            "3 runs, 3 assertions, 0 failures",
            "1 failures",
        ),
        ("ruby", "ruby", 2, "parity_spec.rb", "rspec parity_spec.rb", "3 examples, 0 failures", "1 failure"),
    ],
    ids=["go test", "minitest", "rspec"],
)
def test_each_operation_is_one_test_of_the_languages_runner(
    started, page, language, index, file, command, passing, failing
):
    started.write(file, blocks(f"docs/{page}.md", language)[index])
    done = started.run(*command.split(), env=RUBY)
    assert done.returncode == 0 and passing in done.stdout, done.stdout + done.stderr
    edit(started.folder / FILES[page], "?in_stock=", "?stocked=")
    done = started.run(*command.split(), env=RUBY)
    assert done.returncode == 1 and failing in done.stdout and "/requests/0/query/stocked" in done.stdout


def test_the_gem_builds_and_serves_once_installed(started, tmp_path):
    gem, home = tmp_path / "sdk-parity.gem", tmp_path / "gems"
    assert run("gem", "build", "--output", gem, cwd=ROOT / "bindings/ruby").returncode == 0
    assert "gem install sdk-parity" in started.parity("run", "--half", "ruby", env={"RUBYLIB": ""}).stdout
    assert started.run("gem", "install", "--local", "--install-dir", home, gem).returncode == 0
    assert started.report("run", "--half", "ruby", env={"GEM_HOME": str(home), "RUBYLIB": ""})["ok"]


@pytest.mark.parametrize(
    ("example", "summary"),
    [("aws", {"pass": 22, "known": 17, "unsupported": 1}), ("hetzner", {"pass": 12, "known": 2})],
)
def test_published_sdks_keep_their_own_urls_and_meet_one_file(example, summary):
    command = ["parity", "run", "--all-halves", "--format", "json"]
    report = Report(run(*command, cwd=ROOT / "examples" / example, env=with_debians_sdks(), timeout=400))
    assert {
        status: count for status, count in report["summary"].items() if count and status != "total"
    } == summary
    assert all(own["guarded"] for own in report["halves"])


def test_the_manuals_halves_are_the_examples():
    assert blocks("docs/go.md", "go")[0] in (ROOT / "parity/cli/templates/half.go").read_text()
    assert blocks("docs/ruby.md", "ruby")[0] in (ROOT / "parity/cli/templates/half.rb").read_text()


def test_all_go_and_ruby_code_is_clean():
    tracked = run("git", "ls-files", "*.go", "*.rb", "*.gemspec", cwd=ROOT).stdout.split()
    assert run("gofmt", "-l", *(own for own in tracked if own.endswith(".go")), cwd=ROOT).stdout == ""
    assert run("go", "vet", ".", cwd=ROOT / "bindings/go").returncode == 0
    for file in (own for own in tracked if not own.endswith(".go")):
        done = run("ruby", "-wc", file, cwd=ROOT)
        assert (done.returncode, done.stderr) == (0, ""), file
