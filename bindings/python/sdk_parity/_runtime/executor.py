"""Carries out the driver's commands for one operation. Rust decides their order, and judges exceptions."""

from __future__ import annotations

import functools
import threading
from collections.abc import Awaitable, Callable, Coroutine
from typing import TYPE_CHECKING, Any

from .._attachments import revive_attachments
from .._context import Context, Crashed
from .._hooks.operation import OperationHooks
from .blame import message_of, observed_exception, stack_of
from .calls import call, call_with_text, dumps
from .plain import OpenModel, Writer
from .runs import Run, crash
from .signatures import is_async, is_awaitable, takes_context
from .snapshot import Snapshot
from .sources import client_files, defining_file
from .threads import Worker, caught, is_loop, is_on_loop, loop_tasks

if TYPE_CHECKING:
    from asyncio import Task

    from .._half import Half
    from .._surface.session import Session

_READY = '"ready"'
_DROPPED = '"dropped"'
_COMPLETE = '"is_complete":true'


class _NeedsLoop(Exception):
    """The command can only be carried out inside a running event loop."""


class Executor:
    """It is one coroutine, which runs on the loop if the half is async, and is stepped through in the
    worker's thread if it is not: a sync SDK may well call `asyncio.run` itself."""

    def __init__(self, half: Half[Any], started: dict[str, Any], run: Run, worker: Worker) -> None:
        self.run = run
        self.job: dict[str, Any] = started["job"]
        self.state: dict[str, Any] = {}
        self._state_at_crash: Snapshot | None = None
        self._half = half
        self._worker = worker
        self._context = Context(self)
        self._command: dict[str, Any] | None = None
        self._client: object = None
        self._handler: Callable[..., object] | None = None
        self._raised: BaseException = Exception()
        self._task: Task[None] | None = None
        """What a cancellation of the call under way cancels."""
        self._older_tasks = loop_tasks() if started["has_steps"] else set()
        self.hooks = OperationHooks(run, self.job, started["clock"], self.interrupt)

    @functools.cached_property
    def cancelled(self) -> threading.Event:
        """Each call has its own. Few operations ask for one."""
        return threading.Event()

    @functools.cached_property
    def _surface(self) -> Session:
        """A half that has a handler for everything does not load it."""
        from .._surface.session import Session

        return Session(lambda: self.cancelled)

    def serve(self) -> str:
        """Gives how the operation ended, as `Run.outcome` holds it."""
        if self.hooks.timeline:
            self.hooks.timeline.threads.add(self._worker.thread)
        try:
            revive_attachments(self.job)
            self._next(_READY)
            if not (is_async(self._half.client) or is_async(self._half.handlers.get(self.job["handler"]))):
                try:
                    self._serve().send(None)
                except StopIteration:
                    return _COMPLETE
                except _NeedsLoop:
                    pass
            self._worker.wait_for(self._serve())
            return _COMPLETE
        except BaseException as error:
            what = "tried to exit the process" if isinstance(error, SystemExit) else "broke off"
            return crash(f"the operation {what}: {message_of(error)}", stack_of(error))
        finally:
            if "_surface" in vars(self):
                self._surface.builder.close()

    def interrupt(self) -> None:
        """The mock hears of it last, so that the SDK cannot hear from there first."""
        tasks = {self._task} if self._task else set()
        if call("interruption", self.run.id) == "cancel":
            self.cancelled.set()
        elif timeline := self.hooks.timeline:
            self._context._has_crashed = True
            self._state_at_crash = Snapshot(self.state)
            tasks = loop_tasks() - self._older_tasks - {self._worker.task}
            for thread in list(timeline.threads):
                if thread is not self._worker.thread and not is_loop(thread):
                    timeline.to_stop[thread] = SystemExit
            if not self._worker.task:
                timeline.to_stop[self._worker.thread] = Crashed
        for task in tasks:
            task.get_loop().call_soon_threadsafe(task.cancel)
        call("interrupted", [self.run.id, bool(tasks)])

    def _next(self, event: str) -> None:
        self._command = call_with_text("next", f"[{self.run.id},{event}]")

    async def _serve(self) -> None:
        while command := self._command:
            items: list[str] = []
            try:
                event = await self._carry_out(command, items)
            except _NeedsLoop:
                raise
            except BaseException as error:
                # A cancellation is an error of the SDK like any other; an exit is not.
                is_exit = not isinstance(error, Exception) and type(error).__name__ != "CancelledError"
                if is_exit and not self._context._has_crashed:
                    raise
                if command["command"] in ("open", "enter") and _lacks_loop(error):
                    raise _NeedsLoop from error
                self._raised = error
                event = f'{{"threw":{{"items":[{",".join(items)}],{dumps(observed_exception(error))[1:]}}}'
            if self._context._has_crashed and self.hooks.timeline:
                self.hooks.timeline.to_stop.pop(self._worker.thread, None)
                self._context, self._client, event = Context(self), None, _DROPPED
            if command["command"] in ("call", "invoke"):
                vars(self).pop("cancelled", None)
            self._next(event)

    async def _carry_out(self, command: dict[str, Any], items: list[str]) -> str:
        half = self._half
        match command["command"]:
            case "open":
                if self._state_at_crash:
                    self._state_at_crash.restore()
                    self._state_at_crash = None
                context = [self._context] if takes_context(half.client, 1) else []
                self._client = await self._resolved(half.client(self.job["config"], *context))
            case "call":
                revive_attachments(command)
                if command["is_cancelled"]:
                    self.cancelled.set()
                handler: Callable[..., object] = half.handlers[command["handler"]]
                self._handler = handler
                context = [self._context] if takes_context(handler, 2) else []
                return await self._returned(handler(self._client, command["input"], *context), items)
            case "members":
                return self._surface.start(self._client)
            case "enter" if command["how"] == "call":
                return self._surface.add(await self._resolved(self._surface.call(command)))
            case "enter" | "signatures" | "definitions" | "build":
                return self._surface.answer(command)
            case "invoke":
                if not is_on_loop() and self._surface.needs_loop(command):
                    raise _NeedsLoop
                if command["is_cancelled"]:
                    self.cancelled.set()
                self._handler = None
                return await self._returned(self._surface.call(command), items, self._surface.open_model)
            case "locate":
                handler_file, client = defining_file(self._handler), client_files(self._client)
                if self._handler is None and "_surface" in vars(self):
                    client = client_files(self._surface.called) or client
                return dumps({"located": {"half": half._file, "handler": handler_file, "client": client}})
            case "describe_error":
                if self.hooks.logs:
                    self.hooks.logs.error(command["at"], self._raised)
                if half.error:
                    return await self._returned(half.error(self._raised), [])
            case "advance" if is_on_loop():
                import asyncio

                await asyncio.sleep(command["milliseconds"] / 1000)
            case "advance":
                self._context.advance(command["milliseconds"])
            case "close" if half.close:
                await self._resolved(half.close(self._client))
        return _READY

    async def _returned(self, value: object, items: list[str], open_model: OpenModel = None) -> str:
        async def awaited(pending: Awaitable[object]) -> str:
            return await Writer(items, (), open_model).write(await pending).finish()

        if is_awaitable(value):
            text = await self._on_loop(self._interruptible(awaited(value)))
        elif (writer := Writer(items, (), open_model).write(value)).gaps:
            text = await self._on_loop(self._interruptible(writer.finish()))
        else:
            text = writer.text()
        return f'{{"returned":{text}}}'

    async def _interruptible(self, coroutine: Coroutine[Any, Any, str]) -> str | None:
        """In a task of its own, so that a cancellation which it never awaits reaches no later step."""
        if not (self._command and self._command.get("is_interruptible")):
            return await coroutine
        import asyncio

        endings: list[tuple[str | None, BaseException | None]] = []

        async def note_ending() -> None:
            if self.cancelled.is_set():
                task.cancel()
            endings.append(await caught(coroutine))

        self._task = task = asyncio.ensure_future(note_ending())
        await asyncio.wait([task])
        self._task = None
        ((value, error),) = endings or [(None, asyncio.CancelledError())]
        if error:
            raise error
        return value

    async def _resolved(self, value: object) -> Any:
        async def awaited(pending: Awaitable[object]) -> object:
            return await pending

        return await self._on_loop(awaited(value)) if is_awaitable(value) else value

    async def _on_loop(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return await coroutine if is_on_loop() else self._worker.wait_for(coroutine)


def _lacks_loop(error: BaseException) -> bool:
    return isinstance(error, RuntimeError) and "event loop" in str(error) and not is_on_loop()
