"""A project with twin SDKs in it, whose differences are planted."""

import shutil
from pathlib import Path

from support import Project, Report

PACKAGES = ["npm:./node", "pypi:./python"]


class Shops(Project):
    def __init__(self, folder):
        super().__init__(folder)
        shutil.copytree(Path(__file__).parent / "samples", folder, dirs_exist_ok=True)
        self.write("home/real-key-file", "")
        self.env = {"PARITY_CACHE_DIR": str(folder / "cache"), "SHOP_KEY": "real-key"}

    def survey(self, *arguments):
        return self.parity("survey", *arguments, env=self.env)

    def surveyed(self, *arguments):
        return Report(self.survey(*arguments, "--format", "json"))

    def replace(self, name, old, new):
        text = (self.folder / name).read_text()
        assert old in text
        self.write(name, text.replace(old, new))


def statuses(report):
    return {next(filter(None, own["calls"].values())): own["status"] for own in report["methods"]}
