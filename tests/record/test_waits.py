"""`parity record` pins the wait after a `Retry-After`."""

import json

import pytest

CLOCK = {"clock": "2030-01-01T00:00:00Z"}


def limited(seconds, **keys):
    exchanges = [{"reply": {"status": 429, "headers": {"retry-after": seconds}}}, {"reply": {"body": {}}}]
    return {"name": "get", "input": {"id": "a"}, "exchanges": exchanges, **keys}


@pytest.fixture
def store(twins):
    return twins(typescript="store.mjs", python="store.py")


@pytest.mark.parametrize(
    ("seed", "wait"), [(limited("30", **CLOCK), 30000), (limited("1"), {"$$range": [1000, 1350]})]
)
def test_the_wait_is_written_and_a_half_that_does_not_keep_it_fails(store, seed, wait):
    path = store.fixtures(seed)
    assert store.report("record")["recorded"] == ["get"]
    first, second = (own["wire"] for own in json.loads(path.read_text())["operations"][0]["exchanges"])
    written = second["after_ms"]
    # On a busy machine a real wait is longer, and then only its least length is pinned.
    assert "after_ms" not in first and written in (wait, {"$$range": [1000, 3600000]})
    assert store.report("run").found("get", "python") == []
    half = store.folder / "store.py"
    half.write_text(half.read_text().replace("time.sleep(", "bool("))
    assert store.report("run").found("get", "python") == [("wait", "/requests/1/after_ms")]


def test_halves_of_which_one_does_not_wait_in_real_time_are_not_recorded(store):
    store.fixtures(limited("1"))
    half = store.folder / "store.py"
    half.write_text(half.read_text().replace("time.sleep(", "bool("))
    report = store.report("record")
    assert (report["recorded"], [own["path"] for own in report["divergences"]]) == (
        [],
        ["/requests/1/after_ms"],
    )
