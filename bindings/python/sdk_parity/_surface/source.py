"""What only a module's source says: names for type checkers, overloads, and what `__init__` assigns."""

from __future__ import annotations

import ast
import functools
import linecache
import sys
from collections.abc import Iterable, Iterator
from typing import Any

Function = ast.FunctionDef | ast.AsyncFunctionDef


def package_of(value: Any) -> str:
    """The top-level package that defines a class or a function."""
    return str(getattr(value, "__module__", None) or "").partition(".")[0]


def is_standard(package: str) -> bool:
    return package in sys.stdlib_module_names


@functools.cache
def checker_names(module: str) -> dict[str, ast.stmt]:
    """The statement that defines each name under `if TYPE_CHECKING`."""
    found: dict[str, ast.stmt] = {}
    for block in _statements(module, "TYPE_CHECKING"):
        if not (isinstance(block, ast.If) and "TYPE_CHECKING" in ast.unparse(block.test)):
            continue
        for own in _flattened([block]):
            match own:
                case ast.Import():
                    for name in own.names:
                        found[name.asname or name.name.partition(".")[0]] = own
                case ast.ImportFrom():
                    for name in own.names:
                        alone = ast.ImportFrom(own.module, [name], own.level)
                        found.setdefault(name.asname or name.name, ast.copy_location(alone, own))
                case ast.ClassDef(name=defined) | ast.Assign([ast.Name(defined)]):
                    found.setdefault(defined, own)
                case ast.AnnAssign(target=ast.Name(defined), value=ast.expr()):
                    found.setdefault(defined, own)
    return found


def overloads(module: str, qualified_name: str) -> list[Function]:
    """From the source, since Python 3.10 keeps none of them."""
    return [
        own
        for own in _definitions(_statements(module, "overload"), qualified_name)
        if not isinstance(own, ast.ClassDef) and "overload" in decorators(own)
    ]


def decorators(function: Function) -> set[str]:
    called = (own.func if isinstance(own, ast.Call) else own for own in function.decorator_list)
    return {ast.unparse(own).rpartition(".")[2] for own in called}


def assigned_attributes(kind: type) -> dict[str, str]:
    """The annotation or the class in each `self.name: Type = …` and `self.name = Class(…)` of `__init__`."""
    found = {}
    for function in _definitions(_statements(kind.__module__, "__init__"), f"{kind.__qualname__}.__init__"):
        for own in ast.walk(function):
            match own:
                case ast.AnnAssign(ast.Attribute(ast.Name("self"), name), of) | ast.Assign(
                    [ast.Attribute(ast.Name("self"), name)], ast.Call(of)
                ):
                    found[name] = ast.unparse(of)
    return found


def _definitions(body: Iterable[ast.stmt], qualified_name: str) -> list[Function | ast.ClassDef]:
    found: list[Function | ast.ClassDef] = []
    for name in qualified_name.replace(".<locals>", "").split("."):
        found = [
            own for own in _flattened(body) if isinstance(own, Function | ast.ClassDef) and own.name == name
        ]
        body = [inner for own in found for inner in own.body]
    return found


def _flattened(body: Iterable[ast.stmt]) -> Iterator[ast.stmt]:
    for own in body:
        if isinstance(own, ast.If | ast.Try):
            yield from _flattened([*own.body, *own.orelse])
        else:
            yield own


@functools.lru_cache(maxsize=64)
def _statements(module: str, word: str) -> list[ast.stmt]:
    """Nothing if the source lacks the word, which saves most files from being parsed."""
    names = getattr(sys.modules.get(module), "__dict__", {})
    file = names.get("__file__") or ""
    text = "".join(linecache.getlines(file, names)) if file.endswith(".py") else ""
    return _parsed(text) if word in text else []


@functools.lru_cache(maxsize=8)
def _parsed(text: str) -> list[ast.stmt]:
    return ast.parse(text).body
