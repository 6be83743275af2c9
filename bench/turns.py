"""Runs processes in short turns, so that all of them meet the same slow spells of the machine.

Each stops itself with SIGSTOP when it has warmed up, after every few operations, and when it is done.
"""

import os
import signal
import subprocess
import time
from collections.abc import Sequence
from pathlib import Path

from measure import PEERS, Command, Cost


class Contestant:
    def __init__(self, command: Command, responder: Command | None = None) -> None:
        """A responder is a process that serves this one, and prints its URL. Its CPU counts too."""
        environment = {**os.environ, "PACT_DO_NOT_TRACK": "true"}
        self._processes: list[subprocess.Popen[str]] = []
        if responder:
            serving = subprocess.Popen(list(map(str, responder)), stdout=subprocess.PIPE, text=True)
            self._processes.append(serving)
            environment["FLOOR_URL"] = next(serving.stdout or iter(())).strip()
        self._own = subprocess.Popen(list(map(str, command)), cwd=PEERS, env=environment, text=True)
        self._processes.append(self._own)
        self._await_stop()
        self._warm_up = self._cpu()
        self.cost = Cost(0, 0, 0)

    def take_turn(self) -> bool:
        """Tells whether it wants another. What it spends on leaving is not counted."""
        started = time.perf_counter()
        os.kill(self._own.pid, signal.SIGCONT)
        if not self._await_stop():
            return False
        wall = self.cost.wall + time.perf_counter() - started
        kilobytes = Path(f"/proc/{self._own.pid}/status").read_text().split("VmHWM:")[1].split()[0]
        self.cost = Cost(self._cpu() - self._warm_up, wall, int(kilobytes) / 1024)
        return True

    def dismiss(self) -> None:
        for process in self._processes:
            process.kill()
            process.communicate()

    def _await_stop(self) -> bool:
        _, status = os.waitpid(self._own.pid, os.WUNTRACED)
        if not os.WIFSTOPPED(status) and status != 0:
            raise SystemExit(f"{self._own.args!r} ended with {os.waitstatus_to_exitcode(status)}")
        return os.WIFSTOPPED(status)

    def _cpu(self) -> float:
        # The id that `clock_getcpuclockid` gives on Linux, which Python does not expose.
        return sum(time.clock_gettime(~process.pid << 3 | 2) for process in self._processes)


def in_turns(entries: Sequence[tuple[Command, Command | None]]) -> list[Cost]:
    contestants: list[Contestant] = []
    try:
        contestants.extend(Contestant(*entry) for entry in entries)
        playing = contestants
        while playing:
            playing = [contestant for contestant in playing if contestant.take_turn()]
        return [contestant.cost for contestant in contestants]
    finally:
        for contestant in contestants:
            contestant.dismiss()
