"""Sets up one operation, and reports how it ended."""

import functools
import sys
from time import sleep
from typing import Any

from .. import _native
from .._half import Half
from .calls import call, dumps
from .executor import Executor
from .runs import LateRequests, Run, running
from .supervisor import INTERRUPTED, Series
from .threads import Worker


def options_of(half: Half[Any]) -> str:
    """As JSON text."""
    return _options(half.urls == "rewrite", is_debugged="pydevd" in sys.modules)


@functools.cache
def _options(rewrites: bool, is_debugged: bool) -> str:
    return dumps(
        {"rewrite_urls": rewrites, "paces": False, "rounds_integers": False, "watchdog": not is_debugged}
    )


def perform(half: Half[Any], started: dict[str, Any], finish: str) -> Series[str]:
    """Runs a started operation, and gives the answer of the native call `finish` to how it ended."""
    job = started["job"]
    run, worker = Run(job["id"]), Worker.current()
    executor = None
    running.append(run)
    LateRequests.last = run
    try:
        executor = Executor(half, started, run, worker)
        yield run, executor.serve, job["timeout_ms"] / 1000
    finally:
        if executor:
            executor.hooks.end()
        running.remove(run)
        # If the set-up failed, the native side must still hear that the operation is over.
        run.end(INTERRUPTED, has_returned=True)
        logs = executor and executor.hooks.logs
        exposed = dumps(logs.texts()) if logs else "null"
        finished = _native.call(finish, f'{{"id":{run.id},{run.outcome},"exposed":{exposed}}}')
        if not run.has_returned:
            worker.abandon()
    return finished


def settle(milliseconds: int) -> None:
    """Waits for requests that operations have left behind."""
    was_watched, LateRequests.is_watched = LateRequests.is_watched, True
    try:
        sleep(milliseconds / 1000)
        while not call("is_settled"):
            sleep(0.005)
    finally:
        LateRequests.is_watched = was_watched
