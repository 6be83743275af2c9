"""An empty folder outside the checkout, in which nothing of the development build can be found."""

import json
import os
import shutil
import sys
from pathlib import Path

from support import ROOT, Report, run
from survey.shops import PACKAGES, statuses

BUILD_SECONDS = 1800


class Newcomer:
    def __init__(self, folder):
        self.folder = folder
        self.outside = [
            each for each in os.environ["PATH"].split(os.pathsep) if not Path(each).is_relative_to(ROOT)
        ]
        self.programs = {
            "pip": folder / "env/bin",
            "npm": folder / "node_modules/.bin",
            "cargo": folder / "bin",
        }
        (folder / "package.json").write_text(json.dumps({"private": True}))
        self.succeed(sys.executable, "-m", "venv", "env")

    def run(self, *command, env=None):
        path = os.pathsep.join([str(self.programs["pip"]), *self.outside])
        return run(*command, cwd=self.folder, env={"PATH": path, **(env or {})}, timeout=BUILD_SECONDS)

    def succeed(self, *command, env=None):
        done = self.run(*command, env=env)
        assert done.returncode == 0, done.stdout + done.stderr
        return done.stdout

    def report(self, installer):
        return Report(self.run(self.programs[installer] / "parity", "run", "--format", "json"))

    def goes_green_then_red(self, installer):
        """With the `parity` that this installer put in place."""
        for name in ["fixtures.json", "parity.toml", "half.ts", "half.py"]:
            (self.folder / name).unlink(missing_ok=True)
        self.succeed(self.programs[installer] / "parity", "init")
        assert self.report(installer)["summary"]["pass"] == 6
        for name, method in {"half.ts": "listItems", "half.py": "list_items"}.items():
            (self.folder / name).write_text((self.folder / name).read_text().replace(method, "other"))
        report = self.report(installer)
        assert len(report.failures()) == 2
        for half in ["typescript", "python"]:
            assert report.found("list_items", half) == [("missing_handler", "")]

    def surveys(self, installer):
        """Of two SDKs whose differences are planted, and then runs the gate that it saved."""
        parity, gate = self.programs[installer] / "parity", self.folder / "gate"
        shutil.copytree(ROOT / "tests/survey/samples", self.folder, dirs_exist_ok=True)
        shutil.rmtree(gate, ignore_errors=True)
        cache = {"PARITY_CACHE_DIR": str(self.folder / "cache")}
        survey = Report(self.run(parity, "survey", *PACKAGES, "--save", gate, "--format=json", env=cache))
        assert [statuses(survey)[name] for name in ["items.del", "items.get"]] == ["same", "differs"]
        self.succeed(parity, "record", "--config", gate / "parity.toml")
        report = Report(self.run(parity, "run", "--config", gate / "parity.toml", "--format=json"))
        assert report.row("items.del", "python")["status"] == "pass" and report.failures()
