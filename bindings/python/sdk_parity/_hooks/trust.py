"""Puts off reading a bundle of certificates until a real server is to be verified.

httpx reads its bundle for each new client and requests for each connection, which costs several times all
the rest of an operation. Within operations it is never used, since `tls.py` takes over the handshake.
"""

import _ssl
import functools
import os
import ssl
import weakref
from collections.abc import Callable
from typing import Any

from .._runtime.runs import running
from .patching import Hooks

_USES = ("_wrap_socket", "_wrap_bio", "cert_store_stats", "get_ca_certs")
"""Every handshake starts with one of the first two."""
_known_good: set[object] = set()
"""The bundles that have been read once. Any other may be broken, and the client must hear of that."""
_deferred: "weakref.WeakKeyDictionary[ssl.SSLContext, set[tuple[str, str | None]]]" = (
    weakref.WeakKeyDictionary()
)


def _load_locations(
    load: Callable[..., None],
    context: ssl.SSLContext,
    cafile: Any = None,
    capath: Any = None,
    cadata: Any = None,
) -> None:
    can_wait = cadata is None and (capath is None or (isinstance(capath, str) and os.path.isabs(capath)))
    _now_or_later(
        lambda: load(context, cafile, capath, cadata), context, cafile if can_wait else None, capath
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
    if bundle in _known_good:
        # On the context itself, which may outlive the hooks.
        vars(context).update({name: functools.partial(_use, weakref.ref(context), name) for name in _USES})
        return _deferred.setdefault(context, set()).add((file, folder))
    load()
    return _known_good.add(bundle)


def _use(reference: Callable[[], Any], name: str, /, *args: Any, **kwargs: Any) -> Any:
    context = reference()
    # Dropped only afterwards, so that another thread's handshake does not start without them.
    for file, folder in list(_deferred.get(context, ())):
        _ssl._SSLContext.load_verify_locations(context, file, folder)
    _deferred.pop(context, None)
    return getattr(type(context), name)(context, *args, **kwargs)


HOOKS: Hooks = {
    "ssl:SSLContext.load_verify_locations": _load_locations,
    "ssl:SSLContext.set_default_verify_paths": _load_defaults,
}
