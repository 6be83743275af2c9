"""Runs one operation, and says how its handler ended. Nothing here knows what is expected."""

import contextlib
import inspect
import os
import sys
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from time import monotonic, sleep
from typing import Any

from . import _hooks
from ._attachments import revive_attachments
from ._blame import is_halfs_own_bug, message_of, stack_of
from ._calls import call, dumps
from ._executor import Worker, is_on_loop
from ._half import Context, Half
from ._plain import Unplain, Writer
from ._runs import Aftermath, Run, crash, running

_POLL = 0.05
_TIMEOUT = '"interrupted":"timeout"'
_RUNAWAY = '"interrupted":"runaway"'

_enlisting = threading.Lock()
_users_no_proxy: str | None = None


def options_of(half: Half[Any]) -> dict[str, bool]:
    is_debugged = "pydevd" in sys.modules
    return {
        "rewrite_urls": half.urls == "rewrite",
        "paces": False,
        "rounds_integers": False,
        "watchdog": not is_debugged,
    }


def perform(half: Half[Any], job: dict[str, Any], finish: Callable[[str], str]) -> str:
    """Runs a started operation, and gives what `finish` makes of its `done` message."""
    _hooks.install()
    run, worker = Run(job["id"]), Worker.take()
    operation = _Operation(half, job, worker)
    try:
        with _enlisted(run):
            worker.submit(run, lambda: operation.run_to_end(run))
            _watch(run, job["timeout_ms"] / 1000)
    finally:
        # Also on Ctrl-C, since the native side must hear that the operation is over.
        run.end(crash("the operation was interrupted", ""))
        finished = finish(f'{{"id":{run.id},{run.outcome}}}')
        if operation.has_returned:
            worker.give_back()
        else:
            worker.abandon()
    return finished


def settle(milliseconds: int) -> None:
    """Waits for requests that operations have left behind."""
    was_watched, Aftermath.is_watched = Aftermath.is_watched, True
    try:
        sleep(milliseconds / 1000)
        while not call("is_settled"):
            sleep(0.005)
    finally:
        Aftermath.is_watched = was_watched


@contextlib.contextmanager
def _enlisted(run: Run) -> Iterator[None]:
    """While any operation runs, clients ignore the environment's proxy, which is a host like any other."""
    global _users_no_proxy
    with _enlisting:
        if not running:
            _users_no_proxy = os.environ.get("no_proxy")
            os.environ["no_proxy"] = "*"
        running.append(run)
        Aftermath.last = run
    try:
        yield
    finally:
        with _enlisting:
            running.remove(run)
            if not running:
                os.environ.pop("no_proxy", None)
                os.environ.update({} if _users_no_proxy is None else {"no_proxy": _users_no_proxy})


def _watch(run: Run, seconds: float) -> None:
    """Ends the operation at its time limit, or once it is a retry loop."""
    deadline = monotonic() + seconds
    while not run.wait(min(_POLL, seconds)):
        if call("is_runaway", run.id):
            run.end(_RUNAWAY)
        elif monotonic() >= deadline:
            run.end(_TIMEOUT)


class _NeedsLoop(Exception):
    """The client can only be made inside a running event loop."""


class _Operation:
    """The steps are one coroutine, which runs on the loop if the half is async, and is stepped through
    in the worker's thread if it is not: a sync SDK may well call `asyncio.run` itself."""

    def __init__(self, half: Half[Any], job: dict[str, Any], worker: Worker) -> None:
        self._half = half
        self._job = job
        self._worker = worker
        self.has_returned = False

    def run_to_end(self, run: Run) -> None:
        try:
            outcome = self._observe()
        except BaseException as error:
            what = (
                "the operation tried to exit the process"
                if isinstance(error, SystemExit)
                else "the operation broke off"
            )
            outcome = crash(f"{what}: {message_of(error)}", stack_of(error))
        self.has_returned = run.outcome is None
        run.end(outcome)

    def _observe(self) -> str:
        handler = self._half.handlers.get(self._job["handler"])
        if handler is None:
            return crash(f"the half has no handler `{self._job['handler']}`", "")
        revive_attachments(self._job)
        if not (_is_async(self._half.client) or _is_async(handler)):
            try:
                self._steps(handler).send(None)
            except StopIteration as returned:
                return str(returned.value)
            except _NeedsLoop:
                pass
        return self._worker.wait_for(self._steps(handler))

    async def _steps(self, handler: Callable[..., object]) -> str:
        try:
            client = await self._resolved(self._half.client(self._job["config"]))
        except Exception as error:
            if isinstance(error, RuntimeError) and "event loop" in str(error) and not is_on_loop():
                raise _NeedsLoop from error
            return _crash_in("the half's `client` function", error)
        outcome = await self._call(handler, client)
        try:
            await self._resolved(self._half.close(client) if self._half.close else None)
        except Exception as error:
            return _crash_in("the half's `close` function", error)
        return outcome

    async def _call(self, handler: Callable[..., object], client: object) -> str:
        context = [Context(self._job["operation"], self._job["config"])] if _takes_context(handler) else []
        items: list[str] = []
        try:
            return f'"result":{await self._plain(handler(client, self._job["input"], *context), items)}'
        except Unplain as unplain:
            return _unplain("result", unplain)
        except BaseException as error:
            # A cancellation is an error of the SDK like any other; an exit is not.
            if not isinstance(error, Exception) and type(error).__name__ != "CancelledError":
                raise
            if is_halfs_own_bug(error, self._half._file, handler):
                return _crash_in("a bug in the half: its handler", error)
            return await self._describe(error, items)

    async def _describe(self, error: BaseException, items: list[str]) -> str:
        try:
            own = self._half.error
            described = await self._plain(own(error), []) if own else dumps({"message": str(error)})
        except Unplain as unplain:
            return _unplain("error", unplain)
        except Exception as failure:
            return _crash_in("the half's `error` function", failure)
        return f'"error":{described},"items":[{",".join(items)}],"stack":{dumps(stack_of(error))}'

    async def _plain(self, value: object, items: list[str]) -> str:
        async def awaited(pending: Awaitable[object]) -> str:
            return await Writer(items).write(await pending).finish()

        if inspect.isawaitable(value):
            return str(await self._on_loop(awaited(value)))
        writer = Writer(items).write(value)
        return await self._on_loop(writer.finish()) if writer.gaps else writer.text()

    async def _resolved(self, value: object) -> Any:
        async def awaited(pending: Awaitable[object]) -> object:
            return await pending

        return await self._on_loop(awaited(value)) if inspect.isawaitable(value) else value

    async def _on_loop(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return await coroutine if is_on_loop() else self._worker.wait_for(coroutine)


def _is_async(function: Callable[..., object]) -> bool:
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)


def _takes_context(handler: Callable[..., object]) -> bool:
    """A third parameter with a default is the handler's own, as in `lambda c, i, name=name`."""
    try:
        parameters = list(inspect.signature(handler).parameters.values())
    except (TypeError, ValueError):
        return False
    if any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters[:3]):
        return True
    third = parameters[2] if len(parameters) > 2 else None
    if third is None or third.kind in (third.KEYWORD_ONLY, third.VAR_KEYWORD):
        return False
    return third.default is third.empty or third.name in ("context", "ctx")


def _unplain(root: str, unplain: Unplain) -> str:
    return f'"unplain":{dumps({"path": f"/{root}{unplain.path}", "found": unplain.found})}'


def _crash_in(place: str, error: BaseException) -> str:
    return crash(f"{place} raised {message_of(error)}", stack_of(error))
