"""One operation's virtual time, which jumps while all its threads only wait."""

from __future__ import annotations

import _thread
import importlib.util
import math
import threading
from collections.abc import Callable
from typing import Any, ClassVar

from .._runtime.calls import call
from .._runtime.runs import Run, traced_run

_POLL = 0.0002
_LONGEST_HOLD = 2.0
"""The longest that a thread which is blocked where no hook sees it holds back the others."""


def _unpatched_time() -> Any:
    """A second copy of the module, which neither the clock's hooks nor another library's have touched."""
    spec: Any = importlib.util.find_spec("time")
    spec.loader.exec_module(module := importlib.util.module_from_spec(spec))
    return module


_time = _unpatched_time()
real_now: Callable[[], float] = _time.monotonic
real_sleep: Callable[[float], None] = _time.sleep

Waiter = tuple[int | None, Callable[[], object]]


class Timeline:
    active: ClassVar[Timeline | None] = None
    """An operation with a clock has the process to itself."""
    _loop_skew: ClassVar[float] = 0.0

    def __init__(self, run: Run, start_ms: int, interrupt: Callable[[], None]) -> None:
        self.now_us = 0
        self.start_us = start_ms * 1000
        self.threads: set[threading.Thread] = set()
        """Those that work for the operation. Time stands still while one of them is not waiting."""
        self.backlogs: list[Callable[[], bool]] = []
        """Each tells whether work is about to start on a thread that is not among those yet."""
        self.to_stop: dict[threading.Thread, type[BaseException]] = {}
        """The threads of a client that has crashed, each with what its waits raise."""
        self._run = run
        self._interrupt = interrupt
        self._waiters: dict[threading.Thread, Waiter] = {}
        self._lock = _thread.allocate_lock()
        self._active_at = real_now()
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

    def release_this_thread(self) -> None:
        """For a thread that works for the operation only for a while."""
        thread = threading.current_thread()
        self.threads.discard(thread)
        self.to_stop.pop(thread, None)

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
                    if thread in self.to_stop:
                        raise self.to_stop[thread]
                    if self._can_go_on(thread):
                        del self._waiters[thread]
                        self._active_at = real_now()
                        return 0
                real_sleep(_POLL)
        finally:
            self._waiters.pop(thread, None)

    def _can_go_on(self, thread: threading.Thread) -> bool:
        due, is_ready = self._waiters.get(thread, (0, bool))
        return thread in self.to_stop or (due is not None and due <= self.now_us) or bool(is_ready())

    def _try_to_jump(self) -> None:
        until = min((due for due, _ in list(self._waiters.values()) if due is not None), default=None)
        longest_hold = (
            _LONGEST_HOLD if until is None else min(max((until - self.now_us) / 1e6, 0.1), _LONGEST_HOLD)
        )
        if self._is_working() and real_now() - self._active_at < longest_hold:
            return
        # What the loopback has written by its first answer can be read by now, so it is seen in between.
        wakeups = call("jump", [self._run.id, None, None])["wakeups"]
        if wakeups is None or any(map(self._can_go_on, list(self._waiters))):
            return
        jump = call("jump", [self._run.id, wakeups, until])
        self.now_us = jump["now_us"]
        if jump["interrupts"]:
            self._interrupt()

    def _is_working(self) -> bool:
        # In this order, since work moves from a backlog to a thread.
        return any(backlog() for backlog in self.backlogs[:]) or any(
            thread not in self._waiters and thread.is_alive() for thread in list(self.threads)
        )
