"""Collects what an operation with `secrets` logs, and all that its exceptions show."""

from __future__ import annotations

import contextlib
import functools
import logging
import sys
from collections.abc import Callable, Iterator
from typing import Any, ClassVar, TextIO

from .._runtime.plain import pointer_step
from .._runtime.runs import Run, current_run
from .patching import Patches

STREAMS = ("stdout", "stderr")
_CAUSES = 10


class LogCollector:
    _active: ClassVar[LogCollector | None] = None
    """An operation with secrets has the process to itself."""

    def __init__(self, run: Run) -> None:
        self._run = run
        self._errors: list[tuple[str, str]] = []
        self.logs: list[str] = []

    @classmethod
    def current(cls) -> LogCollector | None:
        return cls._active if cls._active and current_run() is cls._active._run else None

    @contextlib.contextmanager
    def collecting(self) -> Iterator[None]:
        """What is collected is not printed, since it may hold the secret."""
        PATCHES.apply()
        streams = {name: _CollectingStream(getattr(sys, name)) for name in STREAMS}
        vars(sys).update(streams)
        LogCollector._active = self
        try:
            yield
        finally:
            LogCollector._active = None
            vars(sys).update(
                {name: own._stream for name, own in streams.items() if getattr(sys, name) is own}
            )
            PATCHES.undo()

    def error(self, at: str, error: BaseException, depth: int = 0) -> None:
        """`at` is the error's path in the observation."""
        self._errors.append(
            (f"{at}/message", _shown(str, error) + _shown(repr, error) + _shown(repr, error.args))
        )
        fields = {
            name: value for name, value in vars(error).items() if name == "__notes__" or name[:1] != "_"
        }
        self._errors += [
            (f"{at}/{pointer_step(name)}", _shown(repr, value)) for name, value in fields.items()
        ]
        # As a traceback shows them.
        cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
        for each in [cause, *getattr(error, "exceptions", ())] if depth < _CAUSES else []:
            if isinstance(each, BaseException):
                self.error(f"{at}/cause", each, depth + 1)

    def texts(self) -> list[tuple[str, str]]:
        return [*self._errors, ("/logs", "".join(self.logs))]


class _CollectingStream:
    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        if not (collector := LogCollector.current()):
            return self._stream.write(text)
        collector.logs.append(text)
        return len(text)

    def writelines(self, lines: list[str]) -> None:
        self.write("".join(lines))

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)


def _collect(text_of: Callable[[Any], str], real: Callable[..., None], *args: Any) -> None:
    if collector := LogCollector.current():
        collector.logs.append(_shown(text_of, args[-1]) + "\n")
    else:
        real(*args)


def _record_text(record: logging.LogRecord) -> str:
    """With its `extra`, which a structured log would show."""
    usual = vars(logging.makeLogRecord({}))
    extra = {name: value for name, value in vars(record).items() if name not in usual}
    return f"{logging.Formatter().format(record)} {extra}"


def _shown(show: Callable[[Any], str], value: object) -> str:
    """What cannot be printed leaks nothing."""
    try:
        return show(value)
    except Exception:
        return ""


PATCHES = Patches(
    {
        # Every level counts: users switch debugging on just when they are about to share their logs.
        "logging:Logger.isEnabledFor": lambda real, *args: bool(LogCollector.current()) or real(*args),
        "logging:Logger.callHandlers": functools.partial(_collect, _record_text),
        "warnings:_showwarnmsg": functools.partial(_collect, lambda warning: str(warning.message)),
    }
)
