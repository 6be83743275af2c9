"""Each fault is red, with its own code and in its own operation, however the half is run."""

import json
import socket

import pytest
from halves.ways import (
    COMMANDS,
    FINAL_TEST,
    NODE_WAYS,
    PYTHON_WAYS,
    RUST_WAYS,
    WAYS,
    operation,
    run_half,
    sample_project,
)

GET = {"method": "GET", "path": "/a"}
TOKEN = {**GET, "headers": {"x-token": "one"}}
ANY_ERROR = {"$$any": True}
BIG = 2**53 + 1


def posts(name, expected, sent):
    wire = {"method": "POST", "path": "/a", "headers": {"content-type": "application/json"}, "body": expected}
    return operation(name, wire, handler="post", input=sent)


def refused(name):
    return operation(name, GET), [("request_count", "/requests"), ("error", "/error")]


def late(name):
    """The next operation lets the late request go, and waits for it."""
    return [
        (operation(name), [("late_request", "/requests")]),
        (operation(f"after_{name}", GET, handler="release_late_work"), []),
    ]


def exits(name):
    return operation(name, error=ANY_ERROR), [("crash", "")]


def hangs(name):
    return operation(name, timeout_ms=200, error=ANY_ERROR), [("timeout", "")]


BODY, TOKEN_HEADER = "/requests/0/body", [("header", "/requests/0/headers/x-token")]
ESCAPED = [("escaped_request", "/requests")]
SHARED = [
    (operation("get", GET), []),
    (operation("has_no_handler"), [("missing_handler", "")]),
    (posts("same_body", {"n": 1, "id": BIG}, f'{{"id": {BIG}, "n": 1.0}}'), []),
    (posts("true_for_one", {"n": 1}, '{"n": true}'), [("body", f"{BODY}/n")]),
    (posts("off_by_one", {"id": BIG}, f'{{"id": {BIG - 1}}}'), [("body", f"{BODY}/id")]),
    (posts("repeated_key", {"n": 1}, '{"n": 1, "n": 1}'), [("body", BODY)]),
    (posts("nan_in_body", {"n": ANY_ERROR}, '{"n": NaN}'), [("body", BODY)]),
    (operation("same_result", handler="echo", input=[1, BIG], result=[1, BIG]), []),
    (operation("true_result", handler="echo", input=True, result=1), [("result", "/result")]),
    (operation("result_off_by_one", handler="echo", input=BIG - 1, result=BIG), [("result", "/result")]),
    (operation("header_once", TOKEN), []),
    (operation("header_twice", TOKEN), TOKEN_HEADER),
    (operation("header_added", GET), TOKEN_HEADER),
    (operation("swallows_extra_request", GET), [("request_count", "/requests")]),
    (operation("from_thread", GET), []),
    (operation("from_thread_unexpected", handler="from_thread"), [("request_count", "/requests")]),
    (operation("changes_response", GET, response={"n": 1}, result={"n": 1}), [("result", "/result/n")]),
    (operation("changes_input", input={"n": 1}, result={"n": 1}), [("result", "/result/n")]),
    refused("newline_in_header"),
    (operation("prints", GET), []),
    *late("late_timer"),
    hangs("hangs_async"),
]
# These need hooks, which a Rust half does not have.
HOOKED = [
    (operation("kept_reference", GET), []),
    (operation("kept_reference_unexpected", handler="kept_reference"), [("request_count", "/requests")]),
    (operation("foreign_host"), ESCAPED),
    (operation("foreign_host_by_kept_reference"), ESCAPED),
    (operation("foreign_host_from_thread"), ESCAPED),
    (operation("changes_config"), []),
    (operation("after_changed_config", GET, handler="get"), []),
    *late("late_task"),
    *late("late_queue_worker"),
    (operation("returns_just_too_late", timeout_ms=55), [("timeout", "")]),
    exits("exits"),
    exits("exits_and_hides_it"),
    exits("exits_from_callback"),
]
NODE = [refused("get_with_body"), (operation("thread_by_kept_class", error=ANY_ERROR), ESCAPED)]
PYTHON = [
    (operation("get_with_body", GET), [("header", "/requests/0/headers/content-type"), ("body", BODY)]),
    *late("late_thread"),
    *late("late_executor"),
    hangs("sleeps"),
    hangs("spins"),
    hangs("spins_async"),
    exits("exits_by_imported_name"),
    exits("sys_exit"),
    exits("sys_exit_async"),
]
LAST = [
    (operation("still_runs", GET, handler="get"), []),
    (operation("late_at_the_end"), [("late_request", "/requests")]),
]


