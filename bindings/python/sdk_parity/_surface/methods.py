"""The signatures of a method."""

from __future__ import annotations

import ast
import collections.abc as abc
import copy
import functools
import inspect
import re
import types
import typing
from collections.abc import Iterator
from typing import Any, NamedTuple

from . import source
from .annotations import Scope, execute
from .definitions import field_of, typed_dict_fields
from .docstrings import documented_parameters
from .ids import class_id
from .members import is_resource, result_class
from .models import Field, documented_type, signature
from .types import Place, bare, describe, is_typed_dict, union

_PASSING = {
    inspect.Parameter.POSITIONAL_ONLY: "positional",
    inspect.Parameter.POSITIONAL_OR_KEYWORD: "either",
    inspect.Parameter.VAR_POSITIONAL: "rest",
    inspect.Parameter.KEYWORD_ONLY: "keyword",
    inspect.Parameter.VAR_KEYWORD: "keywords",
}
_DEPRECATED = re.compile(r"\A\s*\(Deprecated\)|^\s*\.\. deprecated::", re.MULTILINE)
_UNKNOWN = inspect.signature(lambda *args, **keywords: None)


class Method(NamedTuple):
    """A callable, with what is known of where it was found."""

    target: Any
    name: str
    owner: type | None
    """The class of the object that has it, or that class itself."""
    is_on_class: bool

    @property
    def function(self) -> Any:
        """What the SDK's authors wrote, inside all decorators."""
        return _innermost(self.target, self.name)

    @property
    def scope(self) -> Scope:
        return Scope(getattr(self.function, "__module__", None) or "builtins", self.owner)

    def signature(self) -> inspect.Signature:
        target = self.target
        if not isinstance(target, functools.partial) and inspect.isfunction(self.function):
            is_bound = inspect.ismethod(target) or not (inspect.isroutine(target) or _wraps(target))
            target = types.MethodType(self.function, self) if is_bound else self.function
            # A decorator that changes the parameters says so.
            target = self.target if "__signature__" in getattr(self.target, "__dict__", ()) else target
        try:
            found = signature(target)
        except (TypeError, ValueError):
            return _UNKNOWN
        # A descriptor of the SDK's own has bound it.
        return _without_first(found) if next(iter(found.parameters), "") in ("self", "cls") else found

    def result(self, overload: int) -> type | None:
        return result_class(_forms(self)[overload][0].return_annotation, self.scope)

    def is_async(self, returns: Any) -> bool:
        if any(inspect.iscoroutinefunction(own) for own in (self.target, self.function)):
            return True
        # Not evaluated, since that may import much.
        if isinstance(returns, str):
            return re.match(r"['\"]?[\w.]*(Awaitable|Coroutine|Future|Task)\[", returns) is not None
        kind = typing.get_origin(returns) or returns
        return isinstance(kind, type) and issubclass(kind, abc.Awaitable)


def signatures(method: Method) -> list[dict[str, Any]]:
    function, scope = method.function, method.scope
    docstring = getattr(function, "__doc__", None)
    is_deprecated = any(hasattr(own, "__deprecated__") for own in (method.target, function)) or (
        type(docstring) is str and _DEPRECATED.search(docstring) is not None
    )
    found = []
    for own, is_marked in _forms(method):
        result = result_class(own.return_annotation, scope)
        found.append(
            {
                "parameters": _parameters(own, scope, docstring),
                "returns_resource": class_id(result) if result and is_resource(result, scope) else None,
                "is_async": method.is_async(own.return_annotation),
                "is_deprecated": is_deprecated or is_marked,
            }
        )
    return found


def _forms(method: Method) -> list[tuple[inspect.Signature, bool]]:
    return list(_overloads(method)) or [(method.signature(), False)]


