"""The ways in which a thread waits, put on the virtual clock: locks, queues, joins, selectors and sockets."""

import _thread
import contextlib
import queue
import select
import selectors
import socket
import ssl
import threading
from collections.abc import Callable
from typing import Any

from .patching import Hooks
from .timeline import Timeline

_joined: list[object] = []


class _ConditionLock:
    """The lock on which one call of `Condition.wait` blocks."""

    def __init__(self) -> None:
        self._lock = _thread.allocate_lock()
        self.release = self._lock.release

    def acquire(self, blocking: bool = True, timeout: float = -1) -> bool:
        if blocking and self._lock.locked() and (timeline := Timeline.current()):
            left = timeline.wait(None if timeout < 0 else timeout, lambda: not self._lock.locked())
            timeout = -1 if left is None else left
        return self._lock.acquire(blocking, timeout)


def _acquire(acquire: Callable[..., bool], lock: Any, blocking: bool = True, timeout: float = -1) -> bool:
    """With no timeout a lock only guards some data, and whoever holds it is still working."""
    if blocking and timeout > 0 and lock not in _joined and (timeline := Timeline.current()):
        due_us = timeline.now_us + round(timeout * 1e6)
        while not acquire(lock, False):
            left = timeline.wait((due_us - timeline.now_us) / 1e6, lambda: not lock.locked())
            if left or timeline.now_us >= due_us or Timeline.active is not timeline:
                return acquire(lock, True, left)
        return True
    return acquire(lock, blocking, timeout)


def _get(get: Callable[..., Any], channel: Any, block: bool = True, timeout: float | None = None) -> Any:
    timeline = Timeline.current()
    # An idle thread of a pool waits here too, and is not among these.
    if not (block and timeline and threading.current_thread() in timeline.threads) or (timeout or 0) < 0:
        return get(channel, block, timeout)
    due_us = None if timeout is None else timeline.now_us + round(timeout * 1e6)
    while True:
        seconds = None if due_us is None else (due_us - timeline.now_us) / 1e6
        left = timeline.wait(seconds, lambda: not channel.empty())
        if Timeline.active is not timeline or (due_us is not None and timeline.now_us >= due_us):
            return get(channel, True, left)
        with contextlib.suppress(queue.Empty):
            return get(channel, False)


def _join(join: Callable[..., None], thread: threading.Thread, timeout: float | None = None) -> None:
    if (timeline := Timeline.current()) and thread in timeline.threads - {threading.current_thread()}:
        timeout = timeline.wait(timeout, lambda: not thread.is_alive())
    # Before Python 3.13 a join waits on this lock. For a thread that the clock does not follow, it is real.
    _joined.append(lock := getattr(thread, "_tstate_lock", None))
    try:
        join(thread, timeout)
    finally:
        _joined.remove(lock)


def _work(run: Callable[..., None], item: Any, *args: Any) -> None:
    """A pool's thread works for an operation from the start of its task until the waiter has been told."""
    try:
        run(item, *args)
    finally:
        if timeline := Timeline.active:
            timeline.release_this_thread()


def _select(poll: Callable[..., Any], selector: selectors.BaseSelector, timeout: float | None = None) -> Any:
    if timeline := Timeline.current():
        timeout = timeline.wait(timeout, lambda: poll(selector, 0))
    return poll(selector, timeout)


def _select_sockets(poll: Callable[..., Any], read: Any, write: Any, fail: Any, timeout: Any = None) -> Any:
    """A wait for anything else, such as the pipe of a child process, stays real."""
    if timeline := Timeline.current():
        read, write, fail = list(read), list(write), list(fail)
        if all(isinstance(each, socket.socket) for each in read + write + fail):
            timeout = timeline.wait(timeout, lambda: any(poll(read, write, fail, 0)))
    return poll(read, write, fail, timeout)


class _Poller:
    """An `epoll` or a `kqueue` that an event loop uses with no selector, as trio's does."""

    def __init__(self, real: Any) -> None:
        self._real = real

    def poll(self, timeout: float | None = None, maxevents: int = -1) -> Any:
        return self._real.poll(self._wait(None if timeout == -1 else timeout), maxevents)

    def control(self, changes: Any, max_events: int, timeout: float | None = None) -> Any:
        return self._real.control(changes, max_events, timeout if changes else self._wait(timeout))

    def _wait(self, timeout: float | None) -> float | None:
        timeline = Timeline.current()
        return timeline.wait(timeout, lambda: _is_readable(self._real)) if timeline else timeout

    def __enter__(self) -> "_Poller":
        return self

    def __exit__(self, *_: object) -> None:
        self._real.close()

    def __getattr__(self, name: str) -> Any:
        return getattr(self._real, name)


def _poller(make: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    return _Poller(make(*args, **kwargs)) if Timeline.current() else make(*args, **kwargs)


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


HOOKS: Hooks = {
    # Events, queues, futures, semaphores and timers all end in `Condition.wait`, which gets its lock here.
    "threading:_allocate_lock": lambda real: _ConditionLock() if Timeline.current() else real(),
    "threading:Thread.join": _join,
    "_thread:LockType.acquire": _acquire,
    "queue:SimpleQueue.get": _get,
    "concurrent.futures.thread:_WorkItem.run": _work,
    "selectors:DefaultSelector.select": _select,
    "select:select": _select_sockets,
    "select:epoll": _poller,
    "select:kqueue": _poller,
    "socket:socket.recv": _receive,
    "socket:socket.recv_into": _receive,
    "ssl:SSLSocket.read": _receive,
}
