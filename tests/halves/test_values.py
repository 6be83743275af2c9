"""Equivalent values give the same JSON in both languages, and inputs arrive as the language's own."""

import pytest
from halves.ways import operation, run_half, sample_project

BYTES = {"base64": "AP8="}
SNAKE = {"item_id": 1, "sub_items": [{"created_at": None}], "user_data": {"keepMe": {"andMe": 1}}}
PLAIN = {
    "nothing": None,
    "scalars": [None, True, 1, 1.5, 10**21, "é😀\u2028"],
    "big_integer": 2**64 + 1,
    "unset": {"given": None, "list": [None]},
    "bytes": [BYTES] * 3,
    "dates": ["2024-01-02T03:04:10Z", "2024-01-02T03:04:10.12Z"],
    "map": {"a": 1, "2": 3},
    "set": ["a", "b"],
    "keys": ["b", "a"],
    "instances": [{"x": 1}] * 3,
    "own_form": {"x": 1},
    "spelt_as_text": ["http://a.test/b", "red"],
    "exception": {"message": "gone", "status": 404},
    "stream": [1, 2],
    "async_stream": [1, 2],
    "inner_streams": {"a": [1], "b": [2]},
    "snake": SNAKE,
    "snake_later": SNAKE,
    "snake_stream": [SNAKE],
    "snake_set": [{"tag_name": "a"}, {"tag_name": "b"}],
    "exact_dates": ["2024-01-02T03:04:24.100Z", "2024-01-02T04:04:24.123456789+01:00"],
    "pagers": [[1, 2]] * 3,
    "snake_pager": [SNAKE],
}
NOT_JSON = {
    "nan": "/result/a~1b/0",
    "infinity": "/result/0",
    "cycle": "/result/a/0",
    "function": "/result/a",
    "opaque": "/result/a",
    "pending": "/result/a",
    "half_a_pair": "/result/0",
    "colliding_keys": "/result",
    "endless_paths": "/result/0",
    "nan_in_stream": "/result/1",
    "colliding_snake": "/result/list/0",
}
CUT = {"message": "cut"}
INPUTS = operation(
    "inputs",
    input={
        "bytes": {"$$bytes": "AP8="},
        "file": {"$$file": {"name": "a.bin", "content_type": "image/png", **BYTES}},
        "big": [2**53 + 1],
        "small": 2**53 - 2,
        "literal": {"$$literal": {"$$bytes": "AP8="}},
    },
    result={
        "bytes": BYTES,
        "file": ["a.bin", "image/png", BYTES],
        "next": 2**53 + 2,
        "small": 2**53 - 1,
        "literal": {"$$literal": {"$$bytes": "AP8="}},
    },
)
# Jest has built-in classes of its own, which `instanceof` does not know.
HALVES = [
    ("command-node", "values.mjs"),
    ("jest", "values.mjs"),
    ("command-python", "values.py"),
    ("command-python", "values.py:async_half"),
]


@pytest.fixture(scope="module", params=HALVES, ids="-".join)
def verdicts(request, tmp_path_factory):
    project = sample_project(
        tmp_path_factory.mktemp("values"),
        *[operation(name, handler="value", result=result) for name, result in PLAIN.items()],
        *[operation(name, handler="value", result={"$$any": True}) for name in NOT_JSON],
        operation("broken_stream", handler="value", result=[1, {"a": 2}], error=CUT),
        operation("broken_async_stream", handler="value", result=[1, {"a": 3}], error=CUT),
        INPUTS,
    )
    return run_half(project, *request.param)


def test_a_result_is_made_plain_by_the_table(verdicts):
    assert {name: verdicts.text[name] for name in PLAIN if not verdicts.passed(name)} == {}


def test_a_value_with_no_faithful_form_fails_at_its_path(verdicts):
    expected = {name: [("result", path)] for name, path in NOT_JSON.items()}
    assert {name: verdicts.found[name][:1] for name in NOT_JSON} == expected


def test_the_items_before_an_error_are_kept_and_compared(verdicts):
    assert verdicts.passed("broken_stream")
    assert verdicts.found["broken_async_stream"] == [("result", "/result/1/a")]


def test_bytes_files_and_big_integers_reach_the_handler(verdicts):
    assert verdicts.passed("inputs"), verdicts.text["inputs"]
