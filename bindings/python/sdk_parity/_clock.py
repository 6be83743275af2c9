"""Shows an operation with a `clock` its virtual time. Everything else, pytest included, sees real time.

freezegun and time-machine move dates for the whole process, and neither lets a sleep, an asyncio timer
or a socket's timeout pass in no time.
"""

import ctypes
import datetime
import functools
import gc
import time
from collections.abc import Callable
from typing import Any

from . import _waits
from ._patching import hook_everywhere
from ._timeline import Timeline

_UPTIME_US = 1_000_000_000
"""Where monotonic time starts, so that it too is the same in every run."""


@functools.cache
def install() -> None:
    hooks: dict[Callable[..., Any], Callable[..., Any]] = {time.sleep: _sleep, time.strftime: _strftime}
    for name in ("time", "monotonic", "perf_counter"):
        hooks[getattr(time, name)] = functools.partial(_read, name == "time", False)
        hooks[getattr(time, f"{name}_ns")] = functools.partial(_read, name == "time", True)
    hooks |= dict.fromkeys([time.gmtime, time.localtime, time.ctime], _convert)
    # Each `datetime.now` that something has kept, as a `default_factory` for one, is an object of its own.
    methods = [each for each in gc.get_referrers(datetime.datetime, datetime.date) if type(each) is type(len)]
    kept = [(each, _look_up_again) for each in methods if each.__name__ in ("now", "utcnow", "today")]
    hook_everywhere([*hooks.items(), *kept])
    _hook_date(datetime.datetime, "now", lambda cls, now, tz=None: cls.fromtimestamp(now, tz))
    _hook_date(datetime.datetime, "utcnow", _utc_now)
    _hook_date(datetime.date, "today", lambda cls, now: cls.fromtimestamp(now))
    _waits.install()


def _read(is_date: bool, in_nanoseconds: bool, real: Callable[[], float]) -> float:
    if not (timeline := Timeline.current()):
        return real()
    now_us = timeline.now_us + (timeline.start_us if is_date else _UPTIME_US)
    return now_us * 1000 if in_nanoseconds else now_us / 1e6


def _sleep(real: Callable[[float], None], seconds: float) -> None:
    timeline = Timeline.current()
    real((timeline.wait(seconds) or 0) if timeline and seconds > 0 else seconds)


def _convert(real: Callable[..., object], seconds: float | None = None) -> object:
    return real(time.time() if seconds is None and Timeline.current() else seconds)


def _strftime(real: Callable[..., str], form: str, *moment: object) -> str:
    return real(form, time.localtime()) if not moment and Timeline.current() else real(form, *moment)


def _look_up_again(method: Any, *args: Any, **kwargs: Any) -> object:
    return getattr(method.__self__, method.__name__)(*args, **kwargs)


def _utc_now(cls: type[datetime.datetime], now: float) -> datetime.datetime:
    return cls.fromtimestamp(now, datetime.timezone.utc).replace(tzinfo=None)


def _hook_date(owner: type, name: str, virtual: Callable[..., object]) -> None:
    """In the class itself, which is written in C: a subclass would miss every module that has imported it."""
    (members,) = gc.get_referents(vars(owner))
    real = members[name]

    def hooked(cls: type, *args: Any, **kwargs: Any) -> object:
        if Timeline.current():
            return virtual(cls, time.time(), *args, **kwargs)
        return real.__get__(None, cls)(*args, **kwargs)

    members[name] = classmethod(functools.wraps(getattr(owner, name))(hooked))
    ctypes.pythonapi.PyType_Modified(ctypes.py_object(owner))
