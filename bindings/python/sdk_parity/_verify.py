"""Runs a half with no test framework."""

from __future__ import annotations

import os
from collections.abc import Mapping
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, Literal, NamedTuple

from ._half import Half
from ._hooks.install import install_hooks
from ._runtime.calls import call, call_with_text, dumps
from ._runtime.operation import settle
from ._runtime.plain import text_at_once
from ._runtime.suite import Verdict, judge_operation, load_suite
from ._runtime.supervisor import Series, supervise

if TYPE_CHECKING:
    from .fixtures import Fixtures

_IN_CODE = "<fixtures in code>"


class OperationReport(NamedTuple):
    operation: str
    status: Literal["pass", "known", "unsupported"]
    checks: tuple[str, ...]
    """Each check that passed, named by the path at which it would have failed."""
    reason: str | None
    """Why it is known or unsupported."""


class Report(NamedTuple):
    half: str
    operations: tuple[OperationReport, ...]


class ParityFailure(AssertionError):
    """An operation's failure, in the core's words."""

    def __init__(
        self, message: str, operation: str = "", mismatches: tuple[Mapping[str, Any], ...] = ()
    ) -> None:
        super().__init__(message)
        self.operation = operation
        self.mismatches = mismatches
        """As in `parity run --format json`."""


def verify(fixtures: str | os.PathLike[str] | Fixtures, half: Half[Any]) -> Report:
    """Runs every operation of a file, or of fixtures given as plain values.

    Raises:
        ParityFailure: At the first operation that fails.
        ParityError: If the fixtures cannot be used.
    """
    if isinstance(fixtures, str | os.PathLike):
        loaded = load_suite(half, os.fspath(fixtures))
    else:
        loaded = load_suite(half, _IN_CODE, text_at_once(fixtures))
    restore_hooks = install_hooks()
    try:
        verdicts = supervise(_judge_all(half, loaded))
        settle(loaded["settle_ms"])
    finally:
        restore_hooks()
    _upheld(call("close", [loaded["suite"], True]))
    return Report(half.name, tuple(_report_of(loaded, *each) for each in enumerate(verdicts)))


def _judge_all(half: Half[Any], loaded: dict[str, Any]) -> Series[list[Verdict]]:
    verdicts, so_far = [], dumps([loaded["suite"], False])
    for index in range(len(loaded["tests"])):
        verdicts.append(_upheld((yield from judge_operation(half, loaded, index))))
        _upheld(call_with_text("close", so_far))
    return verdicts


def _report_of(loaded: dict[str, Any], index: int, verdict: Verdict) -> OperationReport:
    row = next(iter(verdict["rows"]), None)
    checks = tuple(call("checks", [loaded["suite"], index, row]))
    return OperationReport(loaded["tests"][index]["name"], verdict["status"], checks, row and row["reason"])


def _upheld(verdict: Verdict) -> Verdict:
    for row in verdict["rows"]:
        if row["status"] == "fail":
            mismatches = tuple(map(MappingProxyType, row["mismatches"]))
            raise ParityFailure(verdict["message"], row["operation"], mismatches)
    return verdict
