"""Past each limit the refusal is clear, and comes within a cap on memory and on CPU time."""

import json
import resource
import shutil
from pathlib import Path

import pytest
from command import bare
from support import Project

MIB = 1 << 20
GET = {"method": "GET", "path": "/"}
BIG = "x" * MIB


def capped(mebibytes, seconds=20):
    def cap():
        resource.setrlimit(resource.RLIMIT_DATA, (mebibytes * MIB,) * 2)
        resource.setrlimit(resource.RLIMIT_CPU, (seconds,) * 2)

    return {"preexec_fn": cap}


def one(**keys):
    return {"operations": [{"name": "a", "expect": {}, **keys}]}


def many(count, **keys):
    return [{"name": str(index), "expect": {}, **keys} for index in range(count)]


EXPANDS = "expands to more than the limit of 1024 MiB"
# Each makes the top level of a file, and has the words of its refusal and the MiB that it may take.
FIXTURES = {
    "exchanges": (lambda: one(exchanges=[{}] * 10_001), "at most 10000", 100),
    "regex": (lambda: one(expect={"result": {"$$regex": "(a{1000}){1000}"}}), "limit of 10 MiB", 100),
    "time limit": (lambda: one(timeout_ms=3_600_001), "3600000", 100),
    "cases": (lambda: one(input={"a": BIG}, cases={row: {} for row in range(10_000)}), EXPANDS, 100),
    "contracts": (
        lambda: one(
            expect={"wire": {**GET, "body": BIG * 11}},
            contracts=[{"contract": "max_attempts", "attempts": 100}],
        ),
        EXPANDS,
        300,
    ),
    "template": (
        lambda: {"config": {"a": BIG}, **one(expect={"result": {"$$template": "{a}" * 10_000}})},
        EXPANDS,
        1200,
    ),
    "config": (lambda: {"config": {"a": BIG}, "operations": many(5000, config={"b": 1})}, EXPANDS, 1200),
    # The header set takes nearly all the room, since a gibibyte of regexes is slow to compile.
    "regexes": (
        lambda: {
            "header_sets": {"s": {"a": BIG}},
            **one(expect={"wire": {**GET, "headers": [*["s"] * 1023, {"b": {"$$regex": r"\w{30}"}}]}}),
        },
        EXPANDS,
        100,
    ),
    "header set": (
        lambda: {
            "header_sets": {"s": {"a": BIG}},
            **one(expect={"wire": {**GET, "headers": ["s"] * 10_000}}),
        },
        EXPANDS,
        100,
    ),
}


def assert_refused(done, file, words):
    assert (done.returncode, done.stdout) == (2, ""), done.stderr
    assert file in done.stderr and words in done.stderr and len(done.stderr) < 1000, done.stderr


@pytest.mark.parametrize("name", FIXTURES)
def test_a_fixtures_file_past_a_limit_is_refused(project, name):
    make, words, mebibytes = FIXTURES[name]
    project.write("f.json", json.dumps({"version": 2, "config": {"base_url": "http://api.test"}, **make()}))
    assert_refused(project.parity("lint", "f.json", **capped(mebibytes)), "f.json:1:", words)


def test_a_file_that_is_too_large_or_too_deep_or_has_no_end_is_refused(project):
    with open(project.folder / "large.json", "wb") as large:
        large.truncate(256 * MIB + 1)
    assert_refused(project.parity("lint", "large.json", **capped(100)), "large.json", "limit of 256 MiB")
    assert_refused(project.parity("lint", "/dev/zero", **capped(600)), "/dev/zero", "limit of 256 MiB")
    project.write("deep.json", "[" * MIB)
    assert_refused(project.parity("lint", "deep.json", **capped(100)), "deep.json:1:257", "limit of 256")


def reference(level):
    return {"$ref": f"#/components/schemas/s{level}"}


def described(levels, link):
    """A description whose one body is a chain of schemas, each linked so to the next."""
    schemas = {f"s{level}": link(reference(level + 1)) for level in range(levels)}
    content = {"content": {"application/json": {"schema": reference(0)}}}
    return json.dumps(
        {
            "openapi": "3.1.0",
            "paths": {"/": {"post": {"requestBody": content, "responses": {"200": content}}}},
            "components": {"schemas": {**schemas, f"s{levels}": {"type": "object"}}},
        }
    )


