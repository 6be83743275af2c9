"""Decides when the guard acts, and tells the right operation of each thing that it has refused."""

import _thread
import errno
import functools
import json
import os
from typing import Any, ClassVar

from .._runtime.calls import call
from .._runtime.runs import Run, current_run, running


class Guard:
    owns_process = False
    """Under the command, and in an operation's child process, nothing may connect between operations."""
    unclaimed: ClassVar[list[str]] = []
    """What was refused before the first operation."""


class Children:
    """A child process has no loopback that is judged, so it reports through a pipe."""

    parent = 0
    reader: Any = None
    writer: Any = None
    run_id: int | None = None
    """In a child that was not forked: the operation that started it."""
    _reading = _thread.allocate_lock()

    @classmethod
    @functools.cache
    def prepare(cls) -> None:
        """Python cannot take this back. Outside operations it does nothing."""
        cls.parent = os.getpid()
        if hasattr(os, "register_at_fork"):
            os.register_at_fork(before=cls.open_pipe)

    @classmethod
    def open_pipe(cls) -> None:
        if cls.writer is None and is_active():
            from multiprocessing.connection import Pipe

            cls.reader, cls.writer = Pipe(duplex=False)
            _thread.start_new_thread(cls._keep_reading, ())

    @classmethod
    def read_reports(cls) -> None:
        with cls._reading:
            while cls.reader and cls.reader.poll():
                run_id, what = json.loads(cls.reader.recv_bytes())
                _report(run_id, f"in a child process, {what}")

    @classmethod
    def _keep_reading(cls) -> None:
        while cls.reader.poll(None):
            cls.read_reports()


def is_child() -> bool:
    return Children.writer is not None and os.getpid() != Children.parent


def is_active() -> bool:
    return bool(running or Guard.owns_process or current_run())


def refuse(what: str, why: str = "") -> ConnectionRefusedError:
    """Fails the operation, also if its SDK swallows the error that this gives."""
    run = current_run()
    message = f"{what} was refused: {why}" if why else f"{what} was refused"
    if is_child():
        # Short, so that it is written in one piece.
        Children.writer.send_bytes(json.dumps([run.id if run else Children.run_id, message[:300]]).encode())
    else:
        _report(run.id if run else None, message)
    return refusal(what)


def refusal(what: str) -> ConnectionRefusedError:
    return ConnectionRefusedError(errno.ECONNREFUSED, f"sdk-parity refused {what}")


def claim_early_refusals(run: Run) -> None:
    while Guard.unclaimed:
        _report(run.id, f"before the first operation, {Guard.unclaimed.pop(0)}")


def _report(run_id: int | None, message: str) -> None:
    if run_id is None and (run := current_run()):
        run_id = run.id
    if run_id is not None:
        call("escape", [run_id, message])
    elif not running:
        Guard.unclaimed.append(message)
    else:
        for run in running[:]:
            why = "several operations are running, and it belongs to none of them"
            call("escape", [run.id, f"{message}: {why}"])
