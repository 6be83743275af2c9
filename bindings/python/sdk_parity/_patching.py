"""Puts a hook around a function of the standard library."""

import functools
from collections.abc import Callable
from typing import Any


def hook_into(owner: object, name: str, hook: Callable[..., Any]) -> None:
    """Replaces `owner.name` by a call of `hook`, which gets the original as its first argument."""
    original = getattr(owner, name)

    @functools.wraps(original)
    def hooked(*args: Any, **kwargs: Any) -> Any:
        return hook(original, *args, **kwargs)

    setattr(owner, name, hooked)