def posting(project, body):
    project.fixtures({"name": "a", "expect": {"wire": {"method": "POST", "path": "/", "body": body}}})


DOUBLING = "".join(f"k{level + 1}: &a{level + 1} [*a{level}, *a{level}]\n" for level in range(40))
DESCRIPTIONS = {
    "aliases": (f"k0: &a0 {'x' * 1000}\n{DOUBLING}", "limit of 64 MiB"),
    "nesting": ("- " * 100_000, "limit of 256 levels"),
    "chain": (described(33, lambda next: next), "limit of 32 `$ref`s"),
    "circle": (described(1, lambda _: reference(0)), "leads in a circle"),
    "long allOf": (described(5000, lambda next: {"allOf": [next]}), "limit of 32 `$ref`s"),
    "doubling allOf": (described(30, lambda next: {"allOf": [next, next]}), "limit of 100000 schemas"),
}


@pytest.mark.parametrize("name", DESCRIPTIONS)
def test_a_description_past_a_limit_is_refused(project, name):
    text, words = DESCRIPTIONS[name]
    posting(project, 1)
    project.write("api", text)
    assert_refused(project.parity("coverage", "fixtures.json", "--openapi=api", **capped(300)), "api:", words)


def test_schemas_that_double_at_each_level_are_drafted_and_checked(project):
    def pair(next):
        return {"required": ["a", "b"], "properties": {"a": next, "b": next}}

    project.write("api", described(200, pair))
    posting(project, {})
    done = project.parity("coverage", "fixtures.json", "--openapi=api", **capped(300))
    assert done.returncode == 1 and "required" in done.stdout, done.stderr
    (project.folder / "fixtures.json").unlink()
    done = project.parity("init", "--openapi=api", **capped(300))
    assert done.returncode == 0, done.stderr
    assert (project.folder / "fixtures.json").stat().st_size < MIB


TRAFFIC = {
    "long head": ("header", "limit of 256 KiB"),
    "many headers": ("header", "limit of 256"),
    "large body": ("body", "limit of 128 MiB"),
    "deep body": ("body", "limit of 256 levels"),
    "bomb": ("body", "unpacks to more than the limit of 128 MiB"),
    "retry loop": ("timeout", "after 25 requests"),
    "long line": ("crash", "limit of 512 MiB"),
}


@pytest.fixture(scope="module")
def traffic(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("traffic"))
    shutil.copy(Path(__file__).with_name("excessive.py"), project.folder)
    expect = {"wire": {"method": "POST", "path": "/", "body": []}}
    project.fixtures(
        *({"name": name, "handler": "do", "expect": expect} for name in TRAFFIC),
        ignore_headers=["content-encoding"],
        timeout_ms=150_000,
    )
    return project.report("run", "fixtures.json", "--half=bare=python3 -S excessive.py", **capped(900, 40))


@pytest.mark.parametrize("name", TRAFFIC)
def test_a_half_past_a_limit_fails(traffic, name):
    code, words = TRAFFIC[name]
    found = traffic.row(name, "bare")["mismatches"]
    assert any(each["code"] == code and words in each["message"] for each in found), found
    assert len(json.dumps(found)) < 20_000


def test_late_operations_of_a_long_file_are_judged_in_little_memory(project):
    large = {"returns": 0, "does": {"unused": list(range(100))}}
    late = [
        bare.operation("late right", returns="own", expects={"$$template": "{key}"}, config={"key": "own"}),
        bare.operation("late wrong", returns=[1, 2], expects=[1, 3]),
        bare.operation("late row", cases={"a": {"input": {"returns": 1}}, "b": {}}),
    ]
    operations = [*(bare.operation(str(index), **large) for index in range(20_000)), *late]
    project.write("f.json", json.dumps({"version": 2, "config": {}, "operations": operations}))
    report = project.report("run", "f.json", *bare.HALF, "--only=late", **capped(120, 60))
    assert [row["status"] for row in report["results"]] == ["pass", "fail", "fail", "pass"]
    assert report.found("late wrong", "bare") == [("result", "/result/1")]
