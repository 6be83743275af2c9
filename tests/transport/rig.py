"""What the transport's tests share: the sample halves, the list of clients, and real servers."""

import contextlib
import json
import select
import shutil
import socket
import subprocess
from pathlib import Path

from support import Project, environment

SCHEMES = ["http", "https"]
CLIENTS = {
    "typescript": ["fetch", "node-http", "axios", "got", "node-fetch", "undici", "undici-fetch"],
    "python": [
        *["urllib", "http.client", "requests", "urllib3", "httpx", "httpx2"],
        *["httpx-async", "httpx2-async", "aiohttp"],
    ],
}
EXTENSION = {"typescript": "mjs", "python": "py"}


def sample_project(folder):
    shutil.copytree(Path(__file__).parent / "samples", folder, dirs_exist_ok=True)
    return Project(folder)


def judged(project, half, operations, sample="half", env=None):
    """The report of one sample half on these operations."""
    fixtures = project.fixtures(*operations, name=f"{sample}-{half}.json")
    return project.report("run", fixtures, "--half", f"{sample}.{EXTENSION[half]}", env=env)


class Listener:
    """A port on loopback that tells whether anything has connected."""

    def __enter__(self):
        self.socket = socket.create_server(("127.0.0.1", 0))
        self.url = f"http://127.0.0.1:{self.socket.getsockname()[1]}"
        return self

    def __exit__(self, *_):
        self.socket.close()

    def was_reached(self):
        return bool(select.select([self.socket], [], [], 0)[0])

    def as_proxy(self):
        names = ["http_proxy", "https_proxy", "all_proxy", "HTTP_PROXY", "HTTPS_PROXY", "ALL_PROXY"]
        return {**dict.fromkeys(names, self.url), "no_proxy": "", "NO_PROXY": ""}


@contextlib.contextmanager
def plain_server(project, replies):
    """Serves replies by path. Gives the base URL of each scheme, and of a closed port."""
    project.write("replies.json", json.dumps(replies))
    made = project.run(
        *["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-subj", "/CN=plain"],
        *["-addext", "subjectAltName=IP:127.0.0.1", "-keyout", "key.pem", "-out", "cert.pem"],
    )
    assert made.returncode == 0, made.stderr
    options = {
        "cwd": project.folder,
        "env": environment(),
        "stdin": subprocess.PIPE,
        "stdout": subprocess.PIPE,
    }
    with subprocess.Popen(["node", "plain-server.mjs"], **options) as server, socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        ports = json.loads(server.stdout.readline())
        ports |= {f"{scheme} closed": deaf.getsockname()[1] for scheme in SCHEMES}
        yield {name: f"{name.split()[0]}://127.0.0.1:{port}" for name, port in ports.items()}
