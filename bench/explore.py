"""`probe` and `mutate` on two halves, beside the time that the halves themselves take.

Each figure is the difference between a short run and a long one, so that starting the halves cancels.
"""

import os
import statistics
import tempfile
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import REPEATS, Command, once, ordinary, table, write_fixtures

HALVES: Command = ["--half", "half.py", "--half", "half.mjs"]
CORES = os.cpu_count() or 1


@dataclass(frozen=True)
class Work:
    wall: float
    cpu: float
    calls: int
    """Of the half that made the most."""
    halves: dict[str, float]
    """Each one's CPU seconds, over all of its processes."""

    def __sub__(self, other: "Work") -> "Work":
        halves = {half: seconds - other.halves[half] for half, seconds in self.halves.items()}
        return Work(self.wall - other.wall, self.cpu - other.cpu, self.calls - other.calls, halves)


def stolen() -> float:
    """Seconds for which a virtual machine's host has kept each core waiting, on average."""
    ticks = int(Path("/proc/stat").read_text().split()[8])
    return ticks / os.sysconf("SC_CLK_TCK") / CORES


def work(arguments: Command, exit_code: int = 0) -> Work:
    calls: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    before = stolen()
    with tempfile.NamedTemporaryFile("r") as file:
        cost = once(["parity", *arguments], exit_code=exit_code, environment={"WORK_FILE": file.name})
        for half, made, spent in map(str.split, file):
            calls[half] += int(made)
            seconds[half] = seconds.get(half, 0) + float(spent)
    return Work(cost.wall - (stolen() - before), cost.cpu, max(calls.values()), seconds)


def rows(folder: Path) -> Iterator[list[str]]:
    few, many = (write_fixtures(folder / f"{size}.json", map(ordinary, range(size))) for size in (100, 600))
    cases: list[tuple[str, Command, Command, int]] = [
        # The halves agree on little that is odd, so probe also shrinks and confirms.
        ("probe", [few, "--budget", 1000], [few, "--budget", 8000], 1),
        ("mutate", [few], [many], 0),
    ]
    for name, short, long, exit_code in cases:
        runs = [
            work([name, *long, *HALVES], exit_code) - work([name, *short, *HALVES], exit_code)
            for _ in range(REPEATS)
        ]
        ratios = [run.wall / max(run.halves.values()) for run in runs]
        yield [
            name,
            f"{runs[0].calls:,}",
            f"{statistics.median(run.wall / run.calls for run in runs) * 1e6:,.0f}",
            f"{statistics.median(max(run.halves.values()) / run.calls for run in runs) * 1e6:,.0f}",
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})",
            f"{statistics.median(1 - sum(run.halves.values()) / run.cpu for run in runs):.0%}",
            f"{statistics.median(run.cpu / run.wall for run in runs) / CORES:.0%}",
        ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        heads = [
            "command",
            "calls of a half",
            "wall µs per call",
            "the slower half's own CPU µs",
            "ratio",
            "the command's share of the CPU",
            "cores busy",
        ]
        table("probe and mutate", heads, rows(Path(name)))
