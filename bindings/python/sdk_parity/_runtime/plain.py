"""Writes a result as JSON text, by the table in docs/halves.md.

Dates, sets and values with no JSON form are only marked here, and get their plain form in Rust.
"""

from __future__ import annotations

import binascii
import datetime
import enum
import io
import math
import os
import sys
from collections.abc import (
    AsyncIterable,
    Awaitable,
    Callable,
    Iterable,
    Iterator,
    Mapping,
    MappingView,
    Sequence,
    Set,
)
from json.encoder import JSONEncoder, encode_basestring
from types import ModuleType
from typing import Any, NamedTuple, cast

_NESTING = 250
"""Leaves room under the native limit for the message around the value."""
_STREAM_ITEMS = 1_000_000
_ORDINARY_NESTING = 32
_ORDINARY_KEYS = frozenset([str])
_ORDINARY_SCALARS = frozenset([str, int, float, bool, type(None)])

_encode = JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")).encode

OpenModel = Callable[[Any], object] | None
"""Gives what is to be written in place of a model, and any other value as it is."""


class NotJson(NamedTuple):
    """Stands in the place of a value that has no JSON form."""

    what: str


class SetItems(list[object]):
    """The items of a set, once they can no longer be hashed."""


def pointer_step(step: str) -> str:
    return step.replace("~", "~0").replace("/", "~1")


def text_at_once(value: object) -> str:
    """For a value that cannot be waited for."""
    return Writer().write(value).text()


class Writer:
    """Walks a value at once, leaving a gap for each async stream, which `finish` then fills."""

    def __init__(
        self, items: list[str] | None = None, ancestors: Iterable[int] = (), open_model: OpenModel = None
    ) -> None:
        self._open_model = open_model
        self._items = [] if items is None else items
        """What a stream at the top has given so far, also when it raises."""
        self._ancestors = list(ancestors)
        self._depth = len(self._ancestors)
        self._cyclic: dict[int, object] = {}
        """What leads into a cycle is walked once, since the paths through it can be countless."""
        self._cycles = 0
        self._pieces: list[str] = []
        self.gaps: list[tuple[int, AsyncIterable[object], list[str], list[int]]] = []

    def text(self) -> str:
        return "".join(self._pieces)

    async def finish(self) -> str:
        for at, stream, items, ancestors in self.gaps:
            async for item in stream:
                if len(items) >= _STREAM_ITEMS:
                    self._pieces[at] = _ENDLESS
                    break
                items.append(await Writer(None, ancestors, self._open_model).write(item).finish())
            else:
                self._pieces[at] = f"[{','.join(items)}]"
        return self.text()

    def write(self, value: object) -> Writer:
        text = _scalar(value) if self._ancestors else _ordinary_text(value) or _scalar(value)
        is_too_deep = len(self._ancestors) >= _NESTING
        if text is not None:
            self._pieces.append(text)
        elif is_too_deep or id(value) in self._ancestors or id(value) in self._cyclic:
            self._cycles += 1
            self._pieces.append(
                _not_json(f"a value nested deeper than {_NESTING} levels" if is_too_deep else "a cycle")
            )
        else:
            cycles = self._cycles
            self._ancestors.append(id(value))
            self._compound(value)
            self._ancestors.pop()
            if self._cycles > cycles:
                self._cyclic[id(value)] = value
        return self

    def _compound(self, value: Any) -> None:
        items = self._items if len(self._ancestors) == self._depth + 1 else []
        if self._open_model and (opened := self._open_model(value)) is not value:
            self.write(opened)
        elif isinstance(value, enum.Enum):
            self.write(value.value)
        elif is_root_model(value):
            self.write(value.root)
        elif isinstance(value, io.IOBase):
            self.write(value.read())
        elif (entries := members(value)) is not None:
            self._container("{", entries, "}")
        elif is_set(value):
            self._container('{"\\u0000set":[', enumerate(value), "]}")
        elif isinstance(value, Mapping):
            self._pieces.append(_not_json("an object whose keys are not distinct strings"))
        elif isinstance(value, Sequence):
            self._container("[", enumerate(value), "]")
        elif is_async_stream(value):
            self.gaps.append((len(self._pieces), value, items, self._ancestors[:]))
            self._pieces.append(_not_json("an async stream"))
        elif isinstance(value, Iterable):
            start = len(self._pieces)
            self._container("[", self._counted(value, items), "]")
            if len(items) > _STREAM_ITEMS:
                self._pieces[start:] = [_ENDLESS] + [""] * (len(self._pieces) - start - 1)
        else:
            kind = "a function" if callable(value) else f"an instance of {type(value).__name__}"
            self._pieces.append(_not_json("an awaitable" if isinstance(value, Awaitable) else kind))

    def _counted(self, stream: Iterable[object], items: list[str]) -> Iterator[tuple[int, object]]:
        for index, item in zip(range(_STREAM_ITEMS + 1), stream, strict=False):
            start = len(self._pieces) + 1
            yield index, item
            items.append("".join(self._pieces[start:]))

    def _container(self, opening: str, entries: Iterable[tuple[str | int, object]], closing: str) -> None:
        separator = ""
        self._pieces.append(opening)
        for step, item in entries:
            self._pieces.append(
                f"{separator}{encode_basestring(step)}:" if isinstance(step, str) else separator
            )
            self.write(item)
            separator = ","
        self._pieces.append(closing)


