"""The native calls, with their JSON text made and read."""

import json
from typing import Any

from . import _native

_encode = json.JSONEncoder(ensure_ascii=False).encode


def dumps(value: object) -> str:
    """JSON for text of our own, in which half a surrogate pair is not worth a failure."""
    return _encode(value).encode(errors="replace").decode()


def call(name: str, argument: object = None) -> Any:
    return json.loads(_native.call(name, dumps(argument)))
