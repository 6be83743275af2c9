"""Operations never see each other's traffic, and nothing else sees the hook."""

import itertools
import json
import re

import pytest
from support import ROOT

from transport.rig import CLIENTS, EXTENSION, SCHEMES, Listener, judged, plain_server, sample_project

NARROW = {
    "typescript": ["node-http-narrow", "undici-narrow", "fetch-narrow"],
    "python": ["urllib3-narrow", "httpx-narrow", "httpx-async-narrow", "aiohttp-narrow"],
}
TEXT = {"content-type": "text/plain"}


def operation(name, client, scheme, pair, steps):
    """Each step posts a path of its own and gets it back. A step of None only waits for the partner."""
    calls, exchanges, bodies = [], [], []
    for index, step in enumerate(steps):
        path = f"/{name}/{index}"
        if step is None:
            calls.append(None)
            continue
        body = {"pieces": ["/", path[1:]]} if index == 1 else {"hex": path.encode().hex()}
        calls.append({"client": client, "path": path, "method": "POST", "headers": TEXT, **body, **step})
        wire = {"method": "POST", "path": path, "headers": TEXT, "body_text": path}
        exchanges.append({"wire": wire, "reply": {"chunks": ["/", path[1:]]}})
        bodies.append(path.encode().hex())
    return {
        "name": name,
        "handler": "steps",
        "config": {"base_url": f"{scheme}://api.test"},
        "input": {"pair": pair, "calls": calls},
        "exchanges": exchanges,
        "expect": {"result": bodies},
    }


def under_threads(project, env):
    done = project.run("python", "together_threads.py", env=env)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


def under_node(project, env):
    done = project.run("node", "--test-reporter=tap", "together.node.mjs", env=env)
    tests = re.findall(r"^    (not )?ok \d+ - (.*)\n((?:      .*\n)*)", done.stdout, re.MULTILINE)
    return {name: details if failed else None for failed, name, details in tests}


def under(*command):
    def run(project, env):
        done = project.run(*command, "--outputFile=results.json", env=env)
        (file,) = json.loads((project.folder / "results.json").read_text())["testResults"]
        assert file["assertionResults"], done.stderr
        tests = file["assertionResults"]
        return {each["title"]: None if each["status"] == "passed" else str(each) for each in tests}

    return run


JEST = ROOT / "tests/node_modules/jest/bin/jest.js"
JEST_CONFIG = json.dumps({"transform": {}, "testMatch": ["**/*.test.mjs"]})
# Each gives the failure of every test, or None.
RUNNERS = {
    "threads": under_threads,
    "node:test": under_node,
    "vitest": under("vitest", "run", "--globals", "--reporter=json"),
    "jest": under("node", "--experimental-vm-modules", JEST, "--json", f"--config={JEST_CONFIG}"),
}


@pytest.mark.parametrize("runner", RUNNERS)
def test_operations_at_the_same_time_share_pools_but_no_traffic_and_use_no_proxy(runner, tmp_path):
    half = "python" if runner == "threads" else "typescript"
    operations = [
        operation(f"{client}-{scheme}-{side}", client, scheme, f"{client} {scheme}", [{}] * 3)
        for client, scheme, side in itertools.product(CLIENTS[half] + NARROW[half], SCHEMES, "ab")
    ]
    project = sample_project(tmp_path)
    project.fixtures(*operations)
    with Listener() as proxy:
        failures = RUNNERS[runner](project, proxy.as_proxy())
        assert not proxy.was_reached()
    assert len(failures) == len(operations) + 1
    assert {name: failure for name, failure in failures.items() if failure} == {}


@pytest.mark.parametrize("connection", ["fresh", "pooled"])
@pytest.mark.parametrize(
    ("runner", "client", "fresh_client"),
    [
        ("threads", "urllib3", "urllib"),
        ("node:test", "node-http", "got"),
        ("node:test", "undici", "node-http"),
    ],
)
def test_untraceable_traffic_fails_every_running_operation(
    runner, client, fresh_client, connection, tmp_path
):
    stray = {"untraced": True, "client": fresh_client if connection == "fresh" else client}
    project = sample_project(tmp_path)
    project.fixtures(
        operation("sender", client, "http", "pair", [{}, None, stray, None]),
        operation("bystander", client, "http", "pair", [{}, None, None, None]),
    )
    failures = RUNNERS[runner](project, {})
    for name in ("sender", "bystander"):
        assert "several operations are running" in (failures[name] or "it passed")


@pytest.mark.parametrize(("half", "client"), [("typescript", "fetch"), ("python", "requests")])
def test_untraceable_traffic_belongs_to_the_sole_running_operation(half, client, tmp_path):
    operations = [operation(scheme, client, scheme, None, [{"untraced": True}] * 2) for scheme in SCHEMES]
    report = judged(sample_project(tmp_path), half, operations, "together")
    assert [row["status"] for row in report["results"]] == ["pass", "pass"]


@pytest.mark.parametrize(
    ("half", "program", "client", "distrust"),
    [("typescript", "node", "fetch", "SELF_SIGNED"), ("python", "python", "requests", "SSLError")],
)
def test_outside_operations_real_servers_are_reached_and_verified(half, program, client, distrust, tmp_path):
    project = sample_project(tmp_path)
    with plain_server(project, {"/a": {"status": 201, "headers": {"connection": "close"}}}) as bases:
        urls = [bases[scheme].replace("127.0.0.1", "localhost") for scheme in SCHEMES]
        mocked = {
            "handler": "view",
            "input": {"client": client, "path": "/a"},
            "expect": {"wire": {"method": "GET", "path": "/a"}, "result": {"$$partial": {"status": 200}}},
        }
        project.fixtures(*({"name": url, "config": {"base_url": url}, **mocked} for url in urls))
        done = project.run(program, f"outside.{EXTENSION[half]}", *urls, env={"no_proxy": "localhost"})
    assert done.returncode == 0, done.stderr
    before, after = json.loads(done.stdout)
    assert after == before
    assert (after[0]["status"], after[2]) == (201, "localhost")
    assert distrust in after[1]["error"]


def test_a_pool_hears_that_its_connection_has_ended_before_the_next_operation_asks_for_it(tmp_path):
    headers = {"content-type": "application/octet-stream"}
    operation = {
        "name": "post",
        "config": {"base_url": "https://api.test"},
        "response": 1,
        "expect": {"wire": {"method": "POST", "path": "/a", "headers": headers, "body": 1}, "result": "1"},
        "cases": {str(number): {} for number in range(6)},
    }
    assert judged(sample_project(tmp_path), "python", [operation], "busy_loop").failures() == []


def test_an_operation_that_starts_as_the_last_one_ends_gets_no_connection_that_was_hung_up(tmp_path):
    operations = [
        operation(f"{client}-{scheme}-{side}", client, scheme, None, [{}])
        for client, scheme, side in itertools.product(["fetch", *NARROW["typescript"]], SCHEMES, "ab")
    ]
    project = sample_project(tmp_path)
    project.fixtures(*operations)
    said = project.run("node", "overlap.mjs").stdout.splitlines()
    assert [line for line in said if not line.endswith(" passed")] == []
    assert len(said) == len(operations) + 1
