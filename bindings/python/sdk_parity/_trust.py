"""Puts off reading a bundle of certificates until a real server is to be verified.

httpx reads its bundle for each new client and requests for each connection, which costs several times all
the rest of an operation. Within operations it is never used, since `_tls` takes over the handshake.
"""

import os
import ssl
import weakref
from collections.abc import Callable
from typing import Any

from ._patching import hook_into
from ._runs import running

_load = ssl.SSLContext.load_verify_locations
_sound: set[object] = set()
"""The bundles that have been read once. Any other may be broken, and the client must hear of that."""
_put_off: "weakref.WeakKeyDictionary[ssl.SSLContext, set[tuple[str, str | None]]]" = (
    weakref.WeakKeyDictionary()
)


def install() -> None:
    hook_into(ssl.SSLContext, "load_verify_locations", _load_locations)
    hook_into(ssl.SSLContext, "set_default_verify_paths", _load_defaults)
    # Every handshake starts with one of the first two.
    for name in ("_wrap_socket", "_wrap_bio", "cert_store_stats", "get_ca_certs"):
        hook_into(ssl.SSLContext, name, _use)


def _load_locations(
    load: Callable[..., None],
    context: ssl.SSLContext,
    cafile: Any = None,
    capath: Any = None,
    cadata: Any = None,
) -> None:
    is_file_alone = capath is None and cadata is None
    _now_or_later(
        lambda: load(context, cafile, capath, cadata), context, cafile if is_file_alone else None, None
    )


def _load_defaults(load: Callable[..., None], context: ssl.SSLContext) -> None:
    # As the environment names them now, and not when they are read.
    paths = ssl.get_default_verify_paths()
    _now_or_later(lambda: load(context), context, paths.cafile, paths.capath)


def _now_or_later(load: Callable[[], None], context: ssl.SSLContext, file: Any, folder: str | None) -> None:
    if not (running and isinstance(file, str) and os.path.isabs(file) and os.path.isfile(file)):
        return load()
    status = os.stat(file)
    bundle = (file, folder, status.st_size, status.st_mtime_ns)
    if bundle in _sound:
        return _put_off.setdefault(context, set()).add((file, folder))
    load()
    return _sound.add(bundle)


def _use(use: Callable[..., Any], context: ssl.SSLContext, /, *args: Any, **kwargs: Any) -> Any:
    # Dropped only afterwards, so that another thread's handshake does not start without them.
    for file, folder in list(_put_off.get(context, ())):
        _load(context, file, folder)
    _put_off.pop(context, None)
    return use(context, *args, **kwargs)
