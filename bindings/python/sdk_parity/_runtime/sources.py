"""Which files define a half's functions, and which it imports."""

import contextlib
import functools
import importlib.util
import inspect
import linecache
import re
import sys
from types import ModuleType
from typing import Any

from .blame import is_standard_library

_IMPORT = re.compile(r"^\s*(?:from|import)\s+([\w.]+)", re.MULTILINE)
_MOST_FILES = 200


def defining_file(code: Any) -> str | None:
    function = inspect.unwrap(code)
    if isinstance(function, functools.partial):
        return defining_file(function.func)
    found = getattr(function, "__code__", None) or getattr(type(function).__call__, "__code__", None)
    return found.co_filename if found else None


def client_files(client: object) -> list[str]:
    """Of its classes; for a mere container, of its members."""
    members = client if isinstance(client, dict) else getattr(client, "__dict__", {})
    return _files_of(client) or [file for member in members.values() for file in _files_of(member)]


def imported_files(half_file: str, names: dict[str, Any]) -> list[str]:
    """What the half holds under these names, and what the sources of it and its helpers import."""
    held = [value for value in names.values() if issubclass(type(value), ModuleType)]
    found = list(dict.fromkeys([half_file, *(file for module in held for file in _files_of(module))]))
    for file in found:
        if len(found) > _MOST_FILES or (file != half_file and "-packages" in file):
            continue
        for name in _IMPORT.findall("".join(linecache.getlines(file))):
            found += [each for each in _files_named(name) if each not in found]
    return found[1:]


def _files_named(name: str) -> list[str]:
    if module := sys.modules.get(name):
        return _files_of(module)
    # It is imported later, inside a function.
    with contextlib.suppress(ImportError, ValueError):
        spec = importlib.util.find_spec(name.partition(".")[0])
        if spec and spec.has_location and spec.origin and not is_standard_library(spec.origin):
            return [spec.origin]
    return []


def _files_of(value: Any) -> list[str]:
    if issubclass(type(value), ModuleType):
        modules = [value]
    else:
        owners = (
            [value]
            if inspect.isroutine(value)
            else (value if isinstance(value, type) else type(value)).__mro__
        )
        modules = [sys.modules.get(owner.__module__) for owner in owners]
    # Not `getattr`, which would load a lazy module.
    files = [object.__getattribute__(module, "__dict__").get("__file__") for module in modules if module]
    return [file for file in files if file and not is_standard_library(file)]
