"""Follows an operation's work into other threads, which inherit no context.

Without this, a request that a timer sends late would be blamed on the next operation.
"""

import functools
import queue
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from ._patching import hook_into
from ._runs import Aftermath, Run, context, traced_run


def install() -> None:
    hook_into(threading.Thread, "start", _start)
    hook_into(ThreadPoolExecutor, "submit", _submit)
    hook_into(queue.Queue, "put", _put)
    hook_into(queue.Queue, "get", _get)


def _start(start: Callable[..., None], thread: threading.Thread) -> None:
    if run := traced_run():
        vars(thread)["_sdk_parity_run"] = run
    start(thread)


def _submit(
    submit: Callable[..., Any], pool: ThreadPoolExecutor, task: Any, /, *args: Any, **kwargs: Any
) -> Any:
    """A pool's thread outlives the operation that started it, so each task carries its own."""
    if Aftermath.last:
        task = functools.partial(_run_as, traced_run(), task)
    return submit(pool, task, *args, **kwargs)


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
