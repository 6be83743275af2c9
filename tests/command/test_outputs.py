"""`--output` loses no file, and leaves no report of an earlier run."""

import json
import os
import signal
import subprocess

import pytest
from command.bare import COMMAND, HALF, configure, operation
from support import ROOT, environment, wait_until

NPM_COMMAND = ["node", ROOT / "node_modules/sdk-parity/bindings/node/lib/bin.js"]


@pytest.fixture
def green(project):
    configure(project, one={}, two={})
    project.fixtures(operation("a"), operation("b"))
    assert project.parity("run", "-o", "old.json").returncode == 0
    return project


def shell(project, line, program="sh"):
    return project.run(program, "-c", line)


def test_a_file_that_is_read_or_is_no_report_is_never_replaced(green):
    folder = green.folder
    (folder / "link.json").symlink_to("fixtures.json")
    os.link(folder / "fixtures.json", folder / "hard.json")
    green.write("empty.py", "")
    green.write("notes.txt", "my build\n0 errors, 0 warnings\n")
    green.write("other.xml", '<?xml version="1.0"?>\n<testsuites name="pytest" tests="1"/>\n')
    before = {path: path.read_bytes() for path in folder.iterdir() if path.is_file()}
    for arguments, words in [
        *((["run", "-o", name], "reads") for name in ["fixtures.json", "link.json", "hard.json"]),
        (["lint", "-o", "no/../fixtures.json"], "reads"),
        (["diff", "-o", "text=parity.toml"], "reads"),
        (["run", "--half", "empty.py", "-o", "text=empty.py"], "reads"),
        (["conform", "--target", "a=python3 empty.py", "-o", "text=empty.py"], "reads"),
        (["report", "old.json", "-o", "./old.json"], "reads"),
        (["run", "--baseline", "old.json", "-o", "html=old.json"], "baseline"),
        (["mutate", "-o", "notes.txt"], "not a report"),
        (["run", "-o", "other.xml"], "not a report"),
        (["run", "-o", "new.json", "-o", "text=./new.json"], "same file"),
        (["run", "-o", "json=node_modules"], "folder"),
        (["run", "-o", "notes.txt/a.json"], "cannot be written"),
    ]:
        done = green.parity(*arguments)
        assert (done.returncode, done.stdout) == (2, "") and words in done.stderr, arguments
    assert {path: path.read_bytes() for path in folder.iterdir() if path.is_file()} == before


@pytest.mark.parametrize("expects", [1, 2])
@pytest.mark.parametrize("command", ["run", "diff", "probe", "record", "mutate", "lint", "coverage"])
def test_every_report_is_replaced_by_the_next(project, command, expects):
    configure(project, one={}, two={})
    project.fixtures(operation("a", 1, expects))
    paths = {"/a": {"get": {"responses": {"200": {"description": ""}}}}}
    project.write("api.json", json.dumps({"openapi": "3.1.0", "info": {}, "paths": paths}))
    formats = ["text", "json", *(["junit", "markdown", "github", "html"] if command == "run" else [])]
    outputs = [f"--output={format}=out/{format}" for format in formats]
    more = {"coverage": ["--openapi=api.json"], "probe": ["--budget=3"]}.get(command, [])
    assert project.parity(command, *outputs, *more).returncode in (0, 1)
    assert len(list(project.folder.glob("out/*"))) == len(formats)
    done = project.parity(command, "missing.json", *outputs, *more)
    assert "missing.json" in done.stderr and not list(project.folder.glob("out/*"))


def test_a_link_and_the_permissions_of_a_replaced_report_stay(green):
    (green.folder / "link.json").symlink_to("old.json")
    (green.folder / "old.json").chmod(0o600)
    green.write("empty.json", "")
    assert green.parity("run", "-o", "link.json", "-o", "empty.json").returncode == 0
    assert (green.folder / "link.json").is_symlink()
    assert (green.folder / "old.json").stat().st_mode & 0o777 == 0o600


