"""`probe` and `mutate` on two halves, beside the time that the halves themselves take."""

import os
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

from measure import Command, best, once, ordinary, table, write_fixtures

OPERATIONS = 2000
HALVES: Command = ["--half", "half.py", "--half", "half.mjs"]


def work(file: Path) -> tuple[int, list[float]]:
    """The calls of the half that made the most, and each half's CPU seconds, over all of its processes."""
    calls: Counter[str] = Counter()
    seconds: dict[str, float] = {}
    for half, made, spent in map(str.split, file.read_text().splitlines()):
        calls[half] += int(made)
        seconds[half] = seconds.get(half, 0) + float(spent)
    return max(calls.values()), list(seconds.values())


def rows(folder: Path) -> Iterator[list[str]]:
    one, few, many = (
        write_fixtures(folder / f"{count}.json", map(ordinary, range(count)))
        for count in (1, 300, OPERATIONS)
    )
    under_run = max(
        best(["parity", "run", many, *half]).wall - best(["parity", "run", one, *half]).wall
        for half in (HALVES[:2], HALVES[2:])
    ) / (OPERATIONS - 1)
    # The halves agree on little that is odd, so probe also shrinks and confirms.
    runs: list[tuple[Command, int]] = [(["probe", few, "--budget", 5000], 1), (["mutate", few], 0)]
    for (name, *arguments), exit_code in runs:
        file = folder / f"{name}.work"
        command = ["parity", name, *arguments, *HALVES]
        cost = once(command, exit_code=exit_code, environment={"WORK_FILE": str(file)})
        calls, seconds = work(file)
        yield [
            str(name),
            f"{calls:,}",
            f"{cost.wall / calls * 1e6:,.0f}",
            f"{cost.wall / max(seconds):.2f}",
            f"{cost.wall / (sum(seconds) / len(os.sched_getaffinity(0))):.2f}",
            f"{1 - sum(seconds) / cost.cpu:.0%}",
            f"{cost.wall / calls / under_run:.2f}",
        ]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        heads = [
            "command",
            "calls of a half",
            "wall µs per call",
            "as times the slower half's CPU",
            "as times both halves' CPU, spread over the cores",
            "the command's share of the CPU",
            "as times an ordinary call under `run`",
        ]
        table("probe and mutate", heads, rows(Path(name)))
