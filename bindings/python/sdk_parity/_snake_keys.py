"""Renames an SDK's own result keys, so that one expectation fits a camelCase and a snake_case twin."""

import functools
import io
from collections.abc import AsyncIterator, Awaitable, Iterable, Mapping, Sequence
from typing import Any

from ._runtime.calls import call
from ._runtime.plain import NotJson, SetItems, is_async_stream, is_root_model, is_set, members


def snake_keys(value: object, keep: Iterable[str] = ()) -> Any:
    """A copy of a value, an awaitable or a stream, with every key in snake case.

    Args:
        value: What the SDK returned.
        keep: Keys, in either spelling, whose values are users' data: the key is renamed, and nothing
            inside it.
    """
    return _rename(value, frozenset(map(_snake, [keep] if isinstance(keep, str) else keep)), ())


@functools.lru_cache(maxsize=4096)
def _snake(key: str) -> str:
    return str(call("snake_case", key))


def _rename(value: Any, kept: frozenset[str], ancestors: tuple[int, ...]) -> Any:
    """What cannot be renamed is passed on, for the plain form to accept or refuse."""
    if (
        isinstance(value, (str, int, float, bytes, bytearray, memoryview, NotJson, io.IOBase))
        or id(value) in ancestors
    ):
        return value

    def inner(child: object) -> Any:
        return _rename(child, kept, (*ancestors, id(value)))

    async def awaited() -> Any:
        return _rename(await value, kept, ancestors)

    async def streamed() -> AsyncIterator[Any]:
        async for item in value:
            yield inner(item)

    if isinstance(value, Awaitable):
        return awaited()
    if is_root_model(value):
        return inner(value.root)
    if (entries := members(value)) is not None:
        renamed = {_snake(key): item if _snake(key) in kept else inner(item) for key, item in entries}
        if len(renamed) < len(entries):
            return NotJson("an object with two keys that are one in snake case")
        return renamed
    if is_set(value):
        return SetItems(map(inner, value))
    if is_async_stream(value):
        return streamed()
    if isinstance(value, Iterable) and not isinstance(value, Mapping):
        return list(map(inner, value)) if isinstance(value, Sequence) else map(inner, value)
    return value
