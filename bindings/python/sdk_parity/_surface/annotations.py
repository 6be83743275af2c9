"""Evaluates annotations that are text. A part that cannot be evaluated is `Any`; the rest still counts."""

from __future__ import annotations
import __future__

import ast
import builtins
import contextlib
import functools
import sys
import typing
from typing import Any, NamedTuple

from .source import checker_names


class Scope(NamedTuple):
    """Where an annotation was written."""

    module: str
    owner: type | None = None

    @classmethod
    def of(cls, kind: type) -> Scope:
        return cls(kind.__module__, kind)

    @property
    def package(self) -> str:
        return self.module.partition(".")[0]


@functools.cache
def evaluate(text: str, scope: Scope) -> Any:
    try:
        return _evaluate(ast.parse(f"({text}\n)", mode="eval").body, scope)
    except SyntaxError:
        return Any


def own_annotations(kind: type) -> dict[str, Any]:
    """Without those of its bases, and without failing on a name that is not defined."""
    if sys.version_info >= (3, 14):
        import annotationlib

        return annotationlib.get_annotations(kind, format=annotationlib.Format.FORWARDREF)
    found = vars(kind).get("__annotations__")
    return found if isinstance(found, dict) else {}


def execute(statement: ast.stmt, scope: Scope) -> dict[str, Any]:
    """Gives the names that it defines, and leaves the module as it is."""
    module = ast.fix_missing_locations(ast.Module([statement], []))
    code = compile(module, "<annotation>", "exec", __future__.annotations.compiler_flag)
    names = _Names(scope)
    exec(code, dict(_globals(scope.module)), names)
    return names


def _evaluate(node: ast.expr, scope: Scope) -> Any:
    with contextlib.suppress(Exception):
        if isinstance(node, ast.Name):
            return _Names(scope)[node.id]
        return eval(compile(ast.Expression(node), "<annotation>", "eval"), {}, _Names(scope))
    with contextlib.suppress(Exception):
        match node:
            case ast.BinOp(left, ast.BitOr(), right):
                return typing.Union[_evaluate(left, scope), _evaluate(right, scope)]  # noqa: UP007
            case ast.Tuple(items):
                return tuple(_evaluate(item, scope) for item in items)
            case ast.Subscript(generic, arguments):
                origin = _evaluate(generic, scope)
                with contextlib.suppress(TypeError):
                    return origin[_evaluate(arguments, scope)]
                # It is generic only for type checkers.
                return origin
    return Any


class _Names(dict[str, Any]):
    def __init__(self, scope: Scope) -> None:
        self._scope = scope

    def __missing__(self, name: str) -> Any:
        module, owner = self._scope
        for base in owner.__mro__ if owner else ():
            # A method or a field may have the name of a type, such as `list`.
            if isinstance(nested := vars(base).get(name), type):
                return nested
            for variable in vars(base).get("__type_params__", ()):
                if variable.__name__ == name:
                    return variable
        for names in (_globals(module), vars(builtins)):
            if name in names:
                return names[name]
        if owner and owner.__name__ == name:
            return owner
        if name in checker_names(module):
            return _for_checkers(module, name)
        return _from_package(self._scope.package, name)


def _globals(module: str) -> dict[str, Any]:
    return getattr(sys.modules.get(module), "__dict__", {})


@functools.cache
def _for_checkers(module: str, name: str) -> Any:
    return dict(execute(checker_names(module)[name], Scope(module)))[name]


@functools.cache
def _from_package(package: str, name: str) -> Any:
    """A quoted name in an alias or an inherited field was written in some other module of the package."""
    modules = [own for own in list(sys.modules) if own.partition(".")[0] == package]
    found = {id(names[name]): names[name] for own in modules if name in (names := _globals(own))}
    if len(found) == 1:
        return found.popitem()[1]
    for lazy in () if found else (package, f"{package}.types", f"{package}.models"):
        with contextlib.suppress(AttributeError, KeyError):
            return getattr(sys.modules[lazy], name)
    raise KeyError(name)
