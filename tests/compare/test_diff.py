"""`parity diff`, on halves that send and return what each operation tells them to."""

import json

import pytest

ABSENT = {"$$absent": True}
JSON = {"content-type": "application/json"}
FORM = {"content-type": "application/x-www-form-urlencoded"}


def act(name, all=None, b=None, **keys):
    """The halves `a` and `c` follow `all`; `b` departs from it."""
    return {"name": name, "handler": "act", "input": {"all": all or {}, "b": b or {}}, **keys}


def sends(name, usual, odd, **keys):
    return act(name, {"send": [usual]}, {"send": [{**usual, **odd}]}, **keys)


def post(body, headers=JSON):
    return {"line": "POST /", "headers": headers, "body": body}


def multipart(boundary, *names):
    parts = "".join(
        f'--{boundary}\r\ncontent-disposition: form-data; name="{name}"\r\n\r\n1\r\n' for name in names
    )
    return post(f"{parts}--{boundary}--\r\n", {"content-type": f"multipart/form-data; boundary={boundary}"})


def pinned(a, b):
    return {"exchanges": [], "expect": {"result": {"$$by_half": {"b": b, "*": a}, "reason": "by nature"}}}


OPERATIONS = [
    sends("method", {}, {"line": "DELETE /"}),
    sends("slash", {"line": "GET /a%2Fb"}, {"line": "GET /a/b"}),
    sends("plus_in_path", {"line": "GET /a%20b"}, {"line": "GET /a+b"}),
    sends("query", {"line": "GET /?on=true"}, {"line": "GET /?on=True"}),
    sends("repeated_name", {"line": "GET /?t=1&t=2"}, {"line": "GET /?t=2&t=1"}),
    sends("header", {}, {"headers": {"x-mode": "1"}}),
    sends("null", post("{}"), post('{"a":null}')),
    sends("text_for_json", post('"a"'), post("a")),
    sends("form", post("a=", FORM), post("", FORM)),
    sends("id_in_one_half", {}, {"headers": {"x-id": "<UUID>"}}),
    sends("beside_an_id", {"line": "GET /v1/<UUID>"}, {"line": "GET /v2/<UUID>"}),
    sends("credential", {"headers": {"authorization": "<KEY>"}}, {"headers": {"authorization": "Key <KEY>"}}),
    act("no_request", {"send": [{}], "result": 1}, {"send": []}),
    act("big", {"result": 9007199254740993}, {"result": 9007199254740992}),
    act("throws", {}, {"throw": "no"}),
    act("exits", {}, {"exit": True}),
    act("all_exit", {"exit": True}),
    act("all_escape", {"send": [{"host": "elsewhere.test"}]}),
    {"name": "no_handler"},
    act("two_errors", {"throw": "no"}, {"throw": "nein"}),
    sends("ignored", {}, {"line": "GET /?trace=1", "headers": {"x-trace-id": "1"}}),
    sends("space", {"line": "GET /?q=a%20b"}, {"line": "GET /?q=a+b"}),
    sends("bang", {"line": "GET /a!"}, {"line": "GET /a%21"}),
    sends("escapes", post('{"a":"é","b":1}'), post('{"a":"\\u00e9","b":1.0}')),
    sends("layout", post('{"a":1,"b":2}'), post('{"b": 2, "a": 1}')),
    sends("parts", multipart("<UUID>", "x", "y"), multipart("other", "y", "x")),
    act("drawn", {"result": {"id": "<UUID>", "at": "<NOW>", "process": "<PID>", "fixed": 1}}),
    act("known", {"result": 1}, {"result": 2}, known={"b": "off by one"}),
    act(
        "known_at", {"result": [1, 1]}, {"result": [2, 2]}, known={"b": {"reason": "r", "at": ["/result/0"]}}
    ),
    act("known_in_another", {"result": 1}, {"result": 2}, known={"c": "r"}),
    act("known_crash", {}, {"exit": True}, known={"b": "r"}),
    act("pinned", {"result": 1}, {"result": 2}, **pinned(1, 2)),
    act("off_its_pin", {"result": 1}, {"result": 3}, **pinned(1, 2)),
]


@pytest.fixture(scope="module")
def report(twins):
    project = twins(a="puppet.py", b="puppet.py", c="puppet.py")
    config = {"base_url": "http://api.test", "api_key": "s3cret-key"}
    project.fixtures(*OPERATIONS, config=config, ignore_headers=["x-trace-*"], ignore_query=["trace"])
    return project.report("diff")


