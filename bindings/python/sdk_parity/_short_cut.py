"""A short cut for blocking clients: their own bytes are handed to the loopback in memory.

The socket is left unconnected, and keeps what is written until the client reads. On any other use of it,
any other traffic, or the end of the operation, it connects after all and sends what it has kept.
"""

import _socket
import contextvars
import functools
import os
import socket
import sys
import threading
import weakref
from collections.abc import Callable
from typing import Any

from . import _native
from ._calls import call
from ._runs import Run, context, current_run, running

_SOCKET = socket.socket
_LARGEST_REQUEST = 1 << 18
_POLLS_OF_POOLS = {"is_socket_readable", "poll_wait_for_socket"}
"""The functions in which httpcore and urllib3 look whether an idle connection is still open."""
_NEED_NO_CONNECTION = {"getblocking", "gettimeout", "makefile", "setblocking", "setsockopt", "settimeout"}


class _Dial:
    """A connection that a client believes it has."""

    __slots__ = ("host", "kind", "port", "run", "written")

    def __init__(self, run: Run, host: str, port: int) -> None:
        self.run = run
        self.host = host
        self.port = port
        self.kind: Any = _SOCKET
        """The socket's own class."""
        self.written = bytearray()


_IS_ON = not os.environ.get("PARITY_NO_SHORT_CUT")
_lock = threading.RLock()
_dials: "weakref.WeakKeyDictionary[Any, _Dial]" = weakref.WeakKeyDictionary()
_unheard: Any = None
"""The socket that has connected or written since its last reply. There is one at most, to keep the order."""


def defer(sock: socket.socket, run: Run, host: str, port: int) -> bool:
    """Stands in for `connect`, and tells whether it has."""
    global _unheard
    with _lock:
        flush()
        if not (_IS_ON and host in run.short_cut_hosts and type(sock) is _SOCKET and sock.gettimeout() != 0):
            return False
        _dials[sock], _unheard = _Dial(run, host, port), sock
        sock.__class__ = _DEFERRED_SOCKET
        return True


def secure(sock: Any, wrap: Callable[[], Any]) -> Any:
    """Calls `wrap`, which puts TLS around `sock`. A deferred connection stays so."""
    global _unheard
    with _lock:
        if sock is _unheard and type(sock) is _DEFERRED_SOCKET and not _dials[sock].written:
            dial = _restore(sock)
            secured = _unheard = wrap()
            dial.kind, _dials[secured] = type(secured), dial
            # httpcore asks this object which protocol was agreed on. The socket has the same methods.
            secured.__class__, secured._sslobj = _deferred(dial.kind), weakref.proxy(secured)
            return secured
    return wrap()


def flush() -> None:
    """Lets the loopback hear what has been kept from it, before it hears anything else."""
    if _unheard is not None:
        with _lock:
            _connect(_unheard)


def end(run: Run) -> None:
    with _lock:
        run.short_cut_hosts = ()
        if _unheard is not None and _dials[_unheard].run is run:
            _connect(_unheard)
            call("catch_up")


def _restore(sock: Any) -> _Dial:
    global _unheard
    dial = _dials.pop(sock)
    sock.__class__ = dial.kind
    if dial.kind is not _SOCKET:
        sock._sslobj = None
    if sock is _unheard:
        _unheard = None
    return dial


def _connect(sock: Any) -> None:
    with _lock:
        if sock is not None and sock in _dials:
            # In the name of whoever dialled, whichever thread this is.
            contextvars.Context().run(_make_good, sock, _restore(sock))


def _make_good(sock: socket.socket, dial: _Dial) -> None:
    context.set(dial.run)
    timeout = sock.gettimeout()
    sock.settimeout(None)
    try:
        # Or it would wait for the handshake's last acknowledgement, and what was sent in time would be late.
        sock.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        sock.connect((dial.host, dial.port))
        sock.sendall(dial.written)
    except (OSError, _native.ParityError) as error:
        call("escape", [dial.run.id, f"a request to {dial.host} did not reach the loopback: {error}"])
    finally:
        sock.settimeout(timeout)


