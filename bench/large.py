"""Large jobs, each beside a tenth of its size, through `parity run` and a Node half."""

import tempfile
from collections.abc import Callable, Iterator
from pathlib import Path

from measure import best, table, write_fixtures

Operation = dict[str, object]


def posting(sent: object, expected: object) -> Operation:
    return {
        "input": {"body": sent},
        "expect": {"wire": {"method": "POST", "path": "/", "body": expected}, "result": 2},
    }


def body(size: int) -> Operation:
    wire = {"method": "POST", "path": "/", "body": {"$$each": {"text": {"$$type": "string"}}}}
    return {"input": {"kilobytes": size * 1000}, "expect": {"wire": wire, "result": 2}}


def ones(size: int, expected: object) -> Operation:
    wire = {"method": "POST", "path": "/", "body": expected}
    return {"input": {"ones": size * 500_000}, "expect": {"wire": wire, "result": 2}}


def records(size: int, start: int = 0) -> list[object]:
    return [{"id": start + number, "name": f"item {number}"} for number in range(size)]


def stream(size: int) -> Operation:
    reply = {"events": [{"data": str(number)} for number in range(size)]}
    length = sum(len(f"data: {number}\n\n") for number in range(size))
    exchange = {"wire": {"method": "POST", "path": "/", "body": 0}, "reply": reply}
    return {"input": {"body": 0}, "exchanges": [exchange], "expect": {"result": length}}


def loosely(size: int) -> list[object]:
    return [{"$$partial": {"id": number}} for number in reversed(range(size))]


JOBS: list[tuple[str, int, int, Callable[[int], Operation]]] = [
    ("a body, in MB", 50, 0, body),
    ("a body of small numbers, in MB", 50, 0, lambda size: ones(size, {"$$each": 1})),
    ("the same, all wrong", 20, 1, lambda size: ones(size, {"$$each": 2})),
    ("an array, one difference", 100_000, 1, lambda size: posting(records(size), [*records(size - 1), {}])),
    ("an array, all different", 100_000, 1, lambda size: posting(records(size), records(size, start=1))),
    (
        "`$$unordered`, literals",
        5_000,
        0,
        lambda size: posting(records(size), {"$$unordered": records(size)[::-1]}),
    ),
    (
        "`$$unordered`, matchers",
        5_000,
        0,
        lambda size: posting(records(size), {"$$unordered": loosely(size)}),
    ),
    ("a stream of events", 100_000, 0, stream),
]


def rows(file: Path) -> Iterator[list[str]]:
    for name, whole, exit_code, make in JOBS:
        cells = [name, f"{whole:,}"]
        for size in (whole // 10, whole):
            write_fixtures(file, [{"name": "post", "timeout_ms": 120_000, **make(size)}])
            cost = best(["parity", "run", file, "--half", "large.mjs"], exit_code=exit_code)
            cells.append(f"{cost.cpu:.2f} s, {cost.megabytes:.0f} MB")
        yield [*cells, str(len(cost.printed.splitlines()))]


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        heads = ["job", "size", "CPU and peak at a tenth", "at that size", "lines printed"]
        table("large jobs", heads, rows(Path(folder, "fixtures.json")))
