"""Runs that could wait: `diff` beside `run`, and slow replies with and without `--jobs`."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import Command, best_in_turns, ordinary, table, write_fixtures

HALVES = ["--half", "half.mjs", "--half", "half.py"]


def slow(number: int) -> dict[str, object]:
    operation = ordinary(number)
    expect, reply = operation.pop("expect"), {"body": operation.pop("response"), "delay_ms": 200}
    assert isinstance(expect, dict)
    exchange = {"wire": expect["wire"], "reply": reply}
    return {**operation, "exchanges": [exchange], "expect": {"result": reply["body"]}}


def rows(folder: Path) -> Iterator[list[str]]:
    small = write_fixtures(folder / "small.json", map(ordinary, range(5)))
    run: Command = ["parity", "run", write_fixtures(folder / "slow.json", map(slow, range(40))), *HALVES]
    cases: list[tuple[str, Command, Command]] = [
        (
            "`diff` of 5 operations, beside `run`",
            ["parity", "diff", small, *HALVES],
            ["parity", "run", small, *HALVES],
        ),
        ("40 replies of 200 ms with `--jobs 4`, beside one job", [*run, "--jobs", 4], run),
    ]
    for name, ours, peer in cases:
        cost, other = best_in_turns([ours, peer])
        yield [name, f"{cost.wall:.2f}", f"{other.wall:.2f}", f"{cost.wall / other.wall:.2f}"]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as name:
        table("waiting", ["run", "wall s", "the peer's", "ratio"], rows(Path(name)))
