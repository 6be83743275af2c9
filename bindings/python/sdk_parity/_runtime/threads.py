"""Where handlers run: on threads that can be left behind if one hangs, and on one event loop.

The loop keeps running between operations, so that a task which an SDK leaves behind still sends its
late request, and a client that is kept across operations still has its loop.
"""

from __future__ import annotations

import contextvars
import queue
import sys
import threading
import traceback
from collections.abc import Callable, Coroutine
from typing import TYPE_CHECKING, Any, TypeVar, cast

from .._hooks.timeline import Timeline
from .runs import Run, context, running

if TYPE_CHECKING:
    from asyncio import AbstractEventLoop, Task
    from concurrent.futures import Future

Value = TypeVar("Value")

_LOOP_ANSWERS_WITHIN = 0.5
# An operation's connections end with it, and over TLS a pool hears of that four turns of the loop later.
_TURNS_TO_CATCH_UP = 8

_idle: list[Worker] = []
_own = threading.local()
_loop: tuple[AbstractEventLoop, threading.Thread] | None = None
_starting_loop = threading.Lock()


class Worker:
    """A daemon thread that runs one operation at a time."""

    def __init__(self) -> None:
        self._tasks: queue.SimpleQueue[Callable[[], None]] = queue.SimpleQueue()
        self._awaited: Future[Any] | None = None
        self._caught_up_for: Run | None = None
        self.task: Task[Any] | None = None
        """What it is waiting for on the loop."""
        self.thread = _start_thread(self._serve, "parity-handler")

    @classmethod
    def take(cls) -> Worker:
        try:
            return _idle.pop()
        except IndexError:
            return cls()

    @classmethod
    def current(cls) -> Worker:
        return cast(Worker, _own.worker)

    def give_back(self) -> None:
        _idle.append(self)

    def submit(self, task: Callable[[], None]) -> None:
        self._tasks.put(task)

    def wait_for(self, coroutine: Coroutine[Any, Any, Value]) -> Value:
        """From this worker's thread: runs a coroutine on the loop, in the operation's context."""
        import asyncio

        async def as_task() -> tuple[Value | None, BaseException | None]:
            self.task = asyncio.current_task()
            if self._caught_up_for is not context.get():
                self._caught_up_for = context.get()
                for _ in range(_TURNS_TO_CATCH_UP):
                    await asyncio.sleep(0)
            return await caught(coroutine)

        loop, thread = _event_loop()
        if timeline := Timeline.current():
            timeline.threads.add(thread)
        awaited = self._awaited = asyncio.run_coroutine_threadsafe(as_task(), loop)
        value, error = awaited.result()
        self._awaited = self.task = None
        if error:
            raise error
        return cast(Value, value)

    def abandon(self) -> None:
        """Stops a handler that is past its time, as far as Python can."""
        global _loop
        awaited, stuck = self._awaited, _loop
        _interrupt(self.thread)
        if awaited and stuck:
            awaited.cancel()
            answered = threading.Event()
            stuck[0].call_soon_threadsafe(answered.set)
            if not answered.wait(_LOOP_ANSWERS_WITHIN):
                _loop = None
                _interrupt(stuck[1])

    def _serve(self) -> None:
        _own.worker = self
        try:
            while True:
                self._tasks.get()()
        except SystemExit:
            return


def is_on_loop() -> bool:
    return is_loop(threading.current_thread())


def is_loop(thread: threading.Thread) -> bool:
    return _loop is not None and thread is _loop[1]


def loop_tasks() -> set[Task[Any]]:
    return set(sys.modules["asyncio"].all_tasks(_loop[0])) if _loop else set()


async def caught(coroutine: Coroutine[Any, Any, Value]) -> tuple[Value | None, BaseException | None]:
    """A `SystemExit` would otherwise stop the loop, and never reach the waiting thread."""
    try:
        return await coroutine, None
    except BaseException as error:
        return None, error


def _event_loop() -> tuple[AbstractEventLoop, threading.Thread]:
    global _loop
    import asyncio

    with _starting_loop:
        if _loop is None:
            # Other loops, such as uvloop and the default on Windows, bypass `socket.socket`.
            loop = asyncio.SelectorEventLoop()
            # After virtual years, the default of a nanosecond is lost in a float and no timer falls due.
            vars(loop).update(time=Timeline.loop_time, _clock_resolution=1e-6)
            _loop = (loop, _start_thread(lambda: _keep_running(loop), "parity-loop"))
        return _loop


def _keep_running(loop: AbstractEventLoop) -> None:
    while True:
        try:
            loop.run_forever()
        except BaseException:
            if not is_on_loop():
                return
            for run in running[:]:
                run.crash("a task tried to exit the process", traceback.format_exc())


def _start_thread(target: Callable[[], None], name: str) -> threading.Thread:
    thread = threading.Thread(target=target, name=name, daemon=True)
    # It serves every operation, so it must not be traced to the one that needed it first.
    untraced = contextvars.Context()
    untraced.run(context.set, None)
    untraced.run(thread.start)
    return thread


def _interrupt(thread: threading.Thread) -> None:
    import ctypes

    ctypes.pythonapi.PyThreadState_SetAsyncExc(
        ctypes.c_ulong(thread.ident or 0), ctypes.py_object(SystemExit)
    )