def paths(report, kind):
    found = {}
    for each in report[kind]:
        found.setdefault(each["operation"], []).append(each["path"])
    return found


def test_each_difference_of_meaning_is_a_divergence_and_nothing_else_is(report):
    assert not report["ok"]
    assert paths(report, "divergences") == {
        "method": ["/requests/0/method"],
        "slash": ["/requests/0/url"],
        "plus_in_path": ["/requests/0/url"],
        "query": ["/requests/0/query/on"],
        "repeated_name": ["/requests/0/query/t/0", "/requests/0/query/t/1"],
        "header": ["/requests/0/headers/x-mode"],
        "null": ["/requests/0/body/a"],
        "text_for_json": ["/requests/0/body"],
        "form": ["/requests/0/body/a"],
        "id_in_one_half": ["/requests/0/headers/x-id"],
        "beside_an_id": ["/requests/0/url"],
        "credential": ["/requests/0/headers/authorization"],
        "no_request": ["/requests"],
        "big": ["/result"],
        "throws": ["/error"],
        "exits": [""],
        "known_at": ["/result/1"],
        "known_in_another": ["/result"],
        "known_crash": [""],
        "off_its_pin": ["/result"],
    }


def test_a_divergence_has_each_halfs_value_and_names_the_odd_one_out(report):
    values = {each["operation"]: each["values"] for each in report["divergences"]}
    assert values["null"] == {"a": ABSENT, "b": None, "c": ABSENT}
    assert values["plus_in_path"]["b"] == "http://api.test/a+b"
    assert values["big"] == {"a": 9007199254740993, "b": 9007199254740992, "c": 9007199254740993}
    assert {each["odd_one_out"] for each in report["divergences"]} == {"b"}
    assert "s3cret-key" not in json.dumps(report)


def test_what_decodes_alike_is_a_spelling(report):
    assert paths(report, "spellings") == {
        "space": ["/requests/0/query/q"],
        "bang": ["/requests/0/url"],
        "escapes": ["/requests/0/body/a", "/requests/0/body/b"],
        "layout": ["/requests/0/body"],
        "parts": ["/requests/0/body"],
    }


def test_ids_times_and_what_is_fixed_at_start_up_are_unstable(report):
    assert paths(report, "unstable")["drawn"] == ["/result/id", "/result/at", "/result/process"]


def test_halves_that_fail_alike_do_not_pass(report):
    codes = {each["operation"]: each["code"] for each in report["violations"]}
    assert codes == {"all_exit": "crash", "all_escape": "escaped_request", "no_handler": "missing_handler"}


def test_what_the_fixtures_accept_is_listed_with_its_reason(report):
    reasons = {each["operation"]: each["message"] for each in report["accepted"]}
    assert reasons == {"known": "off by one", "known_at": "r", "pinned": "by nature"}


def test_spellings_fail_only_when_strict(twins):
    project = twins(a="puppet.py", b="puppet.py")
    project.fixtures(sends("space", {"line": "GET /?q=a%20b"}, {"line": "GET /?q=a+b"}))
    assert project.parity("diff").returncode == 0
    strict = project.parity("diff", "--strict")
    assert strict.returncode == 1
    assert "a  q=a%20b\n    b  q=a+b" in strict.stdout


def test_two_errors_differ_if_error_functions_say_so(twins):
    project = twins(a="puppet.py:describing", b="puppet.py:describing")
    project.fixtures(act("differ", {"throw": "no"}, {"throw": "nein"}), act("agree", {"throw": "no"}))
    assert paths(project.report("diff"), "divergences") == {"differ": ["/error/message"]}


def test_two_versions_of_one_half_are_told_apart_and_one_alone_is_refused(twins):
    project = twins()
    old = (project.folder / "puppet.py").read_text()
    project.write("new.py", old.replace("return plan.get(", "return 1 + plan.get("))
    project.fixtures(act("changed", {"result": 1}))
    (found,) = project.report("diff", "--half", "puppet.py", "--half", "new.py")["divergences"]
    assert found["values"] == {"python": 1, "python#2": 2}
    alone = project.parity("diff", "--half", "puppet.py")
    assert (alone.returncode, "only one half" in alone.stderr) == (2, True)
