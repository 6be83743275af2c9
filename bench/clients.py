"""The same operations through the same client, under sdk-parity and under each peer.

Usage: clients.py [CLIENT [TOOL…]]
"""

import statistics
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import FLOOR, REPEATS, ROOT, Command, ordinary, table, write_fixtures
from turns import in_turns

WARM_UP, MEASURED = 300, 2000
NODE_22 = ROOT / ".tools/node-22/bin/node"
RESPONDERS: dict[str, Command] = {
    "floor, new connection": [FLOOR, "close"],
    "floor, one connection": [FLOOR, "keep-alive"],
}
PEERS = {
    "fetch": ["undici MockAgent", "nock", "msw", "Pact JS"],
    "requests": ["responses", "pytest-httpserver", "pact-python"],
    "httpx": ["respx", "pytest-httpserver", "pact-python"],
}


def entry(client: str, tool: str, folder: Path) -> tuple[Command, Command | None]:
    script: Command = [NODE_22, "fetch.mjs"] if client == "fetch" else [sys.executable, "python.py", client]
    responder = RESPONDERS.get(tool)
    return [*script, "floor" if responder else tool, WARM_UP, MEASURED, folder], responder


def rows(client: str, others: list[str], folder: Path) -> Iterator[list[str]]:
    tools = ["sdk-parity", *others]
    runs = [in_turns([entry(client, tool, folder) for tool in tools]) for _ in range(REPEATS)]
    for place, tool in enumerate(tools):
        ratios = [run[place].cpu / run[0].cpu for run in runs]
        yield [
            tool,
            f"{statistics.median(run[place].cpu for run in runs) / MEASURED * 1e6:,.0f}",
            f"{statistics.median(run[place].wall for run in runs) / MEASURED * 1e6:,.0f}",
            f"{statistics.median(run[place].megabytes for run in runs):.0f}",
            f"{statistics.median(ratios):.2f} ({min(ratios):.2f} to {max(ratios):.2f})" if place else "1",
        ]


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        for count in (WARM_UP, MEASURED):
            write_fixtures(Path(folder, f"{count}.json"), map(ordinary, range(count)))
        for client in sys.argv[1:2] or PEERS:
            heads = ["tool", "CPU µs per operation", "wall µs", "peak MB", "CPU, as times ours"]
            table(client, heads, rows(client, sys.argv[2:] or [*RESPONDERS, *PEERS[client]], Path(folder)))


if __name__ == "__main__":
    main()