def _not_json(what: str) -> str:
    return f'{{"\\u0000not_json":{encode_basestring(what)}}}'


_ENDLESS = _not_json(f"a stream of more than {_STREAM_ITEMS} items")


def _scalar(value: Any) -> str | None:
    if isinstance(value, str):
        return (
            encode_basestring(value)
            if _is_unicode(value)
            else _not_json("a string with half a surrogate pair")
        )
    if value is None or isinstance(value, bool):
        return "null" if value is None else str(value).lower()
    if isinstance(value, int):
        return int.__repr__(value)
    if isinstance(value, (dict, list)):
        return None
    if isinstance(value, NotJson):
        return _not_json(value.what)
    if isinstance(value, float) or _is_instance(value, "decimal", "Decimal"):
        if not (math.isfinite(value) if isinstance(value, float) else value.is_finite()):
            return _not_json(
                "NaN" if "nan" in str(value).lower() else "Infinity" if value > 0 else "-Infinity"
            )
        return float.__repr__(value) if isinstance(value, float) else str(value)
    if isinstance(value, (bytes, bytearray, memoryview)):
        return f'{{"base64":"{binascii.b2a_base64(value, newline=False).decode()}"}}'
    if isinstance(value, datetime.datetime) and value.utcoffset() is not None:
        utc = value.astimezone(datetime.timezone.utc).replace(tzinfo=None)
        return f'{{"\\u0000date":"{utc.isoformat(timespec="microseconds")}Z"}}'
    if isinstance(value, (datetime.datetime, datetime.time)):
        return f'{{"\\u0000date":"{value.isoformat(timespec="microseconds")}"}}'
    if isinstance(value, datetime.date):
        return f'"{value.isoformat()}"'
    return _scalar(str(value)) if _is_spelt_as_text(value) else None


def _is_unicode(text: str) -> bool:
    return text.isascii() or text.encode(errors="ignore").decode() == text


def _ordinary_text(value: object) -> str | None:
    """Most results hold only JSON's own types, which the C encoder writes several times faster."""
    try:
        return _encode(value).encode().decode() if _is_ordinary(value, _ORDINARY_NESTING) else None
    except ValueError:
        # NaN, or half a surrogate pair. The walk marks its place.
        return None


def _is_ordinary(value: Any, depth: int) -> bool:
    kind = type(value)
    if kind is dict and depth and _ORDINARY_KEYS.issuperset(map(type, value)):
        value = value.values()
    elif kind is not list or not depth:
        return kind in _ORDINARY_SCALARS
    return _ORDINARY_SCALARS.issuperset(map(type, value)) or all(
        _is_ordinary(item, depth - 1) for item in value if type(item) not in _ORDINARY_SCALARS
    )


