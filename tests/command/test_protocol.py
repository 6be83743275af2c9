"""Halves in any language: the protocol, rewritten URLs, and every way to break them."""

import json
import os
import signal
import subprocess

import jsonschema
import pytest
from command.bare import HALF, operation
from support import ROOT, Project, environment, wait_until

FAULTS = {
    "exit": ("crash", "exit status: 3"),
    "hang": ("timeout", "did not finish within 1500 ms"),
    "noise": ("crash", "`Downloading dependencies` on stdout"),
    "twice": ("crash", "answered twice"),
    "wrong id": ("crash", "out of order"),
    "no outcome": ("crash", "exactly one of"),
}


@pytest.fixture(scope="module")
def broken(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("broken"))
    operations = []
    for fault in [*FAULTS, "retry for ever"]:
        limit = {"timeout_ms": 1500} if fault == "hang" else {}
        operations += [operation(fault, does={"fault": fault}, **limit), operation(f"after {fault}")]
    project.fixtures(*operations, operation("twice at the end", does={"fault": "twice"}))
    return project.report("run", *HALF)


@pytest.mark.parametrize("fault", FAULTS)
def test_a_broken_half_fails_with_its_stderr_and_the_rest_still_run(broken, fault):
    (mismatch,) = broken.row(fault, "bare")["mismatches"]
    code, words = FAULTS[fault]
    assert mismatch["code"] == code and words in mismatch["message"]
    assert f"working on {fault}" in mismatch["detail"]
    assert broken.row(f"after {fault}", "bare")["status"] == "pass"


def test_a_second_answer_to_the_last_operation_is_seen(broken):
    assert broken.found("twice at the end", "bare") == [("crash", "")]


def test_a_retry_loop_is_stopped(broken):
    assert "retry loop" in broken.row("retry for ever", "bare")["mismatches"][-1]["message"]
    assert broken.row("after retry for ever", "bare")["status"] == "pass"


def test_a_late_request_is_blamed_on_its_own_operation(project):
    project.fixtures(operation("first", does={"fault": "late"}), operation("second"), settle_ms=1500)
    report = project.report("run", *HALF)
    assert report.found("first", "bare") == [("late_request", "/requests")]
    assert report.row("second", "bare")["status"] == "pass"


def test_urls_are_rewritten_outward_and_back_and_every_line_fits_the_schema(project):
    files = "https://files.test/v2"
    post = {"method": "POST", "base": "files", "path": "/a", "headers": {"content-type": "text/plain"}}
    exchanges = [
        {"wire": {**post, "body_text": f"from {files}"}, "reply": {"body_text": "http://api.test/next"}},
        {"wire": {"method": "GET", "path": "/next"}, "reply": {"body_text": "end"}},
    ]
    does = {"base": "files_url", "get": "/a", "post": "from URL", "follow": True}
    result = {"base": files, "body": "http://api.test/next", "followed": "end"}
    config = {"base_url": "http://api.test", "files_url": files}
    project.fixtures(operation("walk", expects=result, does=does, exchanges=exchanges), config=config)
    assert project.report("run", *HALF, env={"TRANSCRIPT": "lines"})["ok"]
    hello, order, answer = map(json.loads, (project.folder / "lines").read_text().splitlines())
    assert order["run"]["config"]["files_url"].startswith("http://127.0.0.1:")
    assert "end" not in json.dumps(order), "a half never sees what is expected"
    schema = json.loads(project.parity("schema", "protocol").stdout)
    assert schema == json.loads((ROOT / "schemas/protocol.schema.json").read_text())
    for line in (hello, order, answer):
        jsonschema.validate(line, schema)
    with pytest.raises(jsonschema.ValidationError):
        jsonschema.validate({"done": {"id": 1, "reslt": None}}, schema)


@pytest.mark.parametrize(
    ("hello", "words"),
    [
        ({"protocol": 2}, "speaks version 2 of the half protocol"),
        ({"package": "0.0.1"}, "package is version 0.0.1 and this command is"),
        ({"half": {"handlers": ["do"], "unsuported": {}}}, "unknown field `unsuported`"),
    ],
)
def test_a_hello_that_does_not_fit_is_refused(project, hello, words):
    project.fixtures(operation("a"))
    report = project.report("run", *HALF, env={"HELLO": json.dumps(hello)})
    assert words in report.row("a", "bare")["mismatches"][0]["message"]


@pytest.mark.parametrize(
    ("half", "words"),
    [
        ('command = "no-such-toolchain run"', "`no-such-toolchain` was not found"),
        ('command = "sleep 60"\nstart_timeout_ms = 200', "no `hello` within 200 ms"),
        ('command = "true"', "its process ended"),
    ],
)
def test_a_half_that_cannot_start_fails_every_operation_and_says_so_once(project, half, words):
    project.fixtures(operation("a"), operation("b", known={"other": "never covers a crash"}))
    project.write("parity.toml", f"[halves.other]\n{half}\n")
    done = project.parity("run")
    assert done.returncode == 1
    assert done.stdout.count(words) == 1 and "0 passed, 2 failed" in done.stdout


def is_gone(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", pid], capture_output=True, text=True).stdout
    return state.strip()[:1] in ("", "Z")


NPM_COMMAND = ["node", ROOT / "node_modules/sdk-parity/bindings/node/lib/bin.js"]


@pytest.mark.parametrize(
    ("command", "stop"),
    [
        (["parity"], None),
        (["parity"], signal.SIGINT),
        (["parity"], signal.SIGTERM),
        (["python3", "-m", "sdk_parity"], signal.SIGINT),
        (NPM_COMMAND, signal.SIGINT),
    ],
)
def test_no_process_outlives_the_command(project, command, stop):
    record = project.folder / "pids"
    project.fixtures(
        operation("a", does={"child": str(record), "fault": stop and "hang"}, timeout_ms=100_000)
    )
    with subprocess.Popen([*command, "run", *HALF], cwd=project.folder, env=environment()) as parity:
        wait_until(record.exists)
        if stop:
            os.kill(parity.pid, stop)
        assert parity.wait(60) == (130 if stop else 0)
    wait_until(lambda: all(map(is_gone, record.read_text().split())))
