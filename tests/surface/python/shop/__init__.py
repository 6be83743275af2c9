"""An SDK that sends nothing. Its methods return what they were given, most of them as its `repr`."""

from importlib import import_module

_LAZY = {"Orders": "shop.resources"}


def version(prefix: str) -> str:
    return f"{prefix}1"


def __getattr__(name: str) -> object:
    if name not in _LAZY:
        raise AttributeError(name)
    return getattr(import_module(_LAZY[name]), name)
