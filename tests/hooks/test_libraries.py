"""Libraries that change sockets, TLS or time either work, or are refused by name."""

import json

import pytest
from halves.ways import NODE_RUNNERS, operation, run_half

from hooks.common import CLOCK, CRASH, ESCAPED, GET, LIBRARIES, assert_table, sample_project, untouched_port

ANY = {"$$any": True}
HTTPS = {"base_url": "https://api.test"}
FIRST = "import aiohttp, gevent.socket, trio, truststore, urllib3.contrib.pyopenssl, uuid6, uvloop\n"
FIRST += "truststore.inject_into_ssl()\nuuid6.uuid7()\n"


def gets(name, count, result, **rest):
    return operation(name, exchanges=[{"wire": GET, "reply": {"body": 7}}] * count, result=result, **rest)


@pytest.mark.parametrize(("way", "first"), [("command-python", ""), ("pytest", FIRST)], ids=["late", "early"])
def test_python_libraries_are_steered_whenever_they_are_imported(tmp_path, way, first):
    with untouched_port() as port:
        table = [
            (gets("with_aiodns", 1, 7), []),
            (operation("dns_query", error=ANY), ESCAPED),
            (gets("with_truststore", 2, [7, 7]), []),
            (gets("with_pyopenssl", 1, 7), []),
            (gets("with_uvloop", 2, [7, 7]), []),
            (
                operation("foreign", handler="with_uvloop", input=f"http://127.0.0.1:{port}", error=ANY),
                ESCAPED,
            ),
            (gets("with_trio", 1, [7, 3600], clock=CLOCK), []),
            (operation("uuid7", result=0, clock=CLOCK), []),
            (operation("uuid7_earlier", handler="uuid7", result=0, clock="2001-01-01T00:00:00Z"), []),
            (operation("gevent_socket", error=ANY), ESCAPED),
            (operation("gevent_patch", error=ANY), CRASH),
        ]
        project = sample_project(tmp_path, *(each for each, _ in table), config=HTTPS, timeout_ms=60_000)
        project.write("conftest.py", first)
        verdicts = run_half(project, way, "libraries", env={**LIBRARIES, "PORT": str(port)})
    assert_table(verdicts, table)
    assert "gevent" in verdicts.text["gevent_patch"]


PATCH, IMPORT = "from gevent import monkey; monkey.patch_all()\n", "from sdk_parity import Half\n"


@pytest.mark.parametrize(
    ("way", "source"),
    [("command-python", PATCH + IMPORT), ("pytest", PATCH + IMPORT), ("pytest", IMPORT + PATCH)],
)
def test_gevent_is_refused_by_name(tmp_path, way, source):
    project = sample_project(tmp_path, operation("act"))
    project.write("green.py", source + 'half = Half(dict, {"act": lambda *_: None})\n')
    verdicts = run_half(project, way, "green", env=LIBRARIES)
    assert verdicts.exit_code != 0 and "cannot run under gevent" in verdicts.output


def test_the_clock_wins_inside_freezegun_and_both_work_afterwards(tmp_path):
    year = [2030, 1893456060, 1893456060]
    project = sample_project(
        tmp_path, *(operation(name, handler="act", clock=CLOCK, result=year) for name in "abcd")
    )
    source = """
        import datetime, time
        from time import time as kept

        import freezegun, pytest

        @pytest.fixture(autouse=True)
        def frozen(request):
            if request.node.name[-2] not in "ac":
                yield
                return
            with freezegun.freeze_time("2012-01-01"):
                yield

        def act(*_):
            time.sleep(60)
            return [datetime.datetime.now().year, time.time(), kept()]

        from sdk_parity import Half
        test_parity = Half(dict, {"act": act}).tests("fixtures.json")

        def test_afterwards():
            assert 1_700_000_000 < kept() and abs(kept() - time.time()) < 60
            with freezegun.freeze_time("1970-01-02"):
                assert kept() == time.time() == 86400
    """
    done = project.run("python", "-m", "pytest", project.write("test_it.py", source), env=LIBRARIES)
    assert "6 passed" in done.stdout, done.stdout


FAKE_TIMERS = {
    "node:test": 'import test from "node:test"; import "sdk-parity"; test.mock.timers.enable();',
    "vitest": "vi.useFakeTimers();",
    "jest": "",
}


@pytest.mark.parametrize("runner", NODE_RUNNERS)
def test_operations_run_under_a_test_runners_fake_timers(tmp_path, runner):
    table = [
        (gets("real", 2, {"$$range": [15, 60_000]}, handler="wait", input=10), []),
        (gets("virtual", 2, 7_200_000, handler="wait", input=3_600_000, clock=CLOCK), []),
    ]
    project = sample_project(tmp_path, *(each for each, _ in table))
    project.write("package.json", json.dumps({"jest": {"fakeTimers": {"enableGlobally": True}}}))
    project.write("fakes.mjs", FAKE_TIMERS[runner])
    project.write("faked.mjs", 'import "./fakes.mjs"; export { default } from "./waiting.mjs";')
    project.write("vitest.config.mjs", 'export default { test: { setupFiles: ["./fakes.mjs"] } };')
    verdicts = run_half(project, runner, "faked")
    assert_table(verdicts, table)
    assert verdicts.exit_code == 0


def test_mock_timers_that_hide_the_real_ones_are_refused_by_name(project):
    done = project.run("node", "-e", 'require("node:test").mock.timers.enable(); require("sdk-parity")')
    assert done.returncode == 1 and "mock timers of node:test" in done.stdout + done.stderr
