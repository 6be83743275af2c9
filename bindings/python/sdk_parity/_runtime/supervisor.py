"""Runs operations on a worker, while the caller's thread holds each to its time limit.

A whole series stays on one thread, since a change of thread is a change of core, with cold caches. The
series is a generator, so that another worker can take it up where a handler has to be left behind.
"""

from __future__ import annotations

import contextlib
import contextvars
import queue
from collections.abc import Callable, Generator
from typing import Any, Generic, TypeVar, cast

from .._hooks.timeline import real_now
from .calls import call
from .runs import Run, context, crash
from .threads import Worker

Value = TypeVar("Value")
Work = tuple[Run, Callable[[], str], float]
"""A run, the call that gives its outcome, and the seconds that this may take."""
Series = Generator[Work, None, Value]
"""It is resumed when the run has ended, whether or not the call has returned."""
Ending = tuple[Any, BaseException | None]

_POLL = 0.05
_TIMEOUT = '"interrupted":"timeout"'
_RUNAWAY = '"interrupted":"runaway"'
INTERRUPTED = crash("the operation was interrupted", "")


def supervise(series: Series[Value]) -> Value:
    """Gives what the series returns, or raises what it raises."""
    return _Supervisor(series).watch()


class _Supervisor(Generic[Value]):
    """Whoever ends a run owns the series: the worker if its call returned in time, or else the caller."""

    def __init__(self, series: Series[Value]) -> None:
        self._series = series
        self._context = contextvars.copy_context()
        self._watched: tuple[Run, float] | None = None
        """The latest run, and its deadline."""
        self._is_aborted = False
        self._endings: queue.SimpleQueue[Ending] = queue.SimpleQueue()

    def watch(self) -> Value:
        try:
            Worker.take().submit(self._continue)
            value, error = self._await_ending()
        except BaseException:
            self._abort()
            raise
        if error:
            raise error
        return cast(Value, value)

    def _await_ending(self) -> Ending:
        while True:
            with contextlib.suppress(queue.Empty):
                return self._endings.get(timeout=_POLL)
            if watched := self._watched:
                self._enforce_limits(*watched)

    def _enforce_limits(self, run: Run, deadline: float) -> None:
        if call("is_runaway", run.id):
            run.end(_RUNAWAY)
        elif real_now() >= deadline:
            run.end(_TIMEOUT)
        if run.outcome is not None and not run.has_returned:
            self._watched = None
            Worker.take().submit(self._continue)

    def _abort(self) -> None:
        """On Ctrl-C too, the native side must hear that the operation is over."""
        self._is_aborted = True
        if watched := self._watched:
            watched[0].end(INTERRUPTED)
            if not watched[0].has_returned:
                self._series.close()

    def _continue(self) -> None:
        # The work runs outside every `try`: the exit that a hung worker is sent must not end the series.
        while work := self._advance():
            if not self._run(*work):
                return

    def _advance(self) -> Work | None:
        ending: Ending = (None, None)
        try:
            if not self._is_aborted:
                return next(self._series)
            self._series.close()
        except StopIteration as returned:
            ending = (returned.value, None)
        except BaseException as error:
            ending = (None, error)
        Worker.current().give_back()
        self._endings.put(ending)
        return None

    def _run(self, run: Run, act: Callable[[], str], seconds: float) -> bool:
        """Tells whether the series is still this worker's."""
        deadline = real_now() + seconds
        self._watched = (run, deadline)
        own = self._context.copy()
        own.run(context.set, run)
        outcome = INTERRUPTED if self._is_aborted else own.run(act)
        # A call that is late by less than a poll is late all the same.
        run.end(outcome if real_now() < deadline else _TIMEOUT, has_returned=True)
        return run.has_returned
