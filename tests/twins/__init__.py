"""Small halves for the commands that compare halves with each other."""

import shutil
from pathlib import Path

from support import Project

HERE = Path(__file__).parent


class Twins(Project):
    """A project with the halves of this folder in it."""

    def __init__(self, folder):
        super().__init__(folder)
        for name in ["puppet.py", "store.py", "store.mjs"]:
            shutil.copy(HERE / name, folder)

    def halves(self, **files):
        self.write(
            "parity.toml",
            'fixtures = "fixtures.json"\n'
            + "".join(f'[halves.{name}]\nfile = "{file}"\n' for name, file in files.items()),
        )
        return self
