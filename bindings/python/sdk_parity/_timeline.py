"""One operation's virtual time, which jumps while all its threads only wait."""

from __future__ import annotations

import _thread
import contextlib
import functools
import math
import threading
import time
from collections.abc import Callable, Iterator
from typing import ClassVar

from ._calls import call
from ._runs import Run, traced_run

_NAP = 0.0002
_PATIENCE = 2.0
"""The longest that a thread which is blocked where no hook sees it holds back the others."""

# In a form that the clock's hooks do not replace.
real_now, _real_sleep = functools.partial(time.monotonic), functools.partial(time.sleep)

Waiter = tuple[int | None, Callable[[], object]]


class Timeline:
    active: ClassVar[Timeline | None] = None
    """An operation with a clock has the process to itself."""
    _loop_skew: ClassVar[float] = 0.0

    def __init__(self, run: Run, start_ms: int, strike: Callable[[], None]) -> None:
        self.now_us = 0
        self.start_us = start_ms * 1000
        self.threads: set[threading.Thread] = set()
        """Those that work for the operation. Time stands still while one of them is not waiting."""
        self.backlogs: list[Callable[[], bool]] = []
        """Each tells whether work is about to start on a thread that is not among those yet."""
        self.doomed: dict[threading.Thread, type[BaseException]] = {}
        """The threads of a client that has crashed, each with what its waits raise."""
        self._run = run
        self._strike = strike
        self._waiters: dict[threading.Thread, Waiter] = {}
        self._lock = _thread.allocate_lock()
        self._stirred_at = real_now()
        # Whole, since aiohttp rounds its deadlines up.
        self._loop_start = math.ceil(self.loop_time())
        Timeline.active = self

    @classmethod
    def current(cls) -> Timeline | None:
        """The virtual time of the code that is running now."""
        own = cls.active
        return (
            own if own and (traced_run() is own._run or threading.current_thread() in own.threads) else None
        )

    @classmethod
    def loop_time(cls) -> float:
        """The time of the shared event loop, which outlives operations and so must never go back."""
        own = cls.active
        return own._loop_start + own.now_us / 1e6 if own else real_now() + cls._loop_skew

    def end(self) -> None:
        """The waits that are left go on in real time, so that a late request is still seen."""
        with self._lock:
            Timeline._loop_skew = self.loop_time() - real_now()
            Timeline.active = None

    @contextlib.contextmanager
    def enlisted(self) -> Iterator[None]:
        """For a thread that works for the operation only for a while."""
        thread = threading.current_thread()
        self.threads.add(thread)
        try:
            yield
        finally:
            self.threads.discard(thread)
            self.doomed.pop(thread, None)

    def wait(self, seconds: float | None, is_ready: Callable[[], object] = bool) -> float | None:
        """Waits until `is_ready`, which any thread may call, or for `seconds` of virtual time.

        Gives what is left to wait in real time: 0, unless the operation has ended meanwhile.
        """
        thread = threading.current_thread()
        if seconds is not None and seconds <= 0:
            return 0
        due = None if seconds is None or seconds > 1e12 else self.now_us + max(1, round(seconds * 1e6))
        waiter = (due, is_ready)
        try:
            while True:
                with self._lock:
                    if Timeline.active is not self:
                        return None if due is None else max(0, due - self.now_us) / 1e6
                    self._waiters[thread] = waiter
                    if not self._can_go_on(thread):
                        self._try_to_jump()
                    if thread in self.doomed:
                        raise self.doomed[thread]
                    if self._can_go_on(thread):
                        del self._waiters[thread]
                        self._stirred_at = real_now()
                        return 0
                _real_sleep(_NAP)
        finally:
            self._waiters.pop(thread, None)

    def _can_go_on(self, thread: threading.Thread) -> bool:
        due, is_ready = self._waiters.get(thread, (0, bool))
        return thread in self.doomed or (due is not None and due <= self.now_us) or bool(is_ready())

    def _try_to_jump(self) -> None:
        until = min((due for due, _ in list(self._waiters.values()) if due is not None), default=None)
        patience = _PATIENCE if until is None else min(max((until - self.now_us) / 1e6, 0.1), _PATIENCE)
        if self._is_working() and real_now() - self._stirred_at < patience:
            return
        # What the loopback has written by its first answer can be read by now, so it is seen in between.
        calm = call("jump", [self._run.id, None, None])["calm"]
        if calm is None or any(map(self._can_go_on, list(self._waiters))):
            return
        jump = call("jump", [self._run.id, calm, until])
        self.now_us = jump["now_us"]
        if jump["strikes"]:
            self._strike()

    def _is_working(self) -> bool:
        # In this order, since work moves from a backlog to a thread.
        return any(backlog() for backlog in self.backlogs[:]) or any(
            thread not in self._waiters and thread.is_alive() for thread in list(self.threads)
        )
