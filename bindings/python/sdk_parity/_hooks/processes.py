"""Guards the Python processes that an operation starts, and keeps it from ending this one."""

import os
import traceback
from collections.abc import Callable
from typing import Any, NoReturn

from .._runtime.runs import current_run, traced_run
from . import libraries, names, sockets
from .guard import Children, Guard, is_active
from .patching import Hooks, Patches, ReferencePatches


def _start(start: Callable[..., None], process: Any) -> None:
    """A child that is not forked starts with no hooks. It gets a copy of `process`, and with it the guard."""
    if not is_active():
        return start(process)
    Children.open_pipe()
    process._sdk_parity_guard = _ChildGuard()
    try:
        return start(process)
    finally:
        del process._sdk_parity_guard


class _ChildGuard:
    def __reduce__(self) -> tuple[object, ...]:
        run = current_run()
        return _guard_child, (Children.parent, Children.writer, run.id if run else Children.run_id)


def _guard_child(parent: int, writer: object, run_id: int | None) -> None:
    Children.parent, Children.writer, Children.run_id = parent, writer, run_id
    Guard.owns_process = True
    Patches({**sockets.HOOKS, **names.HOOKS, **libraries.HOOKS, **HOOKS}).apply()


def _exit(leave: Callable[[int], NoReturn], status: int) -> NoReturn:
    """`os._exit(0)` in a handler would end a test run early, and green. A forked child may use it."""
    if (run := traced_run()) and os.getpid() == run.process:
        run.crash(f"the operation called os._exit({status})", "".join(traceback.format_stack(limit=6)[:-2]))
        raise SystemExit(status)
    leave(status)


HOOKS: Hooks = {"multiprocessing.process:BaseProcess.start": _start}
EXIT_PATCHES = ReferencePatches({"os:_exit": _exit}, modules_only=True)
