"""One pytest case for each operation."""

import weakref
from collections.abc import Callable
from typing import Any

import pytest

from ._half import Half
from ._hooks.install import install_hooks
from ._runtime.calls import call
from ._runtime.operation import settle
from ._runtime.suite import judge_operation, load_suite
from ._runtime.supervisor import supervise

_FINAL_CASE = "no late request, and no handler without an operation"


def make_test(half: Half[Any], path: str) -> Callable[..., None]:
    loaded = load_suite(half, path)
    closed_with: weakref.WeakSet[Any] = weakref.WeakSet()
    restore_hooks: Callable[[], None] | None = None

    def close(audit: bool) -> None:
        nonlocal restore_hooks
        if restore_hooks:
            settle(loaded["settle_ms"])
            restore_hooks()
            restore_hooks = None
        _report(call("close", [loaded["suite"], audit]))

    def test(request: pytest.FixtureRequest, operation: int | None) -> None:
        nonlocal restore_hooks
        if request.session not in closed_with:
            closed_with.add(request.session)
            _keep_real_stderr(request.config)
            # The last case may be deselected, or run in another xdist worker, and late requests still count.
            request.config.pluginmanager.register(_AfterCases(request.function, lambda: close(audit=False)))
            request.session.addfinalizer(lambda: close(audit=False))
        if operation is None:
            return close(audit=True)
        restore_hooks = restore_hooks or install_hooks()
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
    if verdict["status"] == "fail":
        pytest.fail(verdict["message"], pytrace=False)
    if verdict["status"] == "known":
        pytest.xfail(verdict["headline"])
    if verdict["status"] == "unsupported":
        pytest.skip(verdict["headline"])