def cases(way):
    own = [] if way in RUST_WAYS else HOOKED + (NODE if way in NODE_WAYS else PYTHON)
    return SHARED + own + LAST


@pytest.fixture(scope="module")
def listener():
    with socket.create_server(("127.0.0.1", 0)) as server:
        server.setblocking(False)
        yield server


@pytest.fixture(scope="module", params=WAYS + RUST_WAYS)
def ran(request, tmp_path_factory, listener):
    operations = [each for each, _ in cases(request.param)]
    project = sample_project(tmp_path_factory.mktemp("faults"), *operations, settle_ms=1000)
    foreign = {"FOREIGN_URL": f"http://127.0.0.1:{listener.getsockname()[1]}"}
    return request.param, run_half(project, request.param, "faults", env=foreign)


def test_each_fault_is_red_in_its_own_operation_and_each_control_passes(ran):
    way, verdicts = ran
    expected = {each["name"]: found for each, found in cases(way)}
    assert {name: verdicts.found[name] for name in expected} == expected, verdicts.output
    assert all(verdicts.passed(name) for name, found in expected.items() if not found)
    assert verdicts.exit_code == 1


def test_a_handler_with_no_operation_is_red(ran):
    way, verdicts = ran
    assert verdicts.found["has_no_operation"] == [("unused_handler", "")]
    assert verdicts.status["has_no_operation" if way in COMMANDS + RUST_WAYS else FINAL_TEST] == "fail"


def test_the_foreign_host_sees_no_connection(ran, listener):
    way, verdicts = ran
    assert way in RUST_WAYS or f"127.0.0.1:{listener.getsockname()[1]}" in verdicts.text["foreign_host"]
    with pytest.raises(BlockingIOError):
        listener.accept()


@pytest.mark.parametrize("way", WAYS)
@pytest.mark.parametrize(
    ("operations", "cause"),
    [
        ([operation("get", GET)] * 2, "`get`"),
        ([], "operations"),
        ([operation("get", {**GET, "haeders": {}})], "did you mean `headers`"),
    ],
    ids=["repeated name", "no operations", "misspelt key"],
)
def test_fixtures_that_cannot_be_used_stop_the_run(tmp_path, way, operations, cause):
    verdicts = run_half(sample_project(tmp_path, *operations), way, "ordinary")
    assert verdicts.exit_code == (2 if way in [*COMMANDS, "pytest"] else 1)
    assert "fixtures.json:" in verdicts.output and cause in verdicts.output
    assert "pass" not in verdicts.status.values()


def fatal_project(folder, name):
    fatal = operation(name, handler="fatal", input=name, timeout_ms=200, error=ANY_ERROR)
    return sample_project(folder, fatal, operation("get", GET))


@pytest.mark.parametrize("way", COMMANDS)
@pytest.mark.parametrize(("name", "code"), [("is_killed", "crash"), ("blocks", "timeout")])
def test_the_command_goes_on_after_a_fault_that_ends_the_process(tmp_path, way, name, code):
    verdicts = run_half(fatal_project(tmp_path, name), way, "fatal")
    assert verdicts.found[name] == [(code, "")]
    assert verdicts.passed("get")


@pytest.mark.parametrize("way", [way for way in WAYS if way not in COMMANDS])
def test_a_killed_test_runner_is_red(tmp_path, way):
    verdicts = run_half(fatal_project(tmp_path, "is_killed"), way, "fatal")
    assert verdicts.exit_code == (-9 if way in ("jest", "pytest") else 1)


@pytest.mark.parametrize("way", [way for way in WAYS if way not in COMMANDS])
def test_the_watchdog_names_the_operation_that_blocks_a_test_runner(tmp_path, way):
    verdicts = run_half(fatal_project(tmp_path, "blocks"), way, "fatal")
    assert verdicts.exit_code == 1
    assert "FAIL blocks" in verdicts.output and "timeout: " in verdicts.output


@pytest.mark.parametrize("way", [way for way in WAYS if way not in PYTHON_WAYS])
def test_an_exit_through_a_kept_reference_is_red(tmp_path, way):
    verdicts = run_half(fatal_project(tmp_path, "exits_by_kept_reference"), way, "fatal")
    assert verdicts.exit_code == 1
    assert "crash" in verdicts.output, json.dumps(verdicts.status)
