"""The ways in which a thread waits, put on the virtual clock: locks, joins, selectors and sockets."""

import _thread
import select
import selectors
import socket
import ssl
import threading
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from concurrent.futures import thread as pools
from typing import Any

from ._patching import hook_into
from ._timeline import Timeline


def install() -> None:
    # Events, queues, futures, semaphores and timers all end in `Condition.wait`, which gets its lock here.
    hook_into(threading, "_allocate_lock", lambda real: _Signal() if Timeline.current() else real())
    hook_into(threading.Thread, "start", _start)
    hook_into(threading.Thread, "join", _join)
    hook_into(ThreadPoolExecutor, "submit", _submit)
    hook_into(pools._WorkItem, "run", _work)
    hook_into(selectors.DefaultSelector, "select", _select)
    for owner, name in [(socket.socket, "recv"), (socket.socket, "recv_into"), (ssl.SSLSocket, "read")]:
        hook_into(owner, name, _receive)


class _Signal:
    """The lock on which one call of `Condition.wait` blocks."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self.release = self._lock.release

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if blocking and self._lock.locked() and (timeline := Timeline.current()):
            left = timeline.wait(None if timeout < 0 else timeout, lambda: not self._lock.locked())
            timeout = -1 if left is None else left
        return self._lock.acquire(blocking, timeout)


def _start(start: Callable[..., None], thread: threading.Thread) -> None:
    if not (timeline := Timeline.current()):
        return start(thread)
    # A pool's thread counts only while it has work.
    if getattr(thread, "_target", None) is not pools._worker:
        timeline.threads.add(thread)
    timeline.backlogs.append(starting := lambda: True)
    try:
        return start(thread)
    finally:
        timeline.backlogs.remove(starting)


def _join(join: Callable[..., None], thread: threading.Thread, timeout: float | None = None) -> None:
    if (timeline := Timeline.current()) and thread in timeline.threads - {threading.current_thread()}:
        timeout = timeline.wait(timeout, lambda: not thread.is_alive())
    join(thread, timeout)


def _submit(
    submit: Callable[..., Future[Any]], pool: ThreadPoolExecutor, /, *args: Any, **kwargs: Any
) -> Any:
    future = submit(pool, *args, **kwargs)
    if timeline := Timeline.current():

        def is_about_to_start() -> bool:
            has_room = len(timeline.threads.intersection(pool._threads)) < pool._max_workers
            return has_room and future._state == "PENDING"

        timeline.backlogs.append(is_about_to_start)
        future.add_done_callback(lambda _: timeline.backlogs.remove(is_about_to_start))
    return future


def _work(run: Callable[..., None], item: Any, *args: Any) -> None:
    """Around the whole item, since the task's end is told to its waiter only after the task."""
    if not (timeline := Timeline.active):
        return run(item, *args)
    with timeline.enlisted():
        return run(item, *args)


def _select(poll: Callable[..., Any], selector: selectors.BaseSelector, timeout: float | None = None) -> Any:
    if timeline := Timeline.current():
        timeout = timeline.wait(timeout, lambda: poll(selector, 0))
    return poll(selector, timeout)


def _receive(read: Callable[..., Any], sock: socket.socket, *args: Any, **kwargs: Any) -> Any:
    timeline, timeout = Timeline.current(), sock.gettimeout()
    if not timeline or timeout == 0:
        return read(sock, *args, **kwargs)
    while True:
        sock.settimeout(0)
        try:
            return read(sock, *args, **kwargs)
        except (BlockingIOError, ssl.SSLWantReadError):
            pass
        finally:
            sock.settimeout(timeout)
        if timeline.wait(timeout, lambda: _is_readable(sock)) != 0:
            return read(sock, *args, **kwargs)
        if not _is_readable(sock):
            raise TimeoutError("timed out")


def _is_readable(sock: socket.socket) -> bool:
    if sock.fileno() < 0:
        return True
    if not hasattr(select, "poll"):
        return any(select.select([sock], [], [sock], 0))
    # `select` refuses a descriptor above 1023.
    poll = select.poll()
    poll.register(sock, select.POLLIN)
    return bool(poll.poll(0))
