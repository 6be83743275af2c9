"""A half under each test runner and module system, and as TypeScript under the command."""

import pytest
from halves.ways import FINAL_TEST, NODE_RUNNERS, operation, run_half, sample_project
from support import ROOT

GET = {"method": "GET", "path": "/a"}
KNOWN = {"typescript": "wrong path", "python": "wrong path"}
RUNNERS = [(runner, f"ordinary.{kind}") for runner in NODE_RUNNERS for kind in ("mjs", "cjs")]
RUNNERS += [("pytest", "ordinary.py")]


def act(name, what, wire=None, **rest):
    return operation(name, wire, handler="act", input=what, **rest)


GREEN = [
    act("passes", "get", GET),
    act("sees_context", "context", result=["sees_context", "http://api.test"]),
    act("sdk_error", "sdk_error", error={"message": "id must be a string"}),
    act("tolerated", "get", {**GET, "path": "/b"}, known=KNOWN),
    act("lacking", "get", GET, requires=["batches"]),
]
RED = [
    act("differs", "get", {**GET, "path": "/b"}),
    act("stale", "get", GET, known=KNOWN),
    act("typo", "typo", error={"$$any": True}),
]


@pytest.fixture(scope="module", params=RUNNERS, ids="-".join)
def ran(request, tmp_path_factory):
    project = sample_project(tmp_path_factory.mktemp("runner"), *GREEN, *RED)
    return request.param, run_half(project, *request.param)


def test_each_operation_is_one_test(ran):
    (runner, _), verdicts = ran
    lacking = "lacking" if runner == "pytest" else "lacking (unsupported, batches: not in this SDK)"
    assert verdicts.status == {
        **dict.fromkeys(["passes", "sees_context", "sdk_error", FINAL_TEST], "pass"),
        **dict.fromkeys(["differs", "stale", "typo"], "fail"),
        "tolerated": "known" if runner == "pytest" else "pass",
        lacking: "unsupported",
    }, verdicts.output
    assert verdicts.found["stale"] == [("stale_known", "")]
    assert verdicts.found["typo"] == [("crash", "")]


def test_a_failure_shows_the_message_of_the_core(ran):
    (runner, _), verdicts = ran
    half = "ordinary.py" if runner == "pytest" else "ordinary.cjs"
    for words in [
        "url /requests/0/url: ",
        "at       fixtures.json:",
        'expected "http://api.test/b"',
        'actual   "http://api.test/a"',
        f"rerun: parity run fixtures.json --half {half} --only differs",
    ]:
        assert words in verdicts.text["differs"] and words in verdicts.output


def test_known_and_unsupported_show_their_reasons(ran):
    _, verdicts = ran
    assert "KNOWN tolerated" in verdicts.output and "reason: wrong path" in verdicts.output


@pytest.mark.parametrize("runner", [*NODE_RUNNERS, "pytest"])
def test_a_run_with_no_finding_exits_with_zero(tmp_path, runner):
    verdicts = run_half(sample_project(tmp_path, *GREEN), runner, "ordinary")
    assert verdicts.exit_code == 0 and len(verdicts.status) == len(GREEN) + 1, verdicts.output


@pytest.mark.parametrize("way", ["node:test", "pytest", "command-python"])
def test_the_environment_sets_the_time_limit(tmp_path, way):
    project = sample_project(tmp_path, act("hangs", "hang", timeout_ms=3_600_000), *GREEN)
    verdicts = run_half(project, way, "ordinary", env={"PARITY_TIMEOUT_MS": "300"})
    assert "within 300 ms" in verdicts.text["hangs"]


@pytest.fixture
def late_project(tmp_path):
    return sample_project(tmp_path, *GREEN, act("straggles", "late"), settle_ms=1000)


def test_k_selects_operations(late_project):
    verdicts = run_half(late_project, "pytest", "ordinary", "-k", "passes")
    assert (verdicts.exit_code, verdicts.status) == (0, {"passes": "pass"})


@pytest.mark.parametrize(
    "flags", [["-k", "straggles"], ["-n", "2"], ["-n", "2", "-k", "straggles"]], ids=" ".join
)
def test_a_late_request_fails_however_pytest_picks_and_spreads_the_cases(late_project, flags):
    verdicts = run_half(late_project, "pytest", "ordinary", *flags)
    assert verdicts.exit_code == 1
    assert dict(verdicts.found) == {"straggles": [("late_request", "/requests")]}


def test_the_xfail_mark_of_a_later_test_does_not_excuse_a_late_request(late_project):
    late_project.write("test_z.py", "import pytest\n@pytest.mark.xfail\ndef test_other(): assert False\n")
    assert run_half(late_project, "pytest", "ordinary", "-k", "straggles or other").exit_code == 1


def test_a_late_request_fails_node_test_under_a_name_filter(late_project):
    verdicts = run_half(late_project, "node:test", "ordinary", "--test-name-pattern=straggles")
    assert verdicts.exit_code == 1 and "FAIL straggles" in verdicts.output


@pytest.mark.parametrize(
    ("runner", "flags"), [("jest", []), ("vitest", []), ("vitest", ["--globals=false"])], ids=str
)
def test_a_late_request_fails_jest_and_vitest_under_a_name_filter(late_project, runner, flags):
    verdicts = run_half(late_project, runner, "ordinary", *flags, "-t", "straggles")
    assert verdicts.exit_code == 1 and "FAIL straggles" in verdicts.output
    assert run_half(late_project, runner, "ordinary", *flags, "-t", "passes").exit_code == 0


@pytest.mark.parametrize(
    ("kind", "half"),
    [("module", "half.ts"), ("commonjs", "half.ts"), ("commonjs", "half.mts"), ("module", "half.cts")],
)
def test_the_command_runs_typescript_that_imports_typescript(tmp_path, kind, half):
    project = sample_project(
        tmp_path,
        operation("get", GET),
        operation("typo", error={"$$any": True}),
        operation("sdk_error", error={"message": "no such item"}),
    )
    project.write("package.json", f'{{"type": "{kind}"}}')
    (tmp_path / "typescript/half.ts").rename(tmp_path / "typescript" / half)
    verdicts = run_half(project, "command-node", f"typescript/{half}")
    assert verdicts.passed("get") and verdicts.passed("sdk_error"), verdicts.output
    assert verdicts.found["typo"] == [("crash", "")]
    # tsx keeps no source map for CommonJS that an ES module imports.
    assert ("handlers.ts)" if half == "half.mts" else "handlers.ts:5:") in verdicts.text["typo"]


def test_node_test_takes_a_typescript_half_from_a_commonjs_package(tmp_path):
    project = sample_project(tmp_path, operation("get", GET), operation("typo"), operation("sdk_error"))
    (tmp_path / "node_modules/tsx").symlink_to(ROOT / "node_modules/tsx")
    project.write("package.json", '{"type": "commonjs"}')
    project.write(
        "half.test.mjs",
        """
        import test from "node:test";
        import { registerTests } from "sdk-parity";
        import half from "./typescript/half.ts";
        registerTests(test, "fixtures.json", half);
        """,
    )
    output = project.run("node", "--import", "tsx", "--test", "--test-reporter=tap", "half.test.mjs").stdout
    assert "\nok 1 - get" in output and "\nnot ok 2 - typo" in output, output
