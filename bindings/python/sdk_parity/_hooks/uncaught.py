"""An exception that nothing caught in an operation's thread, task or callback is a crash."""

import functools
import os
import threading
from collections.abc import Callable
from typing import Any

from .._runtime.blame import message_of, stack_of
from .._runtime.runs import Run, context, running, traced_run
from .patching import Hooks
from .timeline import Timeline

_TIME_TO_RETRIEVE = 0.01
_failed_tasks: dict[Run, list[Any]] = {}


def reporting(run: Run, work: Callable[..., Any], /, *args: Any) -> Any:
    """Calls `work`, which has no caller that could catch what it raises."""
    try:
        return work(*args)
    except Exception as error:
        if not _report(traced_run() or run, error):
            raise


def watch_task(run: Run, task: Any) -> None:
    """asyncio itself tells of a lost exception only when the task is collected, which may be never."""
    task.add_done_callback(functools.partial(_task_ended, run))


def report_failed_tasks(run: Run) -> None:
    for task in _failed_tasks.pop(run, ()):
        _report_task(run, task)


def _task_ended(run: Run, task: Any) -> None:
    if _is_unretrieved(task) and run in running:
        _failed_tasks.setdefault(run, []).append(task)
    elif _is_unretrieved(task):
        task.get_loop().call_later(_TIME_TO_RETRIEVE, _report_task, run, task)


def _is_unretrieved(task: Any) -> bool:
    return bool(task._log_traceback)


def _report_task(run: Run, task: Any) -> None:
    if _is_unretrieved(task) and isinstance(error := task.exception(), Exception):
        _report(run, error)


def _report(run: Run, error: BaseException) -> bool:
    """Tells whether the operation's verdict will show it. If not, Python prints it as usual."""
    timeline = Timeline.active
    # The threads of a client that the fixture has crashed may end in any way.
    if timeline and threading.current_thread() in timeline.to_stop:
        return True
    if run.process != os.getpid():
        return False
    run.crash(f"an exception that nothing caught: {message_of(error)}", stack_of(error))
    return run in running


def _handle_exception(handle: Callable[..., None], loop: object, details: dict[str, Any]) -> None:
    """The loop also hears of lost connections and unclosed sessions, which are not a callback's errors."""
    if "handle" in details and isinstance(error := details.get("exception"), Exception):
        run = getattr(details["handle"], "_context", {}).get(context) or traced_run()
        if run and _report(run, error):
            return
    handle(loop, details)


def _add_done_callback(add: Callable[..., None], future: object, fn: Callable[..., Any]) -> None:
    run = traced_run()
    add(future, functools.partial(reporting, run, fn) if run else fn)


HOOKS: Hooks = {
    "asyncio.base_events:BaseEventLoop.call_exception_handler": _handle_exception,
    "uvloop:Loop.call_exception_handler": _handle_exception,
    "concurrent.futures._base:Future.add_done_callback": _add_done_callback,
}
