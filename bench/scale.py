"""`parity run` on ever more operations."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from measure import best, once, ordinary, table, write_fixtures


def rows(folder: Path) -> Iterator[list[str]]:
    files = {count: folder / f"{count}.json" for count in (1, 1_000, 10_000, 100_000)}
    for count, file in files.items():
        write_fixtures(file, map(ordinary, range(count)))
    for half in ("half.mjs", "half.py"):
        start, first = best(["parity", "run", files[1], "--half", half]), None
        for count, file in list(files.items())[1:]:
            cost = once(
                ["parity", "run", file, "--half", half], environment={"PEAK_FILE": str(folder / "peak")}
            )
            each = (cost.cpu - start.cpu) / (count - 1)
            first = first or each
            own = int((folder / "peak").read_text()) / 1024
            yield [
                half,
                f"{count:,}",
                f"{each * 1e6:.0f}",
                f"{each / first:.2f}",
                f"{own:.0f}",
                f"{cost.megabytes:.0f}",
            ]


if __name__ == "__main__":
    heads = [
        "half",
        "operations",
        "CPU µs per operation",
        "as times at 1,000",
        "the half's peak MB",
        "any peak MB",
    ]
    with tempfile.TemporaryDirectory() as name:
        table("scale", heads, rows(Path(name)))