def members(value: Any) -> list[tuple[str, object]] | None:
    """The keys and values of something that becomes a JSON object; None for anything else."""
    kind = type(value)
    if isinstance(value, Mapping):
        entries = {_key_text(key): item for key, item in value.items()}
        return (
            None
            if None in entries or len(entries) < len(value)
            else cast("list[tuple[str, object]]", list(entries.items()))
        )
    if (
        kind is list
        or isinstance(value, (type, ModuleType, enum.Enum, io.IOBase))
        or _is_spelt_as_text(value)
        or is_pager(value)
    ):
        return None
    if hasattr(kind, "model_fields_set") or hasattr(kind, "__fields_set__"):
        return _model_members(value)
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses

        return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
    for method in ("_asdict", "to_dict"):
        if callable(getattr(kind, method, None)):
            return members(getattr(value, method)())
    if isinstance(value, (Iterable, AsyncIterable, Awaitable)) or callable(value):
        return None
    slots = [
        name for base in kind.__mro__ for name in vars(base).get("__slots__", ()) if hasattr(value, name)
    ]
    public = [
        (name, getattr(value, name)) for name in [*getattr(value, "__dict__", ()), *slots] if name[:1] != "_"
    ]
    if isinstance(value, BaseException):
        return list({**dict(public), "message": str(value)}.items())
    # An instance that shows nothing keeps its state elsewhere, and `{}` would hide it.
    return public or None


def is_pager(value: Any) -> bool:
    """Whether an object has an iteration of its own, which then counts before its fields."""
    kind = type(value)
    if hasattr(kind, "__aiter__"):
        return True
    if not _has_own_iterator(kind) or hasattr(kind, "__getitem__"):
        return False
    # Models also yield their own keys or pairs, so that `dict(model)` works.
    code = getattr(kind.__iter__, "__code__", None)
    return not (code and {"__dict__", "vars", "to_dict", "model_dump", "asdict"}.intersection(code.co_names))


def _has_own_iterator(kind: type) -> bool:
    iterator = getattr(kind, "__iter__", None)
    return iterator is not None and not getattr(iterator, "__module__", "").startswith("pydantic")


def is_async_stream(value: object) -> bool:
    return isinstance(value, AsyncIterable) and not _has_own_iterator(type(value))


def is_set(value: object) -> bool:
    # A dict's keys are a set too, but one with an order.
    return isinstance(value, (Set, SetItems)) and not isinstance(value, MappingView)


def is_root_model(value: object) -> bool:
    """Whether this is a pydantic model that only wraps the value in its `root`."""
    return getattr(type(value), "__pydantic_root_model__", False) is True


def _model_members(model: Any) -> list[tuple[str, object]]:
    """A pydantic field that was never set and defaults to None is what `undefined` is in JavaScript."""
    is_current = hasattr(type(model), "model_fields_set")
    given = model.model_fields_set if is_current else model.__fields_set__
    fields = {**vars(model), **((model.model_extra if is_current else None) or {})}
    declared = type(model).model_fields if is_current else type(model).__fields__
    return [
        (name, item)
        for name, item in fields.items()
        if name in given or (item is not None and (name in declared or name not in vars(model)))
    ]


def _key_text(key: object) -> str | None:
    key = key.value if isinstance(key, enum.Enum) else key
    return (
        str(key)
        if isinstance(key, (str, int)) and not isinstance(key, bool) and _is_unicode(str(key))
        else None
    )


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module: if it is not loaded, nothing is an instance of its class."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_spelt_as_text(value: object) -> bool:
    return (
        isinstance(value, os.PathLike)
        or _is_instance(value, "uuid", "UUID")
        or _is_instance(value, "pydantic.networks", "AnyUrl")
    )
