"""Installs every hook, once. Outside operations they do nothing."""

import os
import sys
import threading
import traceback
from collections.abc import Callable
from types import ModuleType
from typing import NoReturn

from . import _sockets, _threads, _tls, _trust
from ._patching import hook_into
from ._runs import traced_run

_installing = threading.Lock()
_installed_in: int | None = None


def install() -> None:
    global _installed_in
    with _installing:
        if _installed_in is None:
            _installed_in = os.getpid()
            _sockets.install()
            _tls.install()
            _trust.install()
            _threads.install()
            _hook_exit()


def _hook_exit() -> None:
    """Also where a module has imported it by name: nothing can run after the real one."""
    real = os._exit
    hook_into(os, "_exit", _exit)
    for module in list(sys.modules.values()):
        # Not `vars`, which would load a lazy module.
        names = object.__getattribute__(module, "__dict__") if issubclass(type(module), ModuleType) else {}
        names.update({name: os._exit for name, value in list(names.items()) if value is real})


def _exit(leave: Callable[[int], NoReturn], status: int) -> NoReturn:
    """`os._exit(0)` in a handler would end a test run early, and green. A forked child may use it."""
    if (run := traced_run()) and os.getpid() == _installed_in:
        run.crash(f"the operation called os._exit({status})", "".join(traceback.format_stack(limit=6)[:-2]))
        raise SystemExit(status)
    leave(status)
