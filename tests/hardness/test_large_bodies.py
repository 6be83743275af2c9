"""A large JSON body within the size limit gets its verdict under a cap on memory."""

import pytest
from hardness.test_limits import capped

HALF = """
import json, sys
from urllib.request import Request, urlopen

print(json.dumps({"hello": {"protocol": 1, "half": {"handlers": ["post"]}}}), flush=True)
for line in sys.stdin:
    job = json.loads(line)["run"]
    head, count, tail = job["input"]
    body = (head + "1," * count + tail).encode()
    urlopen(Request(job["config"]["base_url"], body, {"content-type": "application/json"})).close()
    print(json.dumps({"done": {"id": job["id"], "result": None}}), flush=True)
"""
MANY = 1_000_000
ONES = {"$$each": 1}


def judged(project, sent, expected, mebibytes=100):
    project.write("half.py", HALF)
    wire = {"method": "POST", "path": "/", "headers": {"content-type": "application/json"}, "body": expected}
    project.fixtures({"name": "post", "input": sent, "expect": {"wire": wire}}, timeout_ms=150_000)
    report = project.report("run", "fixtures.json", "--half=bare=python3 -S half.py", **capped(mebibytes, 90))
    return report.row("post", "bare")["mismatches"]


@pytest.mark.parametrize(
    ("head", "tail", "expected", "paths"),
    [
        ("[", "1]", ONES, []),
        ("[", "2]", ONES, [f"/{MANY}"]),
        ("[", "1", ONES, [""]),
        ('{"a":[', '1],"b":2}', {"a": ONES, "b": 2}, []),
        ('{"a":[', '1],"b":2,"c":3}', {"a": ONES, "b": 1, "d": 4}, ["/b", "/c", "/d"]),
        ('{"a":[', '1],"a":[]}', {"a": ONES}, [""]),
        ('{"a":[', '1],"b":2}', {"$$partial": {"a": {"$$type": "array"}}}, []),
        ('{"a":[', '1],"b":2}', {"$$partial": {"a": {"$$type": "object"}}}, ["/a"]),
    ],
)
def test_every_value_is_judged(project, head, tail, expected, paths):
    found = judged(project, [head, MANY, tail], expected)
    assert sorted(each["path"].removeprefix("/requests/0/body") for each in found) == paths


@pytest.mark.parametrize("expected", [{"$$each": 2}, [2, 2], [2] * 2000])
def test_mismatches_past_the_limit_are_counted(project, expected):
    found = judged(project, ["[", MANY, "1]"], expected)
    assert 1 < len(found) <= 1001 and "more" in found[-1]["message"], found[-1]


def test_a_matcher_that_needs_more_values_at_once_than_the_limit_fails(project):
    (found,) = judged(project, ["[", 4 * MANY, "1]"], {"$$unordered": [1]}, mebibytes=900)
    assert "limit of 4000000" in found["message"]
