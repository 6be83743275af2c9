"""The socket hook. Every HTTP client in pure Python ends in `socket.socket`, so this one place steers
connections to the loopback and refuses the rest."""

import _socket
import errno
import socket
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

from .._runtime.calls import call
from .._runtime.runs import Run, current_run, traced_run
from .guard import is_active, is_child, refusal, refuse
from .names import LOOPBACK, host_of, local_address
from .patching import Hooks

_INTERNET = (socket.AF_INET, socket.AF_INET6)
# `sock.family` and `sock.type` look up an enum each time, and the hooks ask on every write.
_family, _type = (vars(_socket.socket)[name].__get__ for name in ("family", "type"))

_openers: dict[int, Run] = {}
"""By loopback port, the run that it was opened for."""
_adopted: set[tuple[int, int]] = set()
_pairs: "weakref.WeakSet[socket.socket]" = weakref.WeakSet()
_pairing = threading.local()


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
    connect(sock, _steer(sock, address))


def _connect_ex(connect: Callable[..., int], sock: socket.socket, address: Any) -> int:
    try:
        return connect(sock, _steer(sock, address))
    except ConnectionRefusedError:
        return errno.ECONNREFUSED


def _steer(sock: socket.socket, address: Any) -> Any:
    if not is_active() or getattr(_pairing, "is_under_way", False):
        return address
    if _family(sock) not in _INTERNET:
        # Test runners talk to their parents through such sockets, and multiprocessing to its fork server.
        if _type(sock) == socket.SOCK_STREAM and traced_run() and not _is_fork_server(address):
            raise refuse(f"a connection to the socket {address!r}")
        return address
    if _type(sock) != socket.SOCK_STREAM:
        # This sends nothing yet.
        return (_in_family(sock, local_address(address[0])), address[1])
    host, port = host_of(address[0]), address[1]
    what = f"a connection to {host}:{port}"
    if is_child() or not (run := current_run()):
        raise refuse(what)
    if not (local_port := call("route", [run.id, host, port])):
        raise refusal(what)
    _openers[local_port] = run
    return (_in_family(sock, LOOPBACK), local_port)


def _in_family(sock: socket.socket, address: str) -> str:
    return address if _family(sock) == socket.AF_INET else f"::ffff:{address}"


def _is_fork_server(address: object) -> bool:
    server = getattr(sys.modules.get("multiprocessing.forkserver"), "_forkserver", None)
    return address == getattr(server, "_forkserver_address", None)


def _send(send: Callable[..., Any], sock: socket.socket, *args: Any, **kwargs: Any) -> Any:
    if is_active() and _family(sock) in _INTERNET:
        if _type(sock) != socket.SOCK_STREAM:
            host, port, *_ = args[-1] if len(args) > 1 and isinstance(args[-1], tuple) else sock.getpeername()
            raise refuse(f"a UDP packet to {host_of(host.removeprefix('::ffff:'))}:{port}")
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
            raise refuse(f"a write to {host}:{port}", "that connection was opened outside the operation")
    elif run is None or is_child():
        raise refuse("a request on a pooled connection")
    elif opener is not run or _adopted:
        link = (port, sock.getsockname()[1])
        if opener is not run or link in _adopted:
            _adopted.add(link)
            call("adopt", [run.id, *link])


HOOKS: Hooks = {
    "socket:socketpair": _socketpair,
    "socket:socket.connect": _connect,
    "socket:socket.connect_ex": _connect_ex,
    **{f"socket:socket.{name}": _send for name in ("send", "sendall", "sendto", "sendmsg")},
    "ssl:SSLSocket.send": _send,
    "ssl:SSLSocket.write": _send,
}
