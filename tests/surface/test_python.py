"""Python methods are called by name, with values of the types that they declare."""

import json
from pathlib import Path

import pytest
from support import Project

HALF = Path(__file__).parent / "python/half.py"
DAY, DATE = "2024-05-06", "datetime.date(2024, 5, 6)"
FILE = {"file": {"$$file": {"name": "a.txt", "content_type": "text/plain", "text": "hi"}}}
CAT, DOG = {"kind": "cat", "livesLeft": 3}, {"kind": "dog", "colour": "red"}
DOG_TEXT = "Dog(kind='dog', colour=<Colour.RED: 'red'>, friend=None)"
NATIVES = {"at": f"{DAY}T01:02:03.5Z", "id": "00000000-0000-0000-0000-000000000007", "price": 1.1, "day": DAY}

# A call, its input and its result.
PASSING = {
    "defaults fill a gap": ("client.places", {"second": 5, "lastOne": 0}, "(1, 5, 0)"),
    "by place": ("client.places(a, b)", {"b": 5, "a": 4, "lastOne": 0}, "(4, 5, 0)"),
    "renamed": ("client.places(second=first)", {"first": 4}, "(1, 4, True)"),
    "into a field": (
        "client.old(body.born=day)",
        {"day": DAY},
        [f"Old(born={DATE}, note=None)", {"bornOn": DAY}],
    ),
    "renamed file": ("client.uploadOpen(file=it)", {"it": FILE["file"]}, "('a.txt', b'hi')"),
    "by position": ("client.places", [8], "(8, 2, True)"),
    "natives": ("client.natives", NATIVES, f"('{DAY}T01:02:03.500000+00:00', 7, Decimal('1.1'), {DATE})"),
    "unpacked typed dict": (
        "client.search",
        {"startDay": DAY, "max": 2, "either": [{"startDay": DAY}]},
        f"{{'start_day': {DATE}, 'limit': 2, 'either': [{{'start_day': {DATE}}}]}}",
    ),
    "generics and aliases": (
        "client.generics",
        {"page": {"firstItem": DAY}, "batch": [DAY], "tree": [[[DAY]]]},
        f"({{'first_item': {DATE}}}, [{DATE}], [[[{DATE}]]])",
    ),
    "unresolved annotation": (
        "client.partlyKnown",
        {"unknown": 1, "day": 2, "known": [DAY]},
        f"(1, [{DATE}])",
    ),
    "first overload": ("client.when", {"kind": "day", "value": DAY}, DATE),
    "second overload": ("client.when", {"kind": "text", "value": DAY}, f"'{DAY}'"),
    "decorator without wraps": ("client.decorated", {"startDay": DAY}, DATE),
    "validate_call": ("client.validated", {"pageSize": 3}, 3),
    "docstring": ("client.documented", {"startDay": DAY}, f"{{'start_day': {DATE}}}"),
    "dict for a class": (
        "client.withOptions",
        {"options": {"queryParameters": {"aB": "c"}}},
        "{'query_parameters': {'aB': 'c'}}",
    ),
    "pydantic alias": ("client.pet", CAT, ["Cat(kind='cat', lives=3)", CAT]),
    "unset is absent": ("client.pet", {"kind": "cat"}, ["Cat(kind='cat', lives=9)", {"kind": "cat"}]),
    "null is kept": ("client.pet", DOG | {"friend": None}, [DOG_TEXT, DOG | {"friend": None}]),
    "root model": ("client.dogs", {"body": [DOG]}, [f"Dogs(root=[{DOG_TEXT}])", [DOG]]),
    "pydantic 1": ("client.old", {"bornOn": DAY}, [f"Old(born={DATE}, note=None)", {"bornOn": DAY}]),
    "other classes": (
        "client.classes",
        {"box": {"itemCount": 1, "tag": "t"}, "point": {"x": 2}, "plain": {"firstName": "A"}},
        ["(Box(item_count=1, label='t'), Point(x=2), Plain(A))", {"item_count": 1, "tag": "t"}],
    ),
    "attrs": ("client.crate", {"body": {"packedAt": DAY, "myKey": 1}}, [2024, {"myKey": 1}]),
    "actual_instance": ("client.oneOf", {"body": DOG}, [DOG_TEXT, DOG]),
    "additional_properties": (
        "client.open",
        {"body": {"from": "a", "myKey": 1}},
        ["Open(var_from='a', additional_properties={'myKey': 1})", {"from": "a", "myKey": 1}],
    ),
    "composed and simple": (
        "client.garment",
        {"body": {"allSizes": ["big"]}},
        ["Shirt{'sizes': [Size{'value': 'big'}]}", {"allSizes": ["big"]}],
    ),
    "types as text": ("client.oldest", {"openDays": [DAY]}, [f"[{DATE}]", {"openDays": [DAY]}]),
    "file as a tuple": ("client.upload", FILE, "('a.txt', b'hi', 'text/plain')"),
    "open file": ("client.uploadOpen", FILE, "('a.txt', b'hi')"),
    "file on disk": ("client.uploadPath", FILE, "('a.txt', b'hi')"),
    "lazy property": ("client.lowShelf.find", {"word": "w"}, ["low", "w"]),
    "__getattr__": ("client.topShelf.find", {"word": "w"}, ["top", "w"]),
    "call on the way": ("client.shelf(uid).find", {"uid": "u", "word": "w"}, ["u", "w"]),
    "module": ("module.version", {"prefix": "v"}, "v1"),
    "static method": ("module.orders.count", {"orderState": "open"}, "open"),
    "class method": ("module.orders.name", {}, "Orders"),
    "one loop": ("async.isOnItsLoop", {}, True),
    "async stream": ("async.stream", {}, [1]),
    "plain method that starts a task": ("tasks.start", {}, 7),
}

