"""What loading an OpenAPI description costs, beside Python's `json.load` of the same file.

Usage: python bench/openapi.py DESCRIPTION.json, with a release build of `parity` on PATH.
"""

import json
import sys
import tempfile
import time
from pathlib import Path

from measure import best, table, write_fixtures

RUNS = 20


def json_load(path: Path) -> float:
    began = time.process_time()
    with path.open(encoding="utf-8") as file:
        json.load(file)
    return time.process_time() - began


def main() -> None:
    description = Path(sys.argv[1]).resolve()
    with tempfile.TemporaryDirectory() as folder:
        # With no wire, nothing is validated.
        fixtures = write_fixtures(Path(folder) / "fixtures.json", [{"name": "nothing", "expect": {}}])
        ours = best(
            ["parity", "coverage", fixtures, "--openapi", description], Path(folder), repeats=RUNS
        ).cpu
    theirs = min(json_load(description) for _ in range(RUNS))
    heads = ["`parity coverage`, the whole process", "`json.load` alone", "ratio"]
    row = [f"{ours * 1000:.0f} ms", f"{theirs * 1000:.0f} ms", f"{ours / theirs:.2f}"]
    table(f"{description.name}, in CPU time", heads, [row])


if __name__ == "__main__":
    main()
