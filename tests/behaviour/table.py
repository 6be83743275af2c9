"""What the tests of behaviour share: the sample halves, and a table of operations with their mismatches."""

import shutil
from pathlib import Path

from support import Project

HERE = Path(__file__).parent
CLOCK = "2030-01-01T00:00:00Z"
HALVES = ["typescript", "python", "python-async"]
FILES = {"typescript": "{}.mjs", "python": "{}.py", "python-async": "{}.py:async_half"}
ANY = {"$$any": True}


def sample_project(folder):
    for samples in (HERE.parent / "transport/samples", HERE / "samples"):
        shutil.copytree(samples, folder, dirs_exist_ok=True)
    shutil.copy(HERE.parent / "halves/samples/reporter.mjs", folder)
    (folder / "package.json").write_text("{}")
    return Project(folder)


def judged(folder, sample, operations, *flags, halves=HALVES, **top_level):
    """The report of a sample's halves on these operations."""
    project = sample_project(folder)
    project.fixtures(*operations, **top_level)
    chosen = [f"--half={half}={FILES[half].format(sample)}" for half in halves]
    return project.report("run", "fixtures.json", *chosen, *flags)


def assert_table(report, half, table):
    """Each row is an operation, and the code and path of each mismatch that it must have."""
    expected = {operation["name"]: found for operation, found in table}
    wrong = [name for name, found in expected.items() if report.found(name, half) != found]
    assert not wrong, "\n".join(f"{name}: {report.row(name, half)['mismatches']}" for name in wrong)


def get(path="/a", reply=None, **wire):
    return {"wire": {"method": "GET", "path": path, **wire}, "reply": reply or {"body": "ok"}}
