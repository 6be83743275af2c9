"""The native calls, with their JSON text made and read."""

import json
from typing import Any

from .. import _native

_encode = json.JSONEncoder(ensure_ascii=False).encode
# The native side writes one value and no space around it, which `json.loads` would search for.
_decode = json.JSONDecoder().raw_decode


def dumps(value: object) -> str:
    """JSON for text of our own, in which half a surrogate pair is not worth a failure."""
    return _encode(value).encode(errors="replace").decode()


def loads(answer: str) -> Any:
    return _decode(answer)[0]


def call(name: str, argument: object = None) -> Any:
    return call_with_text(name, dumps(argument))


def call_with_text(name: str, argument: str) -> Any:
    return loads(_native.call(name, argument))
