"""A scratch project, and the ways in which users run the gate in one."""

import json
import os
import subprocess
import textwrap
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
CONFIG = {"base_url": "http://api.test"}
PATH = os.pathsep.join([str(ROOT / ".venv/bin"), str(ROOT / "tests/node_modules/.bin"), os.environ["PATH"]])


def shared(relative):
    """A path in the outside data, which only the tests under `corpus` may need."""
    path = ROOT.parent / "shared" / relative
    assert path.exists(), f"{path} is missing; AGENTS.md says where the outside data comes from"
    return path


def environment(**changes):
    """Ours, without what would change how a nested run behaves."""
    dropped = ("PYTEST_", "PARITY_", "GITHUB_", "NODE_TEST_")
    kept = {key: value for key, value in os.environ.items() if not key.startswith(dropped) and key != "CI"}
    return {**kept, "PATH": PATH, **changes}


def run(*command, cwd, env=None, timeout=180, **options):
    return subprocess.run(
        [str(word) for word in command],
        cwd=cwd,
        env=environment(**(env or {})),
        capture_output=True,
        encoding="utf-8",
        timeout=timeout,
        **options,
    )


def wait_until(holds, seconds=60):
    deadline = time.monotonic() + seconds
    while not holds():
        assert time.monotonic() < deadline, "this never came about"
        time.sleep(0.02)


class Report(dict):
    """The output of `--format json`, with its exit code."""

    def __init__(self, done):
        assert done.returncode in (0, 1) and done.stdout, f"exit {done.returncode}: {done.stderr}"
        super().__init__(json.loads(done.stdout))
        assert self["ok"] == (done.returncode == 0)

    def row(self, operation, half):
        (row,) = (row for row in self["results"] if (row["operation"], row["half"]) == (operation, half))
        return row

    def found(self, operation, half):
        """The code and path of each mismatch."""
        return [(each["code"], each["path"]) for each in self.row(operation, half)["mismatches"]]

    def failures(self):
        return [row for row in self["results"] if row["status"] == "fail"]


class Project:
    """A folder in which `sdk-parity` and the test dependencies resolve, in both languages."""

    def __init__(self, folder):
        self.folder = folder
        modules = folder / "node_modules"
        modules.mkdir(parents=True)
        (modules / "sdk-parity").symlink_to(ROOT / "node_modules/sdk-parity")
        manifest = json.loads((ROOT / "tests/package.json").read_text())
        for name in manifest["devDependencies"]:
            (modules / name).parent.mkdir(exist_ok=True)
            (modules / name).symlink_to(ROOT / "tests/node_modules" / name)

    def write(self, name, text):
        path = self.folder / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    def fixtures(self, *operations, name="fixtures.json", **top_level):
        document = {"version": 2, "config": CONFIG, **top_level, "operations": list(operations)}
        return self.write(name, json.dumps(document, indent=2) + "\n")

    def run(self, *command, **options):
        return run(*command, cwd=self.folder, **options)

    def parity(self, *arguments, **options):
        return self.run("parity", *arguments, **options)

    def report(self, *arguments, **options):
        return Report(self.parity(*arguments, "--format", "json", **options))
