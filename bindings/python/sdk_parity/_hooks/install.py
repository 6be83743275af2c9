"""Installs the hooks for a run, and restores everything after the last one."""

import _thread
import os
import threading
from collections.abc import Callable
from typing import TypeVar

from .._native import ParityError
from . import clock, libraries, names, processes, seed, sockets, threads, tls, trust, uncaught
from .environment import refuse_native_clients
from .guard import Children, Guard
from .patching import Patches
from .timeline import real_sleep

Loaded = TypeVar("Loaded")

_GUARDING = (sockets, names, tls, trust, threads, uncaught, processes, libraries)
GUARD = (
    Patches({place: hook for each in _GUARDING for place, hook in each.HOOKS.items()}),
    processes.EXIT_PATCHES,
)
_LEFTOVER_POLL = 0.05


class _Installed:
    lock = threading.RLock()
    runs = 0
    users_no_proxy: str | None = None
    is_awaiting_leftovers = False


def install_hooks() -> Callable[[], None]:
    """For a suite, a `verify` or the life of a worker. Runs may overlap. Call the result once, at the end."""
    with _Installed.lock:
        if not _Installed.runs:
            _Installed.users_no_proxy = os.environ.get("no_proxy")
        Children.prepare()
        apply_guard()
        _Installed.runs += 1
    return _restore


def apply_guard() -> None:
    """Also before each operation, since the user's own fixtures may have patched the same places."""
    libraries.refuse_gevent()
    for patches in GUARD:
        patches.apply()
    # A proxy from the environment would be a host like any other.
    if os.environ.get("no_proxy") != "*":
        os.environ["no_proxy"] = "*"


def load_guarded(load: Callable[[], Loaded]) -> Loaded:
    """For a process of our own: installs the hooks for good, and then imports the half."""
    install_hooks()
    Guard.owns_process = True
    if "PARITY_IS_ISOLATED" in os.environ:
        refuse_native_clients()
    try:
        return load()
    finally:
        Children.read_reports()
        if Guard.unclaimed:
            raise ParityError(
                f"while the half was imported, {Guard.unclaimed[0]}\n"
                "  help: a half may connect only during an operation, and only to the hosts in `config`. "
                "Build clients in `client`. Talk to a helper program through its stdin and stdout."
            )


def _restore() -> None:
    with _Installed.lock:
        _Installed.runs -= 1
        if _Installed.runs:
            return
        for patches in (*clock.PATCHES, *seed.PATCHES):
            patches.undo()
        if os.environ.get("no_proxy") == "*":
            del os.environ["no_proxy"]
            if _Installed.users_no_proxy is not None:
                os.environ["no_proxy"] = _Installed.users_no_proxy
        if not _Installed.is_awaiting_leftovers and not _remove_guard():
            _thread.start_new_thread(_remove_guard_later, ())


def _remove_guard() -> bool:
    """Not while work that an operation left behind could still reach a real host."""
    with _Installed.lock:
        _Installed.is_awaiting_leftovers = not _Installed.runs and threads.has_leftovers()
        if not _Installed.runs and not _Installed.is_awaiting_leftovers:
            for patches in GUARD:
                patches.undo()
        return not _Installed.is_awaiting_leftovers


def _remove_guard_later() -> None:
    while not _remove_guard():
        real_sleep(_LEFTOVER_POLL)
