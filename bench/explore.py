"""`probe` and `mutate` on two halves, beside what the slower one takes for as many calls under `run`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Command, best, once, ordinary, table, write_fixtures

OPERATIONS = 2000
HALVES: Command = ["--half", "half.py", "--half", "half.mjs"]


def rows(folder: Path) -> Iterator[list[str]]:
    one, few, many = (
        write_fixtures(folder / f"{count}.json", map(ordinary, range(count)))
        for count in (1, 300, OPERATIONS)
    )
    own, beside = (
        (best(["parity", "run", many, *halves]).wall - best(["parity", "run", one, *halves]).wall)
        / (OPERATIONS - 1)
        for halves in (HALVES[:2], HALVES)
    )
    # The halves agree on little that is odd, so probe also shrinks and confirms.
    runs: list[tuple[Command, int]] = [(["probe", few, "--budget", 5000], 1), (["mutate", few], 0)]
    for (name, *arguments), exit_code in runs:
        counts = folder / f"{name}.calls"
        cost = once(
            ["parity", name, *arguments, *HALVES],
            exit_code=exit_code,
            environment={"CALLS_FILE": str(counts)},
        )
        calls = sum(map(int, counts.read_text().split()))
        each = cost.wall / calls
        yield [str(name), f"{calls:,}", f"{each * 1e6:.0f}", f"{each / own:.2f}", f"{each / beside:.2f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        heads = [
            "command",
            "calls of the slower half",
            "wall µs per call",
            "as times its `run` alone",
            "as times `run` of both",
        ]
        table("probe and mutate", heads, rows(Path(name)))
