"""What every benchmark shares: the operations, timing a process, and printing a table."""

import json
import os
import subprocess
import sys
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PEERS = ROOT / "bench/peers"
FLOOR = ROOT / "target/bench-floor"
REPEATS = int(os.environ.get("BENCH_REPEATS", "3"))

Command = Sequence[str | int | Path]


@dataclass(frozen=True)
class Cost:
    cpu: float
    """Seconds, of the process and of the children that it waited for."""
    wall: float
    megabytes: float
    """The peak resident size of the largest of those processes."""
    printed: str = ""


def once(
    command: Command, cwd: Path = PEERS, exit_code: int = 0, environment: dict[str, str] | None = None
) -> Cost:
    environment = {**os.environ, "PACT_DO_NOT_TRACK": "true", **(environment or {})}
    launch = [sys.executable, "-S", ROOT / "bench/launch.py", *map(str, command)]
    done = subprocess.run(launch, cwd=cwd, env=environment, stdout=subprocess.PIPE, encoding="utf-8")
    printed, _, figures = done.stdout.rstrip().rpartition("\n")
    if done.returncode != exit_code:
        raise SystemExit(f"{command} ended with {done.returncode}:\n{printed[-2000:]}")
    cpu, wall, kilobytes = map(float, figures.split())
    return Cost(cpu, wall, kilobytes / 1024, printed)


def best(command: Command, cwd: Path = PEERS, exit_code: int = 0, repeats: int = REPEATS) -> Cost:
    return best_in_turns([command], cwd, exit_code, repeats)[0]


def best_in_turns(
    commands: Sequence[Command], cwd: Path = PEERS, exit_code: int = 0, repeats: int = REPEATS
) -> list[Cost]:
    """The least of each measure, since noise only adds. By taking turns, all meet the same slow spells."""
    rounds = [[once(command, cwd, exit_code) for command in commands] for _ in range(repeats)]
    return [
        Cost(
            min(cost.cpu for cost in costs),
            min(cost.wall for cost in costs),
            min(cost.megabytes for cost in costs),
            costs[0].printed,
        )
        for costs in zip(*rounds, strict=True)
    ]


def write_fixtures(path: Path, operations: Iterable[object]) -> Path:
    top = {
        "version": 2,
        "config": {"base_url": "http://api.test"},
        "header_sets": {"json": {"authorization": "Bearer k", "content-type": "application/json"}},
    }
    path.write_text(json.dumps({**top, "operations": list(operations)}))
    return path


def ordinary(number: int) -> dict[str, object]:
    """A POST with a small JSON body each way. The peers' scripts make the same from the number."""
    body = {"id": number, "name": f"item {number}", "tags": ["a", "b"], "price": 9.5}
    wire = {
        "method": "POST",
        "path": f"/items/{number}",
        "query": {"dry": "true"},
        "headers": "json",
        "body": body,
    }
    return {
        "name": f"op_{number}",
        "handler": "create",
        "input": body,
        "response": {**body, "ok": True},
        "expect": {"wire": wire, "result_from": "response"},
    }


def table(title: str, heads: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    print(f"\n## {title}\n\n| {' | '.join(heads)} |\n{'|---' * len(heads)}|", flush=True)
    for row in rows:
        print(f"| {' | '.join(map(str, row))} |", flush=True)
