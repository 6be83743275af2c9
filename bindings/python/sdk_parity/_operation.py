"""Sets up one operation, and reports how it ended."""

import contextlib
import os
import sys
import threading
from collections.abc import Callable, Iterator
from time import sleep
from typing import Any

from . import _hooks
from ._calls import call, dumps
from ._executor import Worker
from ._half import Half
from ._runs import Aftermath, Run, running
from ._scene import Scene
from ._supervisor import INTERRUPTED, Series

_enlisting = threading.Lock()
_users_no_proxy: str | None = None


def options_of(half: Half[Any]) -> dict[str, bool]:
    is_debugged = "pydevd" in sys.modules
    return {
        "rewrite_urls": half.urls == "rewrite",
        "paces": False,
        "rounds_integers": False,
        "watchdog": not is_debugged,
    }


def perform(half: Half[Any], started: dict[str, Any], finish: Callable[[str], str]) -> Series[str]:
    """Runs a started operation, and gives what `finish` makes of its `done` message."""
    _hooks.install()
    job = started["job"]
    run, worker = Run(job["id"]), Worker.current()
    scene = Scene(half, started, run, worker)
    try:
        with _enlisted(run), scene.staged():
            yield run, scene.run_to_end, job["timeout_ms"] / 1000
    finally:
        # If the set-up failed, the native side must still hear that the operation is over.
        run.end(INTERRUPTED, has_returned=True)
        exposed = f',"exposed":{dumps(scene.exposure.texts())}' if scene.exposure else ""
        finished = finish(f'{{"id":{run.id},{run.outcome}{exposed}}}')
        if not run.has_returned:
            worker.abandon()
    return finished


def settle(milliseconds: int) -> None:
    """Waits for requests that operations have left behind."""
    was_watched, Aftermath.is_watched = Aftermath.is_watched, True
    try:
        sleep(milliseconds / 1000)
        while not call("is_settled"):
            sleep(0.005)
    finally:
        Aftermath.is_watched = was_watched


@contextlib.contextmanager
def _enlisted(run: Run) -> Iterator[None]:
    """While any operation runs, clients ignore the environment's proxy, which is a host like any other."""
    global _users_no_proxy
    with _enlisting:
        if not running:
            _users_no_proxy = os.environ.get("no_proxy")
            os.environ["no_proxy"] = "*"
        running.append(run)
        Aftermath.last = run
    try:
        yield
    finally:
        with _enlisting:
            running.remove(run)
            if not running and _users_no_proxy is None:
                os.environ.pop("no_proxy", None)
            elif not running:
                os.environ["no_proxy"] = str(_users_no_proxy)
