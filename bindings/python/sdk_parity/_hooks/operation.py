"""Sets up what one operation asks for: a clock, a seed, variables, and the collection of its logs."""

import contextlib
from collections.abc import Callable
from typing import Any

from .._runtime.runs import Run
from .clock import using_clock
from .environment import set_variables
from .guard import Children, claim_early_refusals
from .install import apply_guard
from .logs import LogCollector
from .seed import seeded
from .timeline import Timeline
from .uncaught import report_failed_tasks


class OperationHooks:
    """`clock_ms` is where virtual time starts, and `interrupt` is called when a step's fault is due."""

    def __init__(
        self,
        run: Run,
        job: dict[str, Any],
        clock_ms: int | None,
        interrupt: Callable[[], None],
    ) -> None:
        self.timeline: Timeline | None = None
        self.logs: LogCollector | None = None
        apply_guard()
        claim_early_refusals(run)
        with contextlib.ExitStack() as stack:
            stack.callback(Children.read_reports)
            stack.callback(report_failed_tasks, run)
            stack.callback(set_variables, set_variables(job.get("env", {})))
            if clock_ms is not None:
                stack.enter_context(using_clock())
                self.timeline = Timeline(run, clock_ms, interrupt)
                stack.callback(self.timeline.end)
            if job.get("expose"):
                self.logs = LogCollector(run)
                stack.enter_context(self.logs.collecting())
            if (seed := job.get("seed")) is not None:
                stack.enter_context(seeded(run, seed))
            self.end = stack.pop_all().close