# A call, its input and the failure, although each of these expects any error.
FAILING = {
    "no such method": ("client.plaices", {}, "missing_handler"),
    "private member": ("client.lowShelf._uid", {}, "missing_handler"),
    "no such parameter": ("client.places", {"third": 1}, "missing_parameter"),
    "no such place": ("client.places(a, b, c, d)", {"d": 1}, "missing_parameter"),
    "two for one place": ("client.places(second=first)", {"first": 1, "second": 2}, "missing_parameter"),
    "no such key to unpack": ("client.search", {"startDay": DAY, "other": 1}, "missing_parameter"),
    "no such parameter under a decorator": (
        "client.decorated",
        {"startDay": DAY, "x": 1},
        "missing_parameter",
    ),
    "no overload takes it": ("client.when", {"kind": "day", "value": DAY, "x": 1}, "missing_parameter"),
    "pydantic refuses": ("client.pet", {"body": CAT | {"livesLeft": "many"}}, "crash"),
    "pydantic drops a key": ("client.pet", {"body": CAT | {"other": 1}}, "crash"),
    "pydantic changes a value": ("client.pet", {"body": CAT | {"livesLeft": "3"}}, "crash"),
    "pydantic 1 drops a key": ("client.old", {"body": {"bornOn": DAY, "other": 1}}, "crash"),
    "a wrapped model drops a key": ("client.oneOf", {"body": DOG | {"other": 1}}, "crash"),
    "attrs lacks a field": ("client.crate", {"body": {}}, "crash"),
    "a constructor refuses a key": ("client.oldest", {"body": {"other": 1}}, "crash"),
    "a file name is a path": (
        "client.uploadPath",
        {"file": {"$$file": {"name": "a/b", "text": ""}}},
        "crash",
    ),
    "a property raises": ("client.broken.find", {"word": "w"}, "crash"),
}


def operation(name, call, input, **expect):
    return {"name": name, "call": call, "input": input, "expect": expect}


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    project = Project(tmp_path_factory.mktemp("python"))
    fixtures = project.fixtures(
        *(operation(name, call, input, result=result) for name, (call, input, result) in PASSING.items()),
        *(operation(name, call, input, error={"$$any": True}) for name, (call, input, _) in FAILING.items()),
        operation("cut stream", "client.lowShelf.pages", {}, result=[1], error="OSError"),
        operation("refused", "client.validated", {"pageSize": "3"}, error="ValidationError"),
        operation("own name", "client.pet", CAT, result=[{"$$any": True}, {"kind": "cat", "lives": 3}]),
    )
    return project.report("run", fixtures, "--half", HALF)


@pytest.mark.parametrize("name", [*PASSING, "cut stream", "refused"])
def test_a_call_gets_its_values(report, name):
    row = report.row(name, "python")
    assert (row["status"], row["mismatches"]) == ("pass", [])


@pytest.mark.parametrize("name", FAILING)
def test_a_call_that_cannot_be_made_is_no_error_of_the_sdk(report, name):
    assert [code for code, _ in report.found(name, "python")] == [FAILING[name][2]]


def test_a_result_has_only_its_wire_names(report):
    assert {path for _, path in report.found("own name", "python")} == {
        "/result/1/lives",
        "/result/1/livesLeft",
    }


def test_the_surface_lists_what_can_be_called(project):
    project.fixtures(operation("any", "client.places", {}))
    done = project.parity("surface", "--half", HALF, "--format", "json")
    assert done.returncode == 0, done.stderr
    methods = {own["call"]: own["parameters"] for own in json.loads(done.stdout)["methods"]}
    assert {"client.top_shelf.find", "client.shelf(uid).find", "module.Orders.count", "async.stream"} < set(
        methods
    )
    required = {own["name"]: own["required"] for own in methods["client.search"]}
    assert required == {"start_day": True, "limit": False, "either": False}
    assert methods["client.places"][2]["schema"] == {"type": "integer"}
