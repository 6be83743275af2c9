"""One pytest case for each operation."""

import weakref
from collections.abc import Callable
from typing import Any

import pytest

from ._calls import call
from ._half import Half
from ._operation import settle
from ._suite import judge_operation, load_suite
from ._supervisor import supervise

_FINAL_CASE = "no late request, and no handler without an operation"


def make_test(half: Half[Any], path: str) -> Callable[..., None]:
    loaded = load_suite(half, path)
    closed_with: weakref.WeakSet[Any] = weakref.WeakSet()
    is_settled = True

    def close(audit: bool) -> None:
        nonlocal is_settled
        if not is_settled:
            is_settled = True
            settle(loaded["settle_ms"])
        _report(call("close", [loaded["suite"], audit]))

    def test(request: pytest.FixtureRequest, operation: int | None) -> None:
        nonlocal is_settled
        if request.session not in closed_with:
            closed_with.add(request.session)
            _keep_real_stderr(request.config)
            # The last case may be deselected, or run in another xdist worker, and late requests still count.
            request.config.pluginmanager.register(_AfterCases(request.function, lambda: close(audit=False)))
            request.session.addfinalizer(lambda: close(audit=False))
        if operation is None:
            return close(audit=True)
        is_settled = False
        return _report(supervise(judge_operation(half, loaded, operation)))

    names = [each["name"] for each in loaded["tests"]]
    return pytest.mark.parametrize("operation", [*range(len(names)), None], ids=[*names, _FINAL_CASE])(test)


class _AfterCases:
    """Acts when a test function's cases are over. A later test's `xfail` mark would excuse a failure."""

    def __init__(self, function: object, act: Callable[[], None]) -> None:
        self._function = function
        self._act = act

    @pytest.hookimpl(trylast=True)
    def pytest_runtest_teardown(self, item: pytest.Item, nextitem: pytest.Item | None) -> None:
        is_ours, is_next_ours = (
            getattr(each, "function", None) is self._function for each in (item, nextitem)
        )
        if is_ours and not is_next_ours:
            self._act()


def _keep_real_stderr(config: pytest.Config) -> None:
    """What pytest has captured is lost when the watchdog ends the process."""
    if capture := config.pluginmanager.getplugin("capturemanager"):
        with capture.global_and_fixture_disabled():
            call("keep_stderr")


def _report(verdict: dict[str, str]) -> None:
    headline = ", ".join(line.strip() for line in verdict["message"].split("\n")[:2])
    if verdict["status"] == "fail":
        pytest.fail(verdict["message"], pytrace=False)
    if verdict["status"] == "known":
        pytest.xfail(headline)
    if verdict["status"] == "unsupported":
        pytest.skip(headline)
