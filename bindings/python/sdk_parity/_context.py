"""A handler's third argument."""

from __future__ import annotations

import datetime
import threading
import time
from collections.abc import Callable, Coroutine
from typing import Any, Protocol

from ._attachments import revive_attachments
from ._runtime.calls import call, call_with_text, dumps
from ._runtime.plain import text_at_once
from ._runtime.runs import Run


class Crashed(BaseException):
    """The crash that a fixture injects. It is no `Exception`, so an SDK does not retry after it."""


class FakeError(Exception):
    """What a scripted fake raises."""


class ContextOwner(Protocol):
    """What a context needs of the operation under way."""

    run: Run
    job: dict[str, Any]
    state: dict[str, Any]

    @property
    def cancelled(self) -> threading.Event: ...

    def interrupt(self) -> None: ...


class Context:
    """A handler's third argument, and the second of a `client` function that asks for it."""

    def __init__(self, owner: ContextOwner) -> None:
        self.operation: str = owner.job["operation"]
        """The operation's name."""
        self.config: dict[str, Any] = owner.job["config"]
        self.state = owner.state
        """Lasts for the whole operation, across crashes and new clients: the place for a store's disk."""
        self._owner = owner
        self._has_crashed = False

    @property
    def cancelled(self) -> threading.Event:
        """Set when the fixture cancels this step. An async handler's task is cancelled too."""
        return self._owner.cancelled

    def now(self) -> datetime.datetime:
        """The time in UTC, which is virtual under a `clock`."""
        return datetime.datetime.now(datetime.timezone.utc)

    def advance(self, milliseconds: float) -> None:
        """Lets time pass. It blocks like `time.sleep`; in async code, `asyncio.sleep` does the same."""
        time.sleep(milliseconds / 1000)

    def next_id(self, prefix: str = "id") -> str:
        """`prefix_1`, `prefix_2` and so on, the same in every language."""
        self._require_alive()
        return str(call("next_id", [self._owner.run.id, prefix]))

    def fake(self, name: str) -> Callable[..., Any]:
        """The callback that the fixture scripts under this name. Keywords count as one last argument."""
        return lambda *args, **keywords: self._call_fake(name, [*args, keywords] if keywords else args)

    def async_fake(self, name: str) -> Callable[..., Coroutine[Any, Any, Any]]:
        """The same, for an SDK that awaits its callback."""

        async def fake(*args: object, **keywords: object) -> Any:
            return self.fake(name)(*args, **keywords)

        return fake

    def boundary(self, name: str) -> None:
        """Marks a place at which a step may ask for a crash, which raises from here, or a cancellation."""
        if not self._has_crashed and call("reach", [self._owner.run.id, name]):
            self._owner.interrupt()
        self._require_alive()

    def _require_alive(self) -> None:
        if self._has_crashed:
            raise Crashed

    def _call_fake(self, name: str, args: object) -> Any:
        self._require_alive()
        run = self._owner.run
        answer = call_with_text("call_fake", f"[{run.id},{dumps(name)},{text_at_once(args)}]")
        if answer["is_crash"]:
            run.crash(answer["throws"], "")
        if answer["throws"] is not None:
            raise FakeError(answer["throws"])
        revive_attachments(answer)
        return answer["input"]
