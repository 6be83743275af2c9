"""The call that every tool in Python is given, and the half that makes it."""

import atexit
import functools
import importlib
import itertools
import os
import time
from pathlib import Path
from typing import Any

from sdk_parity import Half

HEADERS = {"authorization": "Bearer k", "content-type": "application/json"}

calls = itertools.count()


@atexit.register
def report() -> None:
    if file := os.environ.get("WORK_FILE"):
        with open(file, "a") as work:
            print("python", next(calls), time.process_time(), file=work)
    if file := os.environ.get("PEAK_FILE"):
        Path(file).write_text(Path("/proc/self/status").read_text().split("VmHWM:")[1].split()[0])


@functools.cache
def session(library: str) -> Any:
    """One for the whole run: making an httpx client costs more than any tool does."""
    module = importlib.import_module(library)
    return module.Session() if library == "requests" else module.Client()


def create(library: str, base: str, item: dict[str, Any]) -> Any:
    next(calls)
    return session(library).post(f"{base}/items/{item['id']}?dry=true", headers=HEADERS, json=item).json()


half: Half[str] = Half(
    client=lambda config: config["base_url"],
    handlers={"create": lambda base, item: create("httpx", base, item)},
)
