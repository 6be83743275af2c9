"""A run leaves the user's process as it found it, and the manual lists all that it changes meanwhile."""

import fnmatch
import json
import re

import pytest
from halves.ways import operation
from support import ROOT

from hooks.common import CLOCK, sample_project, untouched_port

PYTHON_NAMES = """
from sdk_parity._hooks import clock, install, logs, seed
for patches in (*install.GUARD, *clock.PATCHES, *seed.PATCHES, logs.PATCHES):
    print(*(place.replace(":", ".") for place in patches.hooks))
print(*(f"sys.{name}" for name in logs.STREAMS))
print(*(f"{module}.{name}" for module, names in clock.UUID_STATE.items() for name in names))
"""


def observe(folder, *command):
    with untouched_port() as port:
        done = sample_project(folder, operation("act"), settle_ms=0).run(*command, port)
    assert done.returncode == 0, done.stderr
    return json.loads(done.stdout)


@pytest.fixture(scope="module")
def python(tmp_path_factory):
    return observe(tmp_path_factory.mktemp("python"), "python", "restoring.py")


@pytest.fixture(scope="module")
def node(tmp_path_factory):
    return observe(tmp_path_factory.mktemp("node"), "node", "restoring.mjs")


def test_python_patches_only_what_a_run_needs_and_restores_it(python):
    on_request = {"time.time", "kept", "datetime.now", "os.urandom", "Logger.callHandlers", "stdout"}
    assert python["import"] == python["after"] == []
    assert "socket.connect" in python["plain"] and not on_request & set(python["plain"])
    assert on_request <= set(python["full"]) and python["year"] == 2030
    assert python["theirs"] is True


def test_node_patches_only_what_a_run_needs_and_restores_it(node):
    on_request = {"Date.now", "Math.random", "console.log", "globalThis.setTimeout"}
    assert node["after"] == []
    assert "Socket.connect" not in node["import"]
    assert "Socket.connect" in node["plain"] and not on_request & set(node["plain"])
    assert on_request <= set(node["full"]) and node["year"] == 2030
    assert node["theirs"] is True
    assert ["sdk-parity refused" in each for each in node["late"]] == [True, True]


def test_pytest_restores_after_the_last_case(tmp_path):
    project = sample_project(tmp_path, operation("act", clock=CLOCK, seed=1))
    source = """
        import os, socket, time
        from sdk_parity import Half

        def look():
            return [socket.socket.connect, time.time, os.urandom, os._exit]

        before = look()
        half = Half(dict, {"act": lambda *_: None if look() != before else "no hooks"})
        test_parity = half.tests("fixtures.json")

        def test_afterwards():
            assert look() == before
    """
    done = project.run("python", "-m", "pytest", project.write("test_it.py", source))
    assert "3 passed" in done.stdout, done.stdout


def assert_listed(heading, names):
    section = (ROOT / "docs/hooks.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    listed = re.findall(r"`([^`]+)`", " ".join(re.findall(r"(?m)^\| [^|]+\|([^|]+)\|", section)))
    assert [name for name in names if not any(fnmatch.fnmatchcase(name, each) for each in listed)] == []
    assert [each for each in listed if not fnmatch.filter(names, each)] == []


def test_the_manual_lists_every_patch(project, node):
    assert_listed("Node", node["names"])
    assert_listed("Python", project.run("python", "-c", PYTHON_NAMES).stdout.split())
