"""Runs the cases of `half.tests` on four threads, as a threaded pytest plugin does. Prints the failures."""

import json
from concurrent.futures import ThreadPoolExecutor
from unittest.mock import MagicMock

import pytest
from together import half

test = half.tests("fixtures.json")
(mark,) = test.pytestmark


def failure(case):
    try:
        return test(MagicMock(), case)
    except pytest.fail.Exception as error:
        return str(error)


*operations, final = mark.args[1]
with ThreadPoolExecutor(4) as pool:
    failures = list(pool.map(failure, operations))
print(json.dumps(dict(zip(mark.kwargs["ids"], [*failures, failure(final)], strict=True))))
