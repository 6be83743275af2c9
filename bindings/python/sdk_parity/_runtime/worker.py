"""Runs a half file under the command: `python -m sdk_parity._runtime.worker FILE [NAME]`."""

import atexit
import contextlib
import importlib.util
import os
import sys
from typing import Any, BinaryIO

from .. import _native
from .._half import Half
from .._hooks.install import load_guarded
from .blame import stack_of
from .calls import call_with_text, dumps
from .operation import options_of, perform, settle
from .runs import LateRequests
from .sources import imported_files
from .supervisor import Series, supervise

_MARK = b"\x1e"
"""Sets our messages apart from whatever was printed before the pipes were taken."""


def main() -> None:
    orders, answers = _take_pipes()
    status = 1
    try:
        half = load_guarded(lambda: _load_half(*sys.argv[1:3]))
        supervise(_serve(half, orders, answers))
        status = 0
    except _native.ParityError as error:
        print(error, file=sys.stderr)
    except BaseException as error:
        print(stack_of(error), file=sys.stderr)
    # A normal exit would wait for every thread that an SDK has left behind.
    LateRequests.is_watched = False
    atexit._run_exitfuncs()
    with contextlib.suppress(OSError, ValueError):
        sys.stdout.flush()
        sys.stderr.flush()
    os._exit(status)


def _take_pipes() -> tuple[BinaryIO, BinaryIO]:
    """From here on the half reads nothing from stdin, and what it prints goes to stderr."""
    orders, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return orders, answers


def _load_half(file: str, attribute: str = "half") -> Half[Any]:
    folder = os.path.dirname(os.path.abspath(file))
    names = [os.path.splitext(os.path.basename(file))[0]]
    sys.path.insert(0, folder)
    # As pytest does, a file inside a package is imported as part of it.
    while os.path.isfile(os.path.join(folder, "__init__.py")) and os.path.basename(folder).isidentifier():
        folder, package = os.path.split(folder)
        names.insert(0, package)
    if len(names) > 1:
        sys.path[0] = folder
    spec = importlib.util.spec_from_file_location(".".join(names), file)
    if spec is None:
        raise _native.ParityError(f"{file} is not a Python file")
    module = importlib.util.module_from_spec(spec)
    sys.modules.setdefault(spec.name, module)
    # From source: cached bytecode goes by whole seconds, and can miss a quick edit.
    with open(file, "rb") as source:
        exec(compile(source.read(), file, "exec"), vars(module))
    half = getattr(module, attribute, None)
    if not isinstance(half, Half):
        raise _native.ParityError(f"{file} has no half: write `{attribute} = Half(client=…)`")
    return half


def _serve(half: Half[Any], orders: BinaryIO, answers: BinaryIO) -> Series[None]:
    def send(message: str) -> None:
        answers.write(_MARK + message.encode() + b"\n")
        answers.flush()

    options = options_of(half)
    LateRequests.is_watched = True
    send(_native.call("hello", dumps([half._profile(), imported_files(half._file, half._globals)])))
    for line in orders:
        order = call_with_text("receive", f"[{line.decode()},{options}]")
        if "stop" in order:
            settle(order["stop"]["settle_ms"])
            send(_native.call("bye", "null"))
            return
        send((yield from perform(half, order["run"], "answer")))


if __name__ == "__main__":
    main()
