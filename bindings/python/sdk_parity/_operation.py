"""Sets up one operation, and reports how it ended."""

import functools
import sys
from time import sleep
from typing import Any

from . import _native, _short_cut
from ._calls import call, dumps
from ._executor import Worker
from ._half import Half
from ._runs import Aftermath, Run, running
from ._scene import Scene
from ._supervisor import INTERRUPTED, Series


def options_of(half: Half[Any]) -> str:
    """As JSON text."""
    return _options(half.urls == "rewrite", is_debugged="pydevd" in sys.modules)


@functools.cache
def _options(rewrites: bool, is_debugged: bool) -> str:
    return dumps(
        {"rewrite_urls": rewrites, "paces": False, "rounds_integers": False, "watchdog": not is_debugged}
    )


def perform(half: Half[Any], started: dict[str, Any], finish: str) -> Series[str]:
    """Runs a started operation, and gives the answer of the native call `finish` to its `done` message."""
    job = started["job"]
    run, worker = Run(job["id"], started["short_cut_hosts"]), Worker.current()
    scene = Scene(half, started, run, worker)
    running.append(run)
    Aftermath.last = run
    try:
        with scene.staged():
            yield run, scene.run_to_end, job["timeout_ms"] / 1000
    finally:
        running.remove(run)
        # If the set-up failed, the native side must still hear that the operation is over.
        run.end(INTERRUPTED, has_returned=True)
        _short_cut.end(run)
        exposed = f',"exposed":{dumps(scene.exposure.texts())}' if scene.exposure else ""
        finished = _native.call(finish, f'{{"id":{run.id},{run.outcome}{exposed}}}')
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
