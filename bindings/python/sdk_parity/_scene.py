"""The inside of one operation: its clients and its steps. Nothing here knows what is expected."""

from __future__ import annotations

import contextlib
import functools
import inspect
import threading
from collections.abc import Awaitable, Callable, Coroutine, Iterator
from types import CodeType, FunctionType, GeneratorType
from typing import TYPE_CHECKING, Any, TypeGuard

from . import _native
from ._attachments import revive_attachments
from ._blame import is_halfs_own_bug, message_of, stack_of
from ._calls import call, dumps
from ._context import Context, Crashed
from ._executor import Worker, caught, is_loop, is_on_loop, loop_tasks
from ._half import Half
from ._plain import Unplain, Writer
from ._runs import Run, crash
from ._timeline import Timeline

if TYPE_CHECKING:
    from asyncio import Task

    from ._exposure import Exposure

_NOTHING = '"result":null'
_AS_IT_IS = contextlib.nullcontext()
_HANG_UP_MS = 1000
"""How long a cancelled task has to hang up, before its reply goes on."""


class _NeedsLoop(Exception):
    """The client can only be made inside a running event loop."""


class _Broken(Exception):
    """Ends the operation from inside a step. Its argument is the outcome."""


class Scene:
    """It is one coroutine, which runs on the loop if the half is async, and is stepped through in the
    worker's thread if it is not: a sync SDK may well call `asyncio.run` itself."""

    def __init__(self, half: Half[Any], started: dict[str, Any], run: Run, worker: Worker) -> None:
        self.run = run
        self.job: dict[str, Any] = started["job"]
        self.state: dict[str, Any] = {}
        self.exposure: Exposure | None = None
        self._half = half
        self._started = started
        self._worker = worker
        self._timeline: Timeline | None = None
        self._context = Context(self)
        self._clients: list[object] = []
        """The one that is open, if any."""
        self._blow: str | None = None
        self._task: Task[None] | None = None
        """What a cancellation of the step under way cancels."""
        self._older_tasks = loop_tasks() if started["has_steps"] else set()

    @functools.cached_property
    def cancelled(self) -> threading.Event:
        """Each step replaces it. Few other operations ask for one."""
        return threading.Event()

    def staged(self) -> contextlib.AbstractContextManager[object]:
        is_plain = self._started["clock"] is None and not self.job.get("expose") and "seed" not in self.job
        return _AS_IT_IS if is_plain else self._staged()

    @contextlib.contextmanager
    def _staged(self) -> Iterator[None]:
        """Sets up the clock, the seed and the collection of logs, each loaded only if it is needed."""
        with contextlib.ExitStack() as stack:
            if self._started["clock"] is not None:
                from . import _clock

                _clock.install()
                self._timeline = Timeline(self.run, self._started["clock"], self.strike)
                stack.callback(self._timeline.end)
            if self.job.get("expose"):
                from ._exposure import Exposure

                self.exposure = Exposure(self.run)
                stack.enter_context(self.exposure.collecting())
            if "seed" in self.job:
                from ._seed import seeded

                stack.enter_context(seeded(self.run, self.job["seed"]))
            yield

    def run_to_end(self) -> str:
        if self._timeline:
            self._timeline.threads.add(self._worker.thread)
        try:
            return self._observe()
        except _Broken as broken:
            return str(broken.args[0])
        except BaseException as error:
            what = "tried to exit the process" if isinstance(error, SystemExit) else "broke off"
            return crash(f"the operation {what}: {message_of(error)}", stack_of(error))

    def strike(self) -> None:
        """Deals the step its blow. The loopback hears of it last, so the SDK cannot hear from there first."""
        tasks = {self._task} if self._task else set()
        if self._blow == "cancel":
            self.cancelled.set()
        elif timeline := self._timeline:
            self._context._has_crashed = True
            tasks = loop_tasks() - self._older_tasks - {self._worker.task}
            for thread in list(timeline.threads):
                if thread is not self._worker.thread and not is_loop(thread):
                    timeline.doomed[thread] = SystemExit
            if not self._worker.task:
                timeline.doomed[self._worker.thread] = Crashed
        for task in tasks:
            task.get_loop().call_soon_threadsafe(task.cancel)
        call("strike", [self.run.id, _HANG_UP_MS if tasks else 0])

    def _observe(self) -> str:
        revive_attachments(self.job)
        if not (_is_async(self._half.client) or _is_async(self._half.handlers.get(self.job["handler"]))):
            try:
                self._play().send(None)
            except StopIteration as returned:
                return str(returned.value)
            except _NeedsLoop:
                pass
        return self._worker.wait_for(self._play())

    async def _play(self) -> str:
        await self._open()
        if self._started["has_steps"]:
            outcome = await self._play_steps()
        else:
            outcome = await self._call(self.job["handler"], self.job["input"], "")
        await self._close()
        return outcome

    async def _play_steps(self) -> str:
        index = 0
        while cue := call("begin_step", self.run.id):
            outcome = await self._play_step(cue, f"/steps/{index}")
            if not outcome.startswith(('"result"', '"error"')):
                return outcome
            _native.call("end_step", f'{{"id":{self.run.id},{outcome}}}')
            index += 1
        return _NOTHING

    async def _play_step(self, cue: dict[str, Any], at: str) -> str:
        if cue["handler"] is None:
            await self._advance(cue["advance_ms"])
            return _NOTHING
        revive_attachments(cue)
        if cue["new_client"]:
            await self._close()
        self.cancelled, self._blow = threading.Event(), cue["blow"]
        if cue["strikes"]:
            self.strike()
        try:
            await self._open()
            return await self._call(cue["handler"], cue["input"], at)
        except BaseException:
            if not self._context._has_crashed:
                raise
            return _NOTHING
        finally:
            self._blow = None
            if self._timeline and self._context._has_crashed:
                self._timeline.doomed.pop(self._worker.thread, None)
                self._context, self._clients = Context(self), []

    async def _advance(self, milliseconds: int) -> None:
        if is_on_loop():
            import asyncio

            await asyncio.sleep(milliseconds / 1000)
        else:
            self._context.advance(milliseconds)

    async def _open(self) -> None:
        make = self._half.client
        try:
            if not self._clients:
                context = [self._context] if _takes_context(make, 1) else []
                self._clients = [await self._resolved(make(self.job["config"], *context))]
        except Exception as error:
            if isinstance(error, RuntimeError) and "event loop" in str(error) and not is_on_loop():
                raise _NeedsLoop from error
            raise _Broken(_crash_in("the half's `client` function", error)) from None

    async def _close(self) -> None:
        try:
            while self._clients:
                client = self._clients.pop()
                if self._half.close:
                    await self._resolved(self._half.close(client))
        except Exception as error:
            raise _Broken(_crash_in("the half's `close` function", error)) from None

    async def _call(self, name: str, input: object, at: str) -> str:
        handler: Callable[..., object] | None = self._half.handlers.get(name)
        if handler is None:
            return crash(f"the half has no handler `{name}`", "")
        context = [self._context] if _takes_context(handler, 2) else []
        items: list[str] = []
        try:
            return f'"result":{await self._plain(handler(self._clients[0], input, *context), items)}'
        except Unplain as unplain:
            return _unplain("result", unplain)
        except BaseException as error:
            # A cancellation is an error of the SDK like any other; an exit is not.
            is_exit = not isinstance(error, Exception) and type(error).__name__ != "CancelledError"
            if is_exit or self._context._has_crashed:
                raise
            if is_halfs_own_bug(error, self._half._file, handler):
                return _crash_in("a bug in the half: its handler", error)
            if self.exposure:
                self.exposure.error(f"{at}/error", error)
            self._blow = None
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

        if _is_awaitable(value):
            return str(await self._on_loop(self._interruptible(awaited(value))))
        writer = Writer(items).write(value)
        return await self._on_loop(self._interruptible(writer.finish())) if writer.gaps else writer.text()

    async def _interruptible(self, coroutine: Coroutine[Any, Any, str]) -> str | None:
        """In a task of its own, so that a cancellation which it never awaits reaches no later step."""
        if not self._blow:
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

        return await self._on_loop(awaited(value)) if _is_awaitable(value) else value

    async def _on_loop(self, coroutine: Coroutine[Any, Any, Any]) -> Any:
        return await coroutine if is_on_loop() else self._worker.wait_for(coroutine)


