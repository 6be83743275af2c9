"""The socket hook. Every HTTP client in pure Python ends in `socket.socket`, so this one place steers
connections to the loopback and refuses the rest."""

import _socket
import errno
import functools
import os
import socket
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import _short_cut
from ._calls import call
from ._patching import hook_into
from ._runs import Run, current_run, report_untraceable, running, traced_run

LOOPBACK = "127.0.0.1"
_INTERNET = (socket.AF_INET, socket.AF_INET6)
# `sock.family` and `sock.type` look up an enum each time, and the hooks ask on every write.
_family, _type = (vars(_socket.socket)[name].__get__ for name in ("family", "type"))

# A name is "resolved" to an address of its own in the loopback range, from which `connect` reads the
# name back. So no DNS query is made, and a client that slips past `connect` stays on this machine.
_addresses: dict[str, str] = {}
_hosts: dict[str, str] = {}
_naming = threading.Lock()
_openers: dict[int, Run] = {}
"""By loopback port, the run that it was opened for."""
_adopted: set[tuple[int, int]] = set()
_pairs: "weakref.WeakSet[socket.socket]" = weakref.WeakSet()
_pairing = threading.local()


def install() -> None:
    # `socket.getaddrinfo` looks this up on each call, so a client that imported that by name is covered.
    hook_into(_socket, "getaddrinfo", _getaddrinfo)
    hook_into(socket, "gethostbyname", _gethostbyname)
    hook_into(socket, "socketpair", _socketpair)
    hook_into(socket.socket, "connect", _connect)
    hook_into(socket.socket, "connect_ex", _connect_ex)
    for name in ("send", "sendall", "sendmsg"):
        if hasattr(socket.socket, name):
            hook_into(socket.socket, name, hooked_send)


def is_active() -> bool:
    return bool(running or current_run())


@functools.cache
def _stand_in(host: str | bytes) -> str:
    name = (host if isinstance(host, bytes) else host.encode("idna")).decode("latin-1")
    with _naming:
        if name not in _addresses and name not in _hosts:
            number = len(_addresses)
            _addresses[name] = f"127.{77 + number // 62500}.{number // 250 % 250}.{1 + number % 250}"
            _hosts[_addresses[name]] = name
    return _addresses.get(name, name)


def _getaddrinfo(
    resolve: Callable[..., Any], host: Any, port: Any, family: int = 0, *rest: Any, **named: Any
) -> Any:
    is_for_listening = len(rest) > 2 and rest[2] & _socket.AI_PASSIVE
    if not host or host == LOOPBACK or is_for_listening or not is_active():
        return resolve(host, port, family, *rest, **named)
    return list(_stand_in_for(resolve, host, port, *rest[:2]))


@functools.lru_cache(typed=True)
def _stand_in_for(resolve: Callable[..., Any], host: Any, port: Any, *kind: int) -> Any:
    return resolve(_stand_in(host), port, socket.AF_INET, *kind)


def _gethostbyname(resolve: Callable[[str], str], host: str) -> str:
    return _stand_in(host) if host and host != LOOPBACK and is_active() else resolve(host)


def _socketpair(make: Callable[..., Any], *args: Any, **kwargs: Any) -> Any:
    """On Windows a pair is a TCP connection, and every event loop makes one."""
    _pairing.is_under_way = True
    try:
        pair = make(*args, **kwargs)
    finally:
        _pairing.is_under_way = False
    _pairs.update(pair)
    return pair


def _connect(connect: Callable[..., None], sock: socket.socket, address: Any) -> None:
    # `socket` and urllib3 each have a function of this name. Its socket is new, so nothing can bypass it yet.
    run = current_run() if sys._getframe(2).f_code.co_name == "create_connection" else None
    if not (
        run and run.short_cut_hosts and _is_tcp(sock) and _short_cut.defer(sock, run, *_dialled(address))
    ):
        connect(sock, _steer(sock, address))


def _connect_ex(connect: Callable[..., int], sock: socket.socket, address: Any) -> int:
    try:
        return connect(sock, _steer(sock, address))
    except ConnectionRefusedError:
        return errno.ECONNREFUSED


def _steer(sock: socket.socket, address: Any) -> Any:
    if not is_active() or _type(sock) != socket.SOCK_STREAM or getattr(_pairing, "is_under_way", False):
        return address
    if _family(sock) not in _INTERNET:
        # Test runners talk to their parents through such sockets.
        if run := traced_run():
            call("escape", [run.id, f"a connection to the socket {address!r} was refused"])
            raise _refusal(repr(address))
        return address
    host, port = _dialled(address)
    _short_cut.flush()
    if not (run := current_run()):
        report_untraceable(f"a connection to {host}:{port}")
    # A forked child has only a copy of the loopback, which nobody judges.
    elif run.process == os.getpid() and (local_port := call("route", [run.id, host, port])):
        _openers[local_port], run.short_cut_hosts = run, ()
        return (LOOPBACK if _family(sock) == socket.AF_INET else f"::ffff:{LOOPBACK}", local_port)
    raise _refusal(f"{host}:{port}")


def _dialled(address: Any) -> tuple[str, int]:
    name = os.fsdecode(address[0])
    return _hosts.get(name, name or "localhost"), address[1]


def _is_tcp(sock: socket.socket) -> bool:
    return _family(sock) in _INTERNET and _type(sock) == socket.SOCK_STREAM


def _refusal(place: str) -> ConnectionRefusedError:
    return ConnectionRefusedError(errno.ECONNREFUSED, f"sdk-parity refused a connection to {place}")


def hooked_send(send: Callable[..., Any], sock: socket.socket, *args: Any, **kwargs: Any) -> Any:
    if is_active() and _is_tcp(sock):
        _short_cut.flush()
        _credit(current_run(), sock)
    return send(sock, *args, **kwargs)


def _credit(run: Run | None, sock: socket.socket) -> None:
    """Pools share connections, so it is the writer who owns a request, and not whoever connected."""
    try:
        host, port = sock.getpeername()[:2]
    except OSError:
        return
    opener = _openers.get(port) if host.endswith(LOOPBACK) else None
    if opener is None:
        if run and traced_run() and sock not in _pairs:
            why = "that connection was opened outside the operation"
            call("escape", [run.id, f"a write to {host}:{port} was refused: {why}"])
            raise _refusal(f"{host}:{port}")
    elif run is None:
        report_untraceable("a request on a pooled connection")
        raise _refusal("the loopback")
    elif opener is not run or _adopted:
        link = (port, sock.getsockname()[1])
        if opener is not run or link in _adopted:
            _adopted.add(link)
            run.short_cut_hosts = ()
            call("adopt", [run.id, *link])
