"""Runs the root gate many times with every core busy, and looks for a changed report or a leak.

Usage: python bench/flakes.py [RUNS], on Linux, after `make parity` and with `.venv/bin` on PATH.
"""

import contextlib
import os
import subprocess
import sys
import uuid
from collections.abc import Iterator
from pathlib import Path

from measure import ROOT

EXAMPLE = ROOT / "examples/meilisearch"
# Ports and threads end with a process, so only a long-lived one, such as a test runner, can leak them.
IN_ONE_PROCESS = {
    "python": [
        *(sys.executable, "-c"),
        """
import gc, os, sys, half, sdk_parity
for _ in range(int(sys.argv[2])):
    sdk_parity.verify(sys.argv[1], half.half)
    gc.collect()
    print(*(len(os.listdir(f"/proc/self/{kind}")) for kind in ("fd", "task")))
""",
    ],
    "typescript": [
        *("node", "--import=tsx", "--input-type=module", "-e"),
        """
import { readdirSync } from "node:fs";
import { verify } from "sdk-parity";
import half from "./half.ts";
for (let run = 0; run < Number(process.argv[2]); run += 1) {
  await verify(process.argv[1], half);
  console.log(...["fd", "task"].map((kind) => readdirSync(`/proc/self/${kind}`).length));
}
""",
    ],
}


@contextlib.contextmanager
def busy_cores() -> Iterator[None]:
    spinners = [subprocess.Popen([sys.executable, "-c", "while True: pass"]) for _ in os.sched_getaffinity(0)]
    try:
        yield
    finally:
        for spinner in spinners:
            spinner.kill()


def marked_processes(mark: str) -> int:
    count = 0
    for environment in Path("/proc").glob("[0-9]*/environ"):
        with contextlib.suppress(OSError):
            count += mark.encode() in environment.read_bytes()
    return count


def command_holds(runs: int) -> bool:
    mark, reports, red, left = uuid.uuid4().hex, set(), 0, 0
    for _ in range(runs):
        environment = {**os.environ, "FLAKES_MARK": mark}
        done = subprocess.run(
            ["parity", "run", "--format=json"], cwd=ROOT, env=environment, capture_output=True
        )
        reports.add(done.stdout)
        red += done.returncode != 0
        left += marked_processes(mark)
    print(
        f"command: {runs} runs, {red} red, {len(reports)} distinct reports, {left} processes left", flush=True
    )
    return (red, len(reports), left) == (0, 1, 0)


def process_holds(half: str, runs: int) -> bool:
    command = [*IN_ONE_PROCESS[half], str(ROOT / "fixtures.json"), str(runs)]
    lines = subprocess.run(command, cwd=EXAMPLE, stdout=subprocess.PIPE, check=True).stdout.splitlines()
    holds = True
    for kind, counts in zip(
        ["descriptors", "threads"], zip(*map(bytes.split, lines), strict=True), strict=True
    ):
        early, late = max(map(int, counts[: runs // 2])), min(map(int, counts[-runs // 10 :]))
        print(
            f"{half}: at most {early} {kind} in the first half of the runs, and {late} at the end", flush=True
        )
        holds &= late <= early
    return holds


if __name__ == "__main__":
    runs = int(sys.argv[1]) if sys.argv[1:] else 200
    with busy_cores():
        sys.exit(not all([command_holds(runs), *(process_holds(half, runs) for half in IN_ONE_PROCESS)]))
