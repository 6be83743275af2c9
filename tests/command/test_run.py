"""`parity run`: picking halves and operations, `parity.toml`, and what the terminal shows."""

import os
import pty
import shlex
import subprocess

import pytest
from command.bare import COMMAND, HALF, configure, operation
from support import environment, run


@pytest.fixture
def gate(project):
    configure(project, one={}, two={})
    table = operation("get", cases={"x": {}, "y": {}})
    project.fixtures(
        operation("search"),
        operation("search_all"),
        table,
        operation("it's red", {"a": "True"}, {"a": "true"}),
    )
    return project


def test_a_failure_shows_place_path_values_and_a_command_that_runs_it_again(gate):
    done = gate.parity("run")
    assert done.returncode == 1 and done.stderr == "" and "\x1b" not in done.stdout
    lines = done.stdout.splitlines()
    assert lines[0].split() == ["operation", "one", "two"] and lines[1].split() == [
        "✓",
        "search",
        "pass",
        "pass",
    ]
    text = (gate.folder / "fixtures.json").read_text().splitlines()
    line = 1 + next(number for number, written in enumerate(text) if '"a": "true"' in written)
    failure = lines[lines.index("FAIL it's red [one]") :]
    assert failure[1:5] == [
        "  result /result/a: wrong value: `True` for `true`",
        f"    at       fixtures.json:{line}",
        '    expected "true"',
        '    actual   "True"',
    ]
    again = gate.run(*shlex.split(failure[5].removeprefix("  rerun: ")))
    assert again.returncode == 1 and again.stdout.endswith("0 passed, 1 failed\n")


@pytest.mark.parametrize(
    ("patterns", "names"),
    [
        (["search"], ["search"]),
        (["search*"], ["search", "search_all"]),
        (["get"], ["get/x", "get/y"]),
        (["_all", "get/y"], ["search_all", "get/y"]),
    ],
)
def test_only_picks_operations(gate, patterns, names):
    report = gate.report("run", "--half", "two", *(f"--only={pattern}" for pattern in patterns))
    assert [(row["operation"], row["half"]) for row in report["results"]] == [(name, "two") for name in names]


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (
            ["--only", "search", "--only", "serch"],
            "--only serch: no operation in fixtures.json matches\n  help: did you mean `search`?",
        ),
        (["--only", ""], "no operation"),
        (["--half", "tow"], "did you mean `two`?"),
        (["--half", "gone.py"], "there is no file gone.py"),
        (["--half", "x="], "the command is empty"),
        (["missing.json"], "missing.json: cannot be read"),
        (["--output", "report.pdf"], "FORMAT=FILE"),
    ],
)
def test_arguments_that_cannot_be_used_exit_2(gate, arguments, words):
    done = gate.parity("run", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and words in done.stderr


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ('fixturs = "f.json"', ["parity.toml:1:1", "did you mean `fixtures`?"]),
        ('[halves.a]\nfiel = "half.py"', ["parity.toml:2:1", "did you mean `file`?"]),
        ('\n[halves.a]\nfile = "gone.py"', ["parity.toml:", "the half `a`: there is no file gone.py"]),
        ("[halves.a]", ["either `file` or `command`"]),
        ("[halves.a]\ncommand = 1", ["parity.toml:2:11", "a command line"]),
        ("[halves.a\n", ["parity.toml:1:10"]),
        ("", ["there is no half to run"]),
    ],
)
def test_a_configuration_that_cannot_be_used_says_where(gate, text, words):
    gate.write("parity.toml", text)
    done = gate.parity("run")
    assert done.returncode == 2 and all(word in done.stderr for word in words), done.stderr


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_configuration_as_windows_saves_it_reads_like_a_clean_one(gate, encoding):
    clean, path = gate.report("run"), gate.folder / "parity.toml"
    path.write_bytes(path.read_text().replace("\n", "\r\n").encode(encoding))
    assert gate.report("run") == clean


def test_paths_start_from_the_configuration_which_is_found_from_below(gate):
    below = gate.write("a b/é/.keep", "").parent
    assert run("parity", "run", "--only", "search", cwd=below).stdout.endswith("2 passed, 0 failed\n")


def test_a_half_that_is_not_default_runs_when_asked_for(gate):
    with (gate.folder / "parity.toml").open("a") as config:
        config.write("default = false\n")
    assert [half["name"] for half in gate.report("run")["halves"]] == ["one"]
    assert "not run: two" in gate.parity("run").stderr
    assert [half["name"] for half in gate.report("run", "--all-halves")["halves"]] == ["one", "two"]


def test_a_half_that_the_configuration_lacks_cannot_be_known(gate):
    gate.fixtures(operation("a", known={"tow": "a slip"}))
    done = gate.parity("run")
    assert (
        done.returncode == 2
        and "names the half `tow`" in done.stderr
        and "did you mean `two`?" in done.stderr
    )


def test_an_operation_with_no_expectation_is_refused(project):
    project.fixtures({"name": "do"})
    done = project.parity("run", *HALF)
    assert done.returncode == 2 and "has no `expect`" in done.stderr


def test_two_halves_of_one_name_are_told_apart(gate):
    report = gate.report("run", "--half", f"a={COMMAND}", "--half", f"a={COMMAND}")
    assert [half["name"] for half in report["halves"]] == ["a", "a#2"]


def test_a_terminal_gets_colour_and_a_progress_bar(gate):
    ours, theirs = pty.openpty()
    env = environment(TERM="xterm", NO_COLOR="")
    with subprocess.Popen(["parity", "run"], cwd=gate.folder, env=env, stdout=theirs, stderr=theirs):
        os.close(theirs)
        shown = b""
        while b"failed" not in shown:
            shown += os.read(ours, 4096)
    os.close(ours)
    assert b"\x1b[31mFAIL" in shown and b"/10" in shown


def test_a_closed_pipe_keeps_the_exit_code_and_a_full_disk_is_an_error(gate):
    reading, writing = os.pipe()
    os.close(reading)
    options = {"cwd": gate.folder, "env": environment(), "stderr": subprocess.PIPE}
    closed = subprocess.run(["parity", "run"], stdout=writing, **options)
    os.close(writing)
    assert (closed.returncode, closed.stderr) == (1, b"")
    with open("/dev/full", "w") as full:
        assert b"cannot write to stdout" in subprocess.run(["parity", "run"], stdout=full, **options).stderr
