import shutil
from pathlib import Path

from support import Project

RAW = ["--half", "raw.py:one", "--half", "raw.py:other"]


def sample_project(folder):
    shutil.copytree(Path(__file__).parent / "samples", folder, dirs_exist_ok=True)
    return Project(folder)


def http(line, body="", **headers):
    """A request as `raw.py` takes it, with `_` for `-` in the names of headers."""
    headers = {"host": "api.test", "connection": "close", "content-length": len(body), **headers}
    lines = [f"{line} HTTP/1.1", *(f"{name.replace('_', '-')}: {value}" for name, value in headers.items())]
    return "\r\n".join([*lines, "", body])


def sending(name, one, other=None, **keys):
    """An operation in which the two raw halves send these lists of requests."""
    return {
        "name": name,
        "handler": "send",
        "input": {"one": one, "other": other or one, "is_done": False},
        **keys,
    }


def found(report, key="divergences"):
    return [(own["operation"], own["path"]) for own in report[key]]
