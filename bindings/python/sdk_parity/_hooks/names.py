"""Resolves host names with no DNS query.

Each name gets an address of its own in the loopback range, from which `connect` reads the name back. So a
client that slips past `connect` stays on this machine too.
"""

import functools
import os
import socket
import threading
from collections.abc import Callable
from typing import Any

from .guard import is_active
from .patching import Hooks

LOOPBACK = "127.0.0.1"

_addresses: dict[str, str] = {}
_hosts: dict[str, str] = {}
_naming = threading.Lock()


def local_address(host: Any) -> Any:
    """What to resolve in place of `host`."""
    return _address_of(host) if host and host != LOOPBACK and is_active() else host


def host_of(address: str | bytes) -> str:
    name = os.fsdecode(address)
    return _hosts.get(name, name or "localhost")


@functools.cache
def _address_of(host: str | bytes) -> str:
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
    is_for_listening = len(rest) > 2 and rest[2] & socket.AI_PASSIVE
    if not host or host == LOOPBACK or is_for_listening or not is_active():
        return resolve(host, port, family, *rest, **named)
    return list(_resolved(resolve, _address_of(host), port, *rest[:2]))


@functools.lru_cache(typed=True)
def _resolved(resolve: Callable[..., Any], address: str, port: Any, *kind: int) -> Any:
    return resolve(address, port, socket.AF_INET, *kind)


def _gethostbyname_ex(resolve: Callable[[str], Any], host: str) -> Any:
    return (host, [], [local_address(host)]) if is_active() else resolve(host)


def _gethostbyaddr(resolve: Callable[[str], Any], address: str) -> Any:
    return (host_of(address), [], [local_address(address)]) if is_active() else resolve(address)


def _getnameinfo(resolve: Callable[..., Any], address: Any, flags: int) -> Any:
    return resolve(address, (flags | socket.NI_NUMERICHOST) & ~socket.NI_NAMEREQD if is_active() else flags)


HOOKS: Hooks = {
    # `socket.getaddrinfo` looks this up on each call, so a client that imported that by name is covered.
    "_socket:getaddrinfo": _getaddrinfo,
    "socket:gethostbyname": lambda resolve, host: resolve(local_address(host)),
    "socket:gethostbyname_ex": _gethostbyname_ex,
    "socket:gethostbyaddr": _gethostbyaddr,
    "socket:getnameinfo": _getnameinfo,
}
