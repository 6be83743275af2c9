"""Fixtures and a half, judged in this process."""

import os
import threading
from typing import Any

from .._half import Half
from .calls import call_with_text, dumps, loads
from .operation import options_of, perform
from .supervisor import Series

Verdict = dict[str, Any]

_lock = threading.Lock()
_turns = threading.Condition(_lock)
_under_way: list[bool] = []
"""For each operation that is running, whether it must be alone."""


def load_suite(half: Half[Any], path: str, content: str | None = None) -> dict[str, Any]:
    """With `content`, as JSON text, the path only names the fixtures in messages."""
    file = _half_argument(half) if content is None else None
    about = dumps({"path": path, "half": half._profile(), "file": file})
    return dict(call_with_text("load", f'{{"content":{content or "null"},{about[1:]}'))


def judge_operation(half: Half[Any], loaded: dict[str, Any], index: int) -> Series[Verdict]:
    test = loaded["tests"][index]
    if "verdict" in test:
        return dict(test["verdict"])
    _take_turn(alone := test["runs_alone"])
    try:
        started = call_with_text("start", f"[{loaded['suite']},{index},{options_of(half)}]")
        verdict: Verdict = loads((yield from perform(half, started, "judge")))
        return verdict
    finally:
        _end_turn(alone)


def _take_turn(alone: bool) -> None:
    """Threads share one event loop, one `random` and one stdout, so a clock, a seed or secrets need all."""
    with _lock:
        while _under_way if alone else any(_under_way):
            _turns.wait()
        _under_way.append(alone)


def _end_turn(alone: bool) -> None:
    with _lock:
        _under_way.remove(alone)
        _turns.notify_all()


def _half_argument(half: Half[Any]) -> str | None:
    """What `parity run --half` takes for this half, if it is an attribute of its module."""
    names = [name for name, value in half._globals.items() if value is half]
    if not names:
        return None
    file = half._file.removeprefix(os.path.join(os.getcwd(), ""))
    return file if "half" in names else f"{file}:{names[0]}"
