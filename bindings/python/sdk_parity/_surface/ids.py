"""Gives each type that has a definition an id, which is the same in every process."""

from __future__ import annotations

import functools
import importlib
from typing import Any

_named: dict[str, Any] = {}


def register(id: str, subject: object) -> str:
    """Classes that a function makes can share a name, and are then numbered."""
    unique, count = id, 1
    while _named.setdefault(unique, subject) != subject:
        count += 1
        unique = f"{id}#{count}"
    return unique


def class_id(kind: type) -> str:
    return f"{kind.__module__}:{kind.__qualname__}"


def subject_of(id: str) -> Any:
    if id in _named:
        return _named[id]
    module, _, name = id.partition(":")
    return functools.reduce(getattr, name.split("."), importlib.import_module(module))
