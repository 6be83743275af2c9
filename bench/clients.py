"""The same operations through the same client, under sdk-parity and under each peer."""

import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT, Command, best_in_turns, ordinary, table, write_fixtures

# The cost of an operation is the difference between two runs, so start-up and warm-up cancel.
FEW, MANY = 300, 2300
FLOOR = ROOT / "target/bench-floor"
NODE_22 = ROOT / ".tools/node-22/bin/node"
FLOORS = ["floor", "floor, one connection"]
TOOLS = {
    "fetch": ["undici MockAgent", "nock", "msw", "Pact JS"],
    "requests": ["responses", "pytest-httpserver", "pact-python"],
    "httpx": ["respx", "pytest-httpserver", "pact-python"],
}


def command(client: str, tool: str, count: int, folder: Path) -> Command:
    script: Command = [NODE_22, "fetch.mjs"] if client == "fetch" else [sys.executable, "python.py", client]
    if tool in FLOORS:
        return [FLOOR, "close" if tool == "floor" else "keep-alive", *script, "floor", count]
    return [*script, tool, count, folder / f"{count}.json"]


def rows(client: str, folder: Path) -> Iterator[list[str]]:
    ours = None
    tools = ["sdk-parity", *FLOORS, *TOOLS[client]]
    costs = best_in_turns([command(client, tool, count, folder) for tool in tools for count in (FEW, MANY)])
    for tool, few, many in zip(tools, costs[::2], costs[1::2], strict=True):
        cpu, wall = (
            (after - before) / (MANY - FEW) for before, after in [(few.cpu, many.cpu), (few.wall, many.wall)]
        )
        ours = ours or cpu
        yield [tool, f"{cpu * 1e6:.0f}", f"{wall * 1e6:.0f}", f"{many.megabytes:.0f}", f"{cpu / ours:.2f}"]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (FEW, MANY):
            write_fixtures(Path(folder, f"{count}.json"), map(ordinary, range(count)))
        for client in sys.argv[1:] or TOOLS:
            heads = ["tool", "CPU µs per operation", "wall µs", "peak MB", "CPU, as times ours"]
            table(client, heads, rows(client, Path(folder)))


if __name__ == "__main__":
    main()
