"""Libraries with sockets or a resolver of their own, which the hooks in `socket` would not see."""

import functools
import socket
import sys
from collections.abc import Callable
from typing import Any

from .._native import ParityError
from .._runtime.runs import current_run
from .guard import is_active, refuse
from .names import local_address
from .patching import Hooks

_GEVENT = (
    "sdk-parity cannot run under gevent, which replaces the sockets and threads that it watches\n"
    "  help: do not call `gevent.monkey.patch_all()` in this process. "
    "Run the half with `parity run`, or in a test run of its own."
)


def refuse_gevent() -> None:
    if (monkey := sys.modules.get("gevent.monkey")) and monkey.is_anything_patched():
        raise ParityError(_GEVENT)


def _patch_by_gevent(patch: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if not is_active():
        return patch(*args, **kwargs)
    if run := current_run():
        run.crash(_GEVENT, "")
    raise ParityError(_GEVENT)


def _refused(what: str, real: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    if is_active():
        raise refuse(what)
    return real(*args, **kwargs)


def _getaddrinfo(resolve: Callable[..., Any], resolver: object, host: Any, *args: Any, **kwargs: Any) -> Any:
    if is_active() and len(args) < 2:
        kwargs["family"] = socket.AF_INET
    return resolve(resolver, local_address(host), *args, **kwargs)


def _sock_connect(connect: Callable[..., Any], loop: object, sock: socket.socket, address: Any) -> Any:
    is_named = sock.family == socket.AF_INET
    return connect(loop, sock, (local_address(address[0]), address[1]) if is_named else address)


async def _create_connection(
    create: Callable[..., Any],
    loop: object,
    factory: object,
    host: Any = None,
    port: Any = None,
    **options: Any,
) -> Any:
    """Connects through a socket of Python's, which is steered."""
    if host is None or not is_active():
        return await create(loop, factory, host, port, **options)
    if options.get("ssl") and options.get("server_hostname") is None:
        options["server_hostname"] = host
    return await create(loop, factory, sock=socket.create_connection((host, port)), **options)


def _refusing(what: str, owner: str, *names: str) -> Hooks:
    return {f"{owner}.{name}": functools.partial(_refused, what) for name in names}


HOOKS: Hooks = {
    # aiodns, which aiohttp uses whenever it is installed, is built on pycares.
    "pycares:Channel.getaddrinfo": _getaddrinfo,
    "pycares:Channel.gethostbyname": _getaddrinfo,
    **_refusing("a DNS query", "pycares:Channel", "query", "search", "gethostbyaddr", "getnameinfo"),
    "uvloop:Loop.getaddrinfo": _getaddrinfo,
    "uvloop:Loop.sock_connect": _sock_connect,
    "uvloop:Loop.create_connection": _create_connection,
    **_refusing("a UDP or Unix socket of uvloop", "uvloop:Loop", "create_datagram_endpoint"),
    **_refusing("a UDP or Unix socket of uvloop", "uvloop:Loop", "create_unix_connection"),
    **_refusing("a socket of gevent", "gevent.socket:socket", "connect", "connect_ex", "sendto"),
    **{f"gevent.monkey:patch_{part}": _patch_by_gevent for part in ("all", "socket", "ssl", "thread")},
}
