"""Answers Rust's requests during one operation, and holds the objects that they have reached."""

from __future__ import annotations

import inspect
import threading
import types
from collections.abc import Callable, Mapping
from typing import Any

from .._runtime.calls import dumps
from . import shapes
from .arguments import OMITTED, Builder
from .definitions import definition
from .members import InstanceOf, declared_class, is_indexed, listing
from .methods import Method, signatures
from .source import is_standard, package_of
from .wire import open_result


class Session:
    open_model = staticmethod(open_result)

    def __init__(self, signal: Callable[[], threading.Event]) -> None:
        self.builder = Builder(signal)
        self.called: object = None
        """The object whose method was called last."""
        self._reached: list[Any] = []
        self._positional: list[Any] = []
        self._keywords: dict[str, Any] = {}

    def start(self, client: object) -> str:
        self._reached = []
        return self.add(client)

    def add(self, holder: object) -> str:
        self._reached.append(holder)
        return dumps({"members": {"handle": len(self._reached) - 1, **listing(holder)}})

    def answer(self, request: dict[str, Any]) -> str:
        """For a request that calls no method."""
        match request["command"]:
            case "enter" if request["how"] == "type":
                kind = self._method(request).result(request["overload"])
                return self.add(kind and InstanceOf(kind))
            case "enter":
                return self.add(_member_of(self._reached[request["from"]], request["member"]))
            case "signatures":
                return dumps({"signatures": self._signatures(request)})
            case "definitions":
                return dumps({"definitions": {id: definition(id) for id in request["ids"]}})
        self.builder.read_back = []
        self._positional = [self.builder.make(own) for own in request["positional"]]
        self._keywords = self.builder.make_each(request["keywords"])
        return f'{{"built":[{",".join(self.builder.read_back)}]}}'

    def needs_loop(self, request: dict[str, Any]) -> bool:
        """Whether a method that is no coroutine function may still start tasks."""
        kind = type(self._reached[request["from"]])
        if hasattr(kind, "__aenter__") and not hasattr(kind, "__enter__"):
            return True
        method = self._method(request)
        return method.is_async(method.signature().return_annotation)

    def call(self, request: dict[str, Any]) -> object:
        """With the arguments that were built last."""
        method, positional = self._method(request), self._positional
        if any(own is OMITTED for own in positional):
            defaults = [own.default for own in method.signature().parameters.values()]
            positional = [defaults[at] if own is OMITTED else own for at, own in enumerate(positional)]
        self.called = self._reached[request["from"]]
        return method.target(*positional, **self._keywords)

    def _signatures(self, request: dict[str, Any]) -> list[dict[str, Any]]:
        holder, name = self._reached[request["from"]], request["member"]
        if name in shapes.operations_of(holder):
            return [shapes.signature(holder, name)]
        method = self._method(request)
        return signatures(method) if callable(method.target) else []

    def _method(self, request: dict[str, Any]) -> Method:
        holder, name = self._reached[request["from"]], request["member"]
        method = _method_of(holder, name)
        if not callable(method.target) and is_indexed(member := _member_of(holder, name)):
            return _method_of(member, "__getitem__")
        return method


def _member_of(holder: Any, name: str) -> object:
    if isinstance(holder, InstanceOf):
        kind = declared_class(holder.kind, name)
        return kind and InstanceOf(kind)
    is_mapping = isinstance(holder, Mapping) and is_standard(package_of(type(holder)))
    return holder[name] if is_mapping else getattr(holder, name)


def _method_of(holder: Any, name: str) -> Method:
    if isinstance(holder, InstanceOf):
        found = inspect.getattr_static(holder.kind, name, None)
        is_plain = inspect.isfunction(found)
        target = types.MethodType(found, holder) if is_plain else getattr(holder.kind, name, None)
        return Method(target, name, holder.kind, is_on_class=False)
    is_class = isinstance(holder, type)
    return Method(_member_of(holder, name), name, holder if is_class else type(holder), is_class)
