"""Follows an operation's work into other threads, which inherit no context.

Without this, a request that a timer sends late would be blamed on the next operation.
"""

import functools
import queue
import threading
import weakref
from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from concurrent.futures import thread as pools
from typing import Any

from .._runtime.runs import Run, context, traced_run
from .patching import Hooks
from .timeline import Timeline
from .uncaught import reporting, watch_task

_unfinished: set[object] = set()
"""The threads, futures and tasks that operations have started."""
_loops: "weakref.WeakSet[Any]" = weakref.WeakSet()


def has_leftovers() -> bool:
    """Whether anything that an operation has started may still run."""
    loops = [loop for loop in list(_loops) if not loop.is_closed()]
    # In this order, since a timer that is due moves from the first to the second.
    handles = [
        each for loop in loops for name in ("_scheduled", "_ready") for each in [*getattr(loop, name, ())]
    ]
    has_callbacks = any(not each.cancelled() and each._context.get(context) for each in handles)
    return has_callbacks or any(
        not hasattr(work, "get_loop") or work.get_loop() in loops for work in list(_unfinished)
    )


def _start(start: Callable[..., None], thread: threading.Thread) -> None:
    # A pool's thread counts only while it has work.
    is_pooled = getattr(thread, "_target", None) is pools._worker
    if (run := traced_run()) and thread.ident is None:
        vars(thread)["_sdk_parity_run"] = run
        if not is_pooled:
            vars(thread)["run"] = functools.partial(_run_thread, run, thread, thread.run)
            _unfinished.add(thread)
    if not (timeline := Timeline.current()):
        return start(thread)
    if not is_pooled:
        timeline.threads.add(thread)
    timeline.backlogs.append(starting := lambda: True)
    try:
        return start(thread)
    finally:
        timeline.backlogs.remove(starting)


def _run_thread(run: Run, thread: threading.Thread, work: Callable[[], None]) -> None:
    try:
        reporting(run, work)
    finally:
        del vars(thread)["run"]
        _unfinished.discard(thread)


def _submit(
    submit: Callable[..., Future[Any]], pool: ThreadPoolExecutor, task: Any, /, *args: Any, **kwargs: Any
) -> Any:
    """A pool's thread outlives the operation that started it, so each task carries its own."""
    run, timeline, has_started = traced_run(), Timeline.current(), False

    def start(*args: Any, **kwargs: Any) -> Any:
        nonlocal has_started
        if timeline:
            timeline.threads.add(threading.current_thread())
        has_started = True
        return _run_as(run, task, *args, **kwargs)

    future = submit(pool, start, *args, **kwargs)
    if run:
        _follow(future)
    if timeline:

        def is_about_to_start() -> bool:
            has_room = len(timeline.threads.intersection(pool._threads)) < pool._max_workers
            return has_room and not has_started

        timeline.backlogs.append(is_about_to_start)
        future.add_done_callback(lambda _: timeline.backlogs.remove(is_about_to_start))
    return future


def _create_task(create: Callable[..., Any], loop: Any, *args: Any, **kwargs: Any) -> Any:
    task = create(loop, *args, **kwargs)
    if run := traced_run():
        _loops.add(loop)
        _follow(task)
        watch_task(run, task)
    return task


def _follow(work: Any) -> None:
    _unfinished.add(work)
    work.add_done_callback(_unfinished.discard)


def _run_as(run: Run | None, task: Callable[..., Any], /, *args: Any, **kwargs: Any) -> Any:
    token = context.set(run)
    try:
        return task(*args, **kwargs)
    finally:
        context.reset(token)


def _put(
    put: Callable[..., None], channel: "queue.Queue[Any]", item: object, *args: Any, **kwargs: Any
) -> None:
    # Last-in, first-out queues are pools of connections, and not of work.
    if not isinstance(channel, queue.LifoQueue) and (run := traced_run()):
        vars(channel).setdefault("_sdk_parity_senders", {})[id(item)] = run
    put(channel, item, *args, **kwargs)


def _get(get: Callable[..., Any], channel: "queue.Queue[Any]", *args: Any, **kwargs: Any) -> Any:
    """A worker that one operation started goes on to work for whichever gave it its last item."""
    item = get(channel, *args, **kwargs)
    sender = vars(channel).get("_sdk_parity_senders", {}).pop(id(item), None)
    worker = vars(threading.current_thread())
    if sender and "_sdk_parity_run" in worker:
        worker["_sdk_parity_run"] = sender
    return item


HOOKS: Hooks = {
    "threading:Thread.start": _start,
    "concurrent.futures.thread:ThreadPoolExecutor.submit": _submit,
    "queue:Queue.put": _put,
    "queue:Queue.get": _get,
    "asyncio.base_events:BaseEventLoop.create_task": _create_task,
    "uvloop:Loop.create_task": _create_task,
}
