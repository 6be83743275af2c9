"""Gives an operation with a `seed` the same random numbers, bytes and UUIDs in every run."""

import contextlib
import functools
import os
import random
from collections.abc import Callable, Iterator
from typing import Any

from ._patching import hook_everywhere, hook_into
from ._runs import Run, traced_run

_sources: dict[Run | None, random.Random] = {}
"""Bytes have a stream of their own, so that one more draw of jitter moves no UUID."""


@contextlib.contextmanager
def seeded(run: Run, seed: int) -> Iterator[None]:
    _install()
    before = random.getstate()
    random.seed(seed)
    _sources[run] = random.Random(f"bytes {seed}")
    try:
        yield
    finally:
        del _sources[run]
        random.setstate(before)


@functools.cache
def _install() -> None:
    # `uuid`, `secrets` and `SystemRandom` all draw from this.
    hook_everywhere([(os.urandom, _urandom)])
    hook_into(random.Random, "seed", _seed)


def _source() -> random.Random | None:
    return _sources.get(traced_run()) if _sources else None


def _urandom(real: Callable[[int], bytes], size: int) -> bytes:
    source = _source()
    return source.randbytes(size) if source and size > 0 else real(size)


def _seed(real: Callable[..., None], generator: random.Random, a: Any = None, version: int = 2) -> None:
    source = _source()
    real(generator, source.getrandbits(128) if source and a is None else a, version)
