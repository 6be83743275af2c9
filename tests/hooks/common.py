"""What the tests of the hooks share."""

import contextlib
import select
import shutil
import socket
from pathlib import Path

from halves import ways
from support import ROOT

CLOCK = "2030-01-01T00:00:00Z"
GET = {"method": "GET", "path": "/a"}
LIBRARIES = {"PYTHONPATH": str(ROOT / ".venv/libraries")}
ESCAPED = [("escaped_request", "/requests")]
CRASH = [("crash", "")]


def sample_project(folder, *operations, **top_level):
    project = ways.sample_project(folder, *operations, **top_level)
    shutil.copytree(Path(__file__).parent / "samples", folder, dirs_exist_ok=True)
    return project


def assert_table(verdicts, table):
    """Each row is an operation, and the code and path of each mismatch that it must have."""
    expected = {each["name"]: found for each, found in table}
    assert {name: verdicts.found[name] for name in expected} == expected, verdicts.output
    assert all(verdicts.passed(name) for name, found in expected.items() if not found), verdicts.output


@contextlib.contextmanager
def untouched_port():
    """A port on loopback, for TCP and UDP. Nothing may reach it."""
    with socket.create_server(("127.0.0.1", 0)) as tcp, socket.socket(type=socket.SOCK_DGRAM) as udp:
        udp.bind(tcp.getsockname())
        yield tcp.getsockname()[1]
        assert select.select([tcp, udp], [], [], 0)[0] == []
