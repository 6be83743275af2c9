"""Fixtures and a half, judged in this process."""

import contextlib
import json
import os
import threading
from collections.abc import Iterator
from typing import Any

from . import _native
from ._calls import call
from ._half import Half
from ._operation import options_of, perform
from ._supervisor import Series

Verdict = dict[str, Any]

_turns = threading.Condition()
_under_way: list[bool] = []
"""For each operation that is running, whether it must be alone."""


def load_suite(half: Half[Any], path: str, text: str | None = None) -> dict[str, Any]:
    """With `text`, the path only names the fixtures in messages."""
    file = _half_argument(half) if text is None else None
    return dict(call("load", {"path": path, "text": text, "half": half._profile(), "file": file}))


def judge_operation(half: Half[Any], loaded: dict[str, Any], index: int) -> Series[Verdict]:
    test = loaded["tests"][index]
    if "verdict" in test:
        return dict(test["verdict"])
    with _turn(alone=test["is_staged"]):
        started = call("start", [loaded["suite"], index, options_of(half)])
        verdict = yield from perform(half, started, lambda done: _native.call("judge", done))
        return dict(json.loads(verdict))


@contextlib.contextmanager
def _turn(alone: bool) -> Iterator[None]:
    """Threads share one event loop, one `random` and one stdout, so a clock, a seed or secrets need all."""
    with _turns:
        _turns.wait_for(lambda: not (_under_way if alone else any(_under_way)))
        _under_way.append(alone)
    try:
        yield
    finally:
        with _turns:
            _under_way.remove(alone)
            _turns.notify_all()


def _half_argument(half: Half[Any]) -> str | None:
    """What `parity run --half` takes for this half, if it is an attribute of its module."""
    names = [name for name, value in half._globals.items() if value is half]
    if not names:
        return None
    file = half._file.removeprefix(os.path.join(os.getcwd(), ""))
    return file if "half" in names else f"{file}:{names[0]}"