def _keep(sock: Any, data: Any) -> int | None:
    """Tells how many bytes it has kept; none if they must be sent."""
    global _unheard
    size = memoryview(data).nbytes
    with _lock:
        if sock is not _unheard:
            flush()
        dial = _dials.get(sock)
        if not (dial and dial.run.short_cut_hosts and dial.run is current_run()):
            return None
        if len(dial.written) + size > _LARGEST_REQUEST:
            return None
        dial.written += data
        _unheard = sock
        return size


def _reply(sock: Any, room: int) -> bytes | None:
    global _unheard
    with _lock:
        dial = _dials.get(sock)
        if sock is not _unheard or not dial or not dial.run.short_cut_hosts or room <= 0:
            return b"" if _is_hung_up(sock) else None
        is_secure = dial.kind is not _SOCKET
        reply = _native.exchange(dial.run.id, is_secure, dial.host, dial.port, bytes(dial.written), room)
        if reply is not None:
            dial.written.clear()
            _unheard = None
        return reply


def _is_hung_up(sock: Any) -> bool:
    """As the loopback does with idle connections, when their operation ends."""
    dial = _dials.get(sock)
    return dial is not None and sock is not _unheard and dial.run.outcome is not None


def _connected(name: str, sock: Any, *args: Any, **kwargs: Any) -> Any:
    _connect(sock)
    return getattr(super(_Deferred, sock) if isinstance(sock, _Deferred) else sock, name)(*args, **kwargs)


class _Deferred:
    """What a deferred socket does without connecting."""

    __slots__ = ()

    def send(self, data: Any, *flags: Any, **named: Any) -> Any:
        size = None if flags or named else _keep(self, data)
        return _connected("send", self, data, *flags, **named) if size is None else size

    def sendall(self, data: Any, *flags: Any, **named: Any) -> None:
        if flags or named or _keep(self, data) is None:
            _connected("sendall", self, data, *flags, **named)

    def recv(self, *args: Any, **named: Any) -> Any:
        reply = _reply(self, args[0]) if len(args) == 1 and not named else None
        return _connected("recv", self, *args, **named) if reply is None else reply

    def recv_into(self, buffer: Any, *more: Any, **named: Any) -> Any:
        with memoryview(buffer) as whole, whole.cast("B") as view:
            if not (more or named) and (reply := _reply(self, len(view))) is not None:
                view[: len(reply)] = reply
                return len(reply)
        return _connected("recv_into", self, buffer, *more, **named)

    def fileno(self: Any) -> Any:
        # To them a socket that never connected has hung up, so they open another, which is deferred too.
        if self is not _unheard and sys._getframe(1).f_code.co_name in _POLLS_OF_POOLS:
            return _socket.socket.fileno(self)
        return _connected("fileno", self)

    def close(self: Any) -> None:
        with _lock:
            if self is _unheard:
                _connect(self)
            # It stays open for as long as a file that was made of it.
            _SOCKET.close(self)
            if _socket.socket.fileno(self) < 0 and self in _dials:
                _restore(self)

    def __repr__(self: Any) -> str:
        return _socket.socket.__repr__(self)


@functools.cache
def _deferred(kind: type) -> type[socket.socket]:
    def forward(name: str) -> Callable[..., Any]:
        return lambda *args, **kwargs: _connected(name, *args, **kwargs)

    public = {name for name in dir(kind) if name[0] != "_" and callable(getattr(kind, name))}
    methods = {name: forward(name) for name in public - _NEED_NO_CONNECTION - set(vars(_Deferred))}
    if "selected_alpn_protocol" in methods:
        # None is ever offered.
        methods["selected_alpn_protocol"] = lambda _: None
    return type(kind.__name__, (_Deferred, kind), {**methods, "__slots__": ()})


def _leave_to_the_parent() -> None:
    """What a forked child said to its own copy of the loopback, nobody would judge."""
    global _lock, _unheard
    _lock, _unheard = threading.RLock(), None
    for run in running:
        run.short_cut_hosts = ()


_DEFERRED_SOCKET = _deferred(_SOCKET)
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_leave_to_the_parent)