def _is_awaitable(value: object) -> TypeGuard[Awaitable[object]]:
    """`inspect` is slow to say no."""
    return (type(value) is GeneratorType or hasattr(value.__class__, "__await__")) and inspect.isawaitable(
        value
    )


def _plain_code(function: object) -> CodeType | None:
    """Of a function that nothing wraps or marks. It tells as much as `inspect`, at a fraction of the cost."""
    return function.__code__ if type(function) is FunctionType and not vars(function) else None


def _is_async(function: object) -> bool:
    if code := _plain_code(function):
        return bool(code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR))
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)


def _takes_context(function: Callable[..., object], position: int) -> bool:
    """A parameter with a default is the function's own, as in `lambda c, i, name=name`."""
    code = _plain_code(function)
    if code and code.co_argcount <= position and not code.co_flags & inspect.CO_VARARGS:
        return False
    try:
        parameters = list(inspect.signature(function).parameters.values())[: position + 1]
    except (TypeError, ValueError):
        return False
    if any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters):
        # A client factory may be an SDK's own class, whose `*args` are not for the context.
        return position > 1
    own = parameters[position] if len(parameters) > position else None
    if own is None or own.kind in (own.KEYWORD_ONLY, own.VAR_KEYWORD):
        return False
    return own.default is own.empty or own.name in ("context", "ctx")


def _unplain(root: str, unplain: Unplain) -> str:
    return f'"unplain":{dumps({"path": f"/{root}{unplain.path}", "found": unplain.found})}'


def _crash_in(place: str, error: BaseException) -> str:
    return crash(f"{place} raised {message_of(error)}", stack_of(error))
