"""Makes a result plain: JSON text, by the table in docs/halves.md."""

from __future__ import annotations

import binascii
import datetime
import enum
import io
import math
import os
import sys
from collections.abc import AsyncIterable, Awaitable, Iterable, Iterator, Mapping, MappingView, Sequence, Set
from json.encoder import JSONEncoder, encode_basestring
from types import ModuleType
from typing import Any

_NESTING = 250
"""Leaves room under the native limit for the message around the value."""
_STREAM_ITEMS = 1_000_000
_ORDINARY_NESTING = 32
_ORDINARY_KEYS = frozenset([str])
_ORDINARY_SCALARS = frozenset([str, int, float, bool, type(None)])

_encode = JSONEncoder(ensure_ascii=False, check_circular=False, allow_nan=False, separators=(",", ":")).encode

Steps = tuple[str | int, ...]


class Unplain(BaseException):
    """A value with no faithful JSON form. It is raised, or stands in that value's place."""

    def __init__(self, found: str, steps: Iterable[str | int] = ()) -> None:
        self.found = found
        self.path = "".join(f"/{pointer_step(step)}" for step in steps)


def pointer_step(step: str | int) -> str:
    return str(step).replace("~", "~0").replace("/", "~1")


def text_at_once(value: object) -> str:
    """For a value that cannot be waited for."""
    writer = Writer().write(value)
    if writer.gaps:
        raise Unplain("an async stream")
    return writer.text()


class Writer:
    """Walks a value at once, leaving a gap for each async stream, which `finish` then fills."""

    def __init__(
        self, items: list[str] | None = None, steps: Steps = (), ancestors: Iterable[int] = ()
    ) -> None:
        self._items = [] if items is None else items
        """What a stream at the top has given so far, also when it raises."""
        self._steps = list(steps)
        self._depth = len(steps)
        self._ancestors = list(ancestors)
        self._pieces: list[str] = []
        self.gaps: list[tuple[int, AsyncIterable[object], Writer]] = []

    def text(self) -> str:
        return "".join(self._pieces)

    async def finish(self) -> str:
        for at, stream, parent in self.gaps:
            async for item in stream:
                parent._items.append(await parent._item_writer().write(item).finish())
            self._pieces[at] = f"[{','.join(parent._items)}]"
        return self.text()

    def write(self, value: object) -> Writer:
        text = self._scalar(value) if self._ancestors else _ordinary_text(value) or self._scalar(value)
        if text is not None:
            self._pieces.append(text)
            return self
        if isinstance(value, Unplain):
            raise Unplain(value.found, self._steps)
        if id(value) in self._ancestors:
            raise Unplain("a cycle", self._steps)
        if len(self._ancestors) >= _NESTING:
            raise Unplain(f"a value nested deeper than {_NESTING} levels", self._steps)
        self._ancestors.append(id(value))
        if isinstance(value, enum.Enum):
            self.write(value.value)
        elif is_root_model(value):
            self.write(value.root)  # type: ignore[attr-defined]
        elif isinstance(value, io.IOBase):
            self.write(value.read())
        elif (entries := members(value, self._steps)) is not None:
            self._container("{", entries, "}")
        else:
            self._sequence(value)
        self._ancestors.pop()
        return self

    def _sequence(self, value: object) -> None:
        is_top = len(self._steps) == self._depth
        # A dict's keys are a set too, but one with an order.
        if isinstance(value, Set) and not isinstance(value, MappingView):
            texts = sorted(
                Writer(None, tuple(self._steps), self._ancestors).write(item).text() for item in value
            )
            self._pieces.append(f"[{','.join(texts)}]")
        elif isinstance(value, Sequence):
            self._container("[", enumerate(value), "]")
        elif isinstance(value, Iterable):
            self._container("[", self._counted(value, self._items if is_top else []), "]")
        elif isinstance(value, AsyncIterable):
            parent = Writer(self._items if is_top else None, tuple(self._steps), self._ancestors)
            self.gaps.append((len(self._pieces), value, parent))
            self._pieces.append("null")
        else:
            kind = "a function" if callable(value) else f"an instance of {type(value).__name__}"
            raise Unplain("an awaitable" if isinstance(value, Awaitable) else kind, self._steps)

    def _counted(self, stream: Iterable[object], items: list[str]) -> Iterator[tuple[int, object]]:
        for index, item in enumerate(stream):
            self._check_length(index)
            start = len(self._pieces) + 1
            yield index, item
            items.append("".join(self._pieces[start:]))

    def _item_writer(self) -> Writer:
        self._check_length(len(self._items))
        return Writer(None, (*self._steps, len(self._items)), self._ancestors)

    def _check_length(self, count: int) -> None:
        if count >= _STREAM_ITEMS:
            raise Unplain(f"a stream of more than {_STREAM_ITEMS} items", self._steps)

    def _container(self, opening: str, entries: Iterable[tuple[str | int, object]], closing: str) -> None:
        separator = ""
        self._pieces.append(opening)
        for step, item in entries:
            self._steps.append(step)
            self._pieces.append(f"{separator}{self._scalar(step)}:" if isinstance(step, str) else separator)
            self.write(item)
            self._steps.pop()
            separator = ","
        self._pieces.append(closing)

    def _scalar(self, value: Any) -> str | None:
        if isinstance(value, str):
            if not value.isascii() and value.encode(errors="ignore").decode() != value:
                raise Unplain("a string with half a surrogate pair", self._steps)
            return encode_basestring(value)
        if value is None or isinstance(value, bool):
            return "null" if value is None else str(value).lower()
        if isinstance(value, int):
            return int.__repr__(value)
        if isinstance(value, (dict, list)):
            return None
        if isinstance(value, float) or _is_instance(value, "decimal", "Decimal"):
            if not (math.isfinite(value) if isinstance(value, float) else value.is_finite()):
                found = "NaN" if "nan" in str(value).lower() else "Infinity" if value > 0 else "-Infinity"
                raise Unplain(found, self._steps)
            return float.__repr__(value) if isinstance(value, float) else str(value)
        if isinstance(value, (bytes, bytearray, memoryview)):
            return f'{{"base64":"{binascii.b2a_base64(value, newline=False).decode()}"}}'
        if isinstance(value, (datetime.date, datetime.time)):
            return f'"{_iso(value)}"'
        return self._scalar(str(value)) if _is_spelt_as_text(value) else None