def test_streams_and_the_step_summary_keep_what_they_hold(green):
    for line in [
        "parity run -o markdown=/dev/stdout",
        "parity run -o markdown=/dev/fd/3 3>&1 >/dev/null",
        "parity run -o markdown=/dev/stderr 2>&1 >/dev/null | cat",
    ]:
        assert shell(green, f"{{ echo before; {line}; echo after; }} > log").returncode == 0
        log = (green.folder / "log").read_text()
        assert log.startswith("before\n") and "sdk-parity: 4" in log and log.endswith("\nafter\n"), line
    green.parity("run", "-o", "markdown=log", env={"GITHUB_STEP_SUMMARY": str(green.folder / "log")})
    assert (green.folder / "log").read_text().startswith(f"{log}\n## ")
    assert shell(green, "parity run -o new.json > new.json").returncode == 2


def test_only_a_whole_green_run_replaces_its_baseline(green):
    baseline = green.folder / "old.json"
    both, before = ["run", "--baseline", "old.json", "-o", "./old.json"], baseline.read_text()
    for more, code in [(["--only=a"], 0), (["--half=one"], 0), (["--repeat=0"], 2), (["missing.json"], 2)]:
        assert (green.parity(*both, *more).returncode, baseline.read_text()) == (code, before)
    green.fixtures(operation("a"))
    assert (green.parity(*both).returncode, baseline.read_text()) == (1, before)
    green.fixtures(operation("a"), operation("b"), operation("c"))
    assert green.parity(*both).returncode == 0 and json.loads(baseline.read_text())["summary"]["total"] == 6


def test_a_baseline_refuses_a_half_that_was_switched_off(green):
    with (green.folder / "parity.toml").open("a") as config:
        config.write("default = false\n")
    for more, halves in [([], {"two"}), (["--only=a"], {"two"}), (["--half=one"], set())]:
        assert {row["half"] for row in green.report("run", "--baseline=old.json", *more).failures()} == halves


@pytest.mark.parametrize(
    "arguments",
    [["--shard=9/1", "-oold.json"], ["--output", "old.json", "--nope"], ["-o=no/", "-o", "old.json"]],
)
def test_no_old_report_stays_after_a_bad_flag(green, arguments):
    assert green.parity("run", *arguments).returncode == 2
    assert not (green.folder / "old.json").exists()


@pytest.mark.parametrize("command", [["parity"], ["python3", "-m", "sdk_parity"], NPM_COMMAND])
def test_an_interrupt_leaves_no_old_report_and_under_nohup_a_hang_up_is_none(green, command):
    started = green.folder / "pids"
    for stop, limit, code in [(signal.SIGINT, 100_000, 130), (signal.SIGHUP, 500, 1)]:
        started.unlink(missing_ok=True)
        green.fixtures(operation("a", does={"child": str(started), "fault": "hang"}, timeout_ms=limit))
        line = ["nohup", *command, "run", *HALF, "-o", "old.json"]
        quiet = dict.fromkeys(["stdin", "stdout", "stderr"], subprocess.DEVNULL)
        with subprocess.Popen(line, cwd=green.folder, env=environment(), **quiet) as parity:
            wait_until(started.exists)
            parity.send_signal(stop)
            assert parity.wait(60) == code
        assert (green.folder / "old.json").exists() == (code == 1)


def test_the_rerun_command_selects_its_operation_whatever_the_name(project):
    names = ["a\tb", "a\\tb", '"a\\tb"', "a\n", "a\0", "-it's\u200b", "##[x]", "a*"]
    project.fixtures(*(operation(name, 1, 2) for name in names), name="a\tfile.json")
    printed = project.parity("run", "a\tfile.json", "--half", f"bare={COMMAND}").stdout.splitlines()
    commands = [line.removeprefix("  rerun: ") for line in printed if line.startswith("  rerun: ")]
    for name, command in zip(names, commands, strict=True):
        report = json.loads(shell(project, f"{command} --format json", "bash").stdout)
        assert [row["operation"] for row in report["results"]] == [name]
