"""Gives an operation with a `seed` the same random numbers, bytes and UUIDs in every run."""

import contextlib
import os
import random
from collections.abc import Callable, Iterator
from typing import Any

from .._runtime.runs import Run, traced_run
from .patching import Patches, ReferencePatches

_sources: dict[Run | None, random.Random] = {}
"""Bytes have a stream of their own, so that one more draw of jitter moves no UUID."""


@contextlib.contextmanager
def seeded(run: Run, seed: int) -> Iterator[None]:
    for patches in PATCHES:
        patches.apply()
    before = random.getstate()
    random.seed(seed)
    _sources[run] = random.Random(f"bytes {seed}")
    try:
        yield
    finally:
        del _sources[run]
        random.setstate(before)


def _source() -> random.Random | None:
    return _sources.get(traced_run()) if _sources else None


def _urandom(real: Callable[[int], bytes], size: int) -> bytes:
    source = _source()
    return source.randbytes(size) if source and size > 0 else real(size)


def _seed(real: Callable[..., None], generator: random.Random, a: Any = None, version: int = 2) -> None:
    source = _source()
    real(generator, source.getrandbits(128) if source and a is None else a, version)


# `uuid`, `secrets` and `SystemRandom` all draw from `os.urandom`, which is defined in `posix` or `nt`.
PATCHES = (ReferencePatches({f"{os.name}:urandom": _urandom}), Patches({"random:Random.seed": _seed}))