def _overloads(method: Method) -> Iterator[tuple[inspect.Signature, bool]]:
    """Each with whether it is deprecated. One name may have overloads for the class and for its instances."""
    function = method.function
    if isinstance(method.target, functools.partial) or not inspect.isfunction(function):
        return
    nodes = source.overloads(function.__module__, function.__qualname__)
    for_class = [own for own in nodes if source.decorators(own) & {"staticmethod", "classmethod"}]
    for node in (
        for_class if method.is_on_class else [own for own in nodes if own not in for_class]
    ) or nodes:
        stub = copy.copy(node)
        stub.decorator_list, stub.body, stub.args = [], [ast.Pass()], copy.copy(node.args)
        stub.args.defaults = [ast.Constant(None) for _ in node.args.defaults]
        stub.args.kw_defaults = [own and ast.Constant(None) for own in node.args.kw_defaults]
        found = signature(execute(stub, method.scope)[node.name])
        marks = source.decorators(node)
        is_in_class = function.__qualname__.rpartition(".")[0].rpartition(".")[2] not in ("", "<locals>")
        yield (
            _without_first(found) if is_in_class and "staticmethod" not in marks else found,
            "deprecated" in marks,
        )


def _parameters(of: inspect.Signature, scope: Scope, docstring: object) -> list[dict[str, Any]]:
    is_untyped = any(own.annotation is own.empty for own in of.parameters.values())
    documented = documented_parameters(docstring) if is_untyped else {}
    found: list[dict[str, Any]] = []

    def add(field: Field, passing: str) -> None:
        found.append(field_of(field, {}) | {"passing": passing})

    for name, own in of.parameters.items():
        annotation = own.annotation
        if annotation is own.empty:
            is_single = own.kind not in (own.VAR_POSITIONAL, own.VAR_KEYWORD)
            annotation = documented_type(documented.get(name) or "object", scope) if is_single else Any
        plain = bare(annotation, scope)
        if own.kind == own.VAR_KEYWORD:
            kind = typing.get_origin(plain.annotation) or plain.annotation
            if "Unpack" in plain.qualifiers and is_typed_dict(kind):
                for field in typed_dict_fields(kind):
                    add(field, "keyword")
                continue
            for other, text in documented.items():
                if other not in of.parameters:
                    add(Field(other, documented_type(text or "object", scope), scope, False), "keyword")
        add(Field(name, annotation, scope, _is_required(own)), _PASSING[own.kind])
        # Here `object` stands for the marker of what is not given.
        if type(own.default) is object and object in (variants := typing.get_args(plain.annotation)):
            found[-1]["type"] = union(
                [describe(each, Place(scope)) for each in variants if each is not object]
            )
    return found


def _is_required(parameter: inspect.Parameter) -> bool:
    if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
        return False
    # Under pydantic's `validate_call`, the default may be a `Field(…)`.
    if type(parameter.default).__name__ == "FieldInfo" and hasattr(parameter.default, "is_required"):
        return bool(parameter.default.is_required())
    return parameter.default is parameter.empty


def _without_first(of: inspect.Signature) -> inspect.Signature:
    return of.replace(parameters=list(of.parameters.values())[1:])


def _wraps(target: object) -> bool:
    return "__wrapped__" in getattr(target, "__dict__", ())


def _innermost(target: Any, name: str) -> Any:
    for _ in range(32):
        if inspect.ismethod(target):
            target = target.__func__
        elif _wraps(target):
            target = target.__wrapped__
        elif isinstance(target, functools.partial):
            target = target.func
        elif not inspect.isroutine(target) and not isinstance(target, type):
            target = type(target).__call__
        elif inner := _enclosed(target, name):
            target = inner
        else:
            break
    return target


def _enclosed(function: Any, name: str) -> Any:
    """The function inside a decorator that does not use `functools.wraps`, and passes everything on."""
    both = inspect.CO_VARARGS | inspect.CO_VARKEYWORDS
    if not inspect.isfunction(function) or function.__code__.co_flags & both != both:
        return None
    try:
        inner = [own.cell_contents for own in function.__closure__ or ()]
    except ValueError:
        return None
    functions = [own for own in inner if inspect.isroutine(own) and own is not function]
    # Any other function that it holds may be a helper, with parameters of its own.
    named = [own for own in functions if getattr(_innermost(own, name), "__name__", None) == name]
    return named[0] if len(named) == 1 and function.__code__.co_argcount <= 1 else None
