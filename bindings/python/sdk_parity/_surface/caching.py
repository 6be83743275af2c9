"""A cache for what is read from a class."""

import functools
from collections.abc import Callable
from typing import Any, TypeVar

Result = TypeVar("Result")


def per_class(function: Callable[[Any], Result]) -> Callable[[Any], Result]:
    """It is bounded, since some SDKs make new classes for every client."""
    return functools.lru_cache(maxsize=8192)(function)
