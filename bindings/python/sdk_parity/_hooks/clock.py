"""Shows an operation with a `clock` its virtual time. Everything else, pytest included, sees real time.

freezegun and time-machine move dates for the whole process, and neither lets a sleep, an asyncio timer
or a socket's timeout pass in no time.
"""

import contextlib
import datetime
import functools
import sys
import time
from collections.abc import Callable, Iterator
from typing import Any

from . import waits
from .patching import Hooks, Patches, ReferencePatches, original_class
from .timeline import Timeline

_UPTIME_US = 1_000_000_000
"""Where monotonic time starts, so that it too is the same in every run."""

UUID_STATE = {
    "uuid": ("_last_timestamp", "_last_timestamp_v6", "_last_timestamp_v7", "_generate_time_safe"),
    "uuid6": ("_last_v6_timestamp", "_last_v7_timestamp", "_last_v8_timestamp"),
}
"""UUIDs that hold a time never go back behind the last one, and the system's own generator has real time."""


@contextlib.contextmanager
def using_clock() -> Iterator[None]:
    for patches in PATCHES:
        patches.apply()
    before = _swap_uuid_state({})
    try:
        yield
    finally:
        _swap_uuid_state(before)


def _swap_uuid_state(state: dict[tuple[str, str], object]) -> dict[tuple[str, str], object]:
    before = {}
    for module, names in UUID_STATE.items():
        for name in names:
            if hasattr(owner := sys.modules.get(module), name):
                before[module, name] = getattr(owner, name)
                setattr(owner, name, state.get((module, name)))
    return before


def _read(is_date: bool, in_nanoseconds: bool, real: Callable[[], float]) -> float:
    if not (timeline := Timeline.current()):
        return real()
    now_us = timeline.now_us + (timeline.start_us if is_date else _UPTIME_US)
    return now_us * 1000 if in_nanoseconds else now_us / 1e6


def _sleep(real: Callable[[float], None], seconds: float) -> None:
    timeline = Timeline.current()
    real((timeline.wait(seconds) or 0) if timeline and seconds > 0 else seconds)


def _convert(real: Callable[..., object], seconds: float | None = None) -> object:
    return real(_date() if seconds is None and Timeline.current() else seconds)


def _strftime(real: Callable[..., str], form: str, *moment: object) -> str:
    return real(form, time.localtime()) if not moment and Timeline.current() else real(form, *moment)


def _look_up_again(method: Any, *args: Any, **kwargs: Any) -> object:
    return getattr(method.__self__, method.__name__)(*args, **kwargs)


def _date() -> float:
    return _read(True, False, time.time)


def _now(real: Callable[..., object], cls: Any, tz: datetime.tzinfo | None = None) -> object:
    return cls.fromtimestamp(_date(), tz) if Timeline.current() else real(cls, tz)


def _today(real: Callable[..., object], cls: Any) -> object:
    return cls.fromtimestamp(_date()) if Timeline.current() else real(cls)


def _utc_now(real: Callable[..., object], cls: Any) -> object:
    if not Timeline.current():
        return real(cls)
    return cls.fromtimestamp(_date(), datetime.timezone.utc).replace(tzinfo=None)


def _frozen_time(real: Callable[[], object]) -> object:
    """Inside freezegun, the operation's clock wins."""
    return _utc_now(lambda _: real(), original_class("datetime", "datetime"))


_DATES: Hooks = {
    "datetime:datetime.now": _now,
    "datetime:datetime.utcnow": _utc_now,
    "datetime:date.today": _today,
}
_TIMES: Hooks = {
    "time:sleep": _sleep,
    "time:strftime": _strftime,
    **dict.fromkeys(["time:gmtime", "time:localtime", "time:ctime"], _convert),
    **{
        f"time:{name}{unit}": functools.partial(_read, name == "time", unit == "_ns")
        for name in ("time", "monotonic", "perf_counter")
        for unit in ("", "_ns")
    },
}
PATCHES = (
    ReferencePatches({**_TIMES, **dict.fromkeys([*_DATES, "datetime:datetime.today"], _look_up_again)}),
    Patches({**_DATES, **waits.HOOKS, "freezegun.api:get_current_time": _frozen_time}),
)
