"""Which operation the code that is running now belongs to."""

from __future__ import annotations

import contextvars
import os
import threading

from .calls import call, dumps


class Run:
    """One run of one operation."""

    def __init__(self, id: int) -> None:
        self.id = id
        self.process = os.getpid()
        self.outcome: str | None = None
        """The members of its `done` message that say how it ended, as JSON text."""
        self.has_returned = False
        """Whether its handler had returned by then, so that its thread is free again."""

    def end(self, outcome: str, has_returned: bool = False) -> bool:
        """Sets the outcome, unless there is one already."""
        with _ending:
            if self.outcome is not None:
                return False
            # In this order, since the supervisor reads both without the lock.
            self.has_returned = has_returned
            self.outcome = outcome
        return True

    def crash(self, message: str, stack: str) -> None:
        """Ends the operation as a crash, or reports one if it has ended."""
        with _ending:
            is_in_time = self.outcome is None or (self.has_returned and self in running)
            if is_in_time and not (self.outcome or "").startswith('"crash":{'):
                self.outcome = crash(message, stack)
        if not is_in_time:
            call("crash_late", [self.id, message, stack])


class LateRequests:
    """While the half only waits for late requests, the last run is blamed for untraced ones."""

    last: Run | None = None
    is_watched = False


_ending = threading.Lock()
context: contextvars.ContextVar[Run | None] = contextvars.ContextVar("sdk_parity_run")
running: list[Run] = []


def crash(message: str, stack: str) -> str:
    return f'"crash":{dumps({"message": message, "stack": stack})}'


def traced_run() -> Run | None:
    """The run that this task or thread works for, whether or not it has ended."""
    try:
        return context.get()
    except LookupError:
        return getattr(threading.current_thread(), "_sdk_parity_run", None)


def current_run() -> Run | None:
    """The traced run, or else the only one that it can be. None outside operations, or among several."""
    if traced := traced_run():
        return traced
    candidates = running[:2] or ([LateRequests.last] if LateRequests.last and LateRequests.is_watched else [])
    return candidates[0] if len(candidates) == 1 else None
