"""Puts a hook around a function of the standard library."""

import functools
import gc
import sys
from collections.abc import Callable
from types import CellType, FunctionType
from typing import Any


def hook_into(owner: object, name: str, hook: Callable[..., Any]) -> None:
    """Replaces `owner.name` by a call of `hook`, which gets the original as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        return hook(original, *args, **kwargs)

    setattr(owner, name, hooked)


class _Hooked:
    """Not a function, which would become a method where a class holds it."""

    __slots__ = ("_hook", "_real")

    def __init__(self, real: Callable[..., Any], hook: Callable[..., Any]) -> None:
        self._real = real
        self._hook = hook

    def __call__(self, *args: Any, **kwargs: Any) -> Any:
        return self._hook(self._real, *args, **kwargs)

    def __getattr__(self, name: str) -> Any:
        return getattr(object.__getattribute__(self, "_real"), name)


def hook_everywhere(hooks: list[tuple[Callable[..., Any], Callable[..., Any]]]) -> None:
    """The same for built-in functions, wherever a module, class, closure or default has kept them."""
    hooked = {id(real): _Hooked(real, hook) for real, hook in hooks}
    holders = gc.get_referrers(*(real for real, _ in hooks))
    for holder in holders:
        if type(holder) is dict:
            holder.update(
                {key: hooked[id(value)] for key, value in list(holder.items()) if id(value) in hooked}
            )
        elif type(holder) is CellType:
            holder.cell_contents = hooked[id(holder.cell_contents)]
    tuples = [holder for holder in holders if type(holder) is tuple]
    for holder in gc.get_referrers(*tuples) if tuples else ():
        if type(holder) is FunctionType and holder.__defaults__:
            holder.__defaults__ = tuple(hooked.get(id(value), value) for value in holder.__defaults__)
    # A class caches what its dict holds.
    getattr(sys, "_clear_internal_caches", sys._clear_type_cache)()