def _ordinary_text(value: object) -> str | None:
    """Most results hold only JSON's own types, which the C encoder writes several times faster."""
    try:
        return _encode(value).encode().decode() if _is_ordinary(value, _ORDINARY_NESTING) else None
    except ValueError:
        # NaN, or half a surrogate pair. The walk finds its path.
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


def members(value: Any, steps: Iterable[str | int] = ()) -> list[tuple[str, object]] | None:
    """The keys and values of something that becomes a JSON object; None for anything else."""
    kind = type(value)
    if isinstance(value, Mapping):
        entries = [(_key_text(key, steps), item) for key, item in value.items()]
        if len(dict(entries)) < len(entries):
            raise Unplain("a mapping whose keys collide as strings", steps)
        return entries
    if (
        kind is list
        or isinstance(value, (type, ModuleType, enum.Enum, io.IOBase))
        or _is_spelt_as_text(value)
    ):
        return None
    if hasattr(kind, "model_fields_set") or hasattr(kind, "__fields_set__"):
        return _model_members(value)
    if hasattr(kind, "__dataclass_fields__"):
        import dataclasses

        return [(field.name, getattr(value, field.name)) for field in dataclasses.fields(value)]
    for method in ("_asdict", "to_dict"):
        if callable(getattr(kind, method, None)):
            return members(getattr(value, method)(), steps)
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


def _key_text(key: object, steps: Iterable[str | int]) -> str:
    key = key.value if isinstance(key, enum.Enum) else key
    if isinstance(key, bool) or not isinstance(key, (str, int)):
        raise Unplain("a key that is not a string", steps)
    return str(key)


def _is_instance(value: object, module: str, name: str) -> bool:
    """Without importing the module: if it is not loaded, nothing is an instance of its class."""
    return isinstance(value, getattr(sys.modules.get(module), name, ()))


def _is_spelt_as_text(value: object) -> bool:
    return (
        isinstance(value, os.PathLike)
        or _is_instance(value, "uuid", "UUID")
        or _is_instance(value, "pydantic.networks", "AnyUrl")
    )


def _iso(moment: datetime.date | datetime.time) -> str:
    """In UTC where the zone is known, and with no trailing zero in its fraction, as from JavaScript."""
    zone = ""
    if isinstance(moment, datetime.datetime) and moment.utcoffset() is not None:
        moment, zone = moment.astimezone(datetime.timezone.utc).replace(tzinfo=None), "Z"
    text = moment.isoformat()
    return (text.rstrip("0") if "." in text and getattr(moment, "tzinfo", None) is None else text) + zone
