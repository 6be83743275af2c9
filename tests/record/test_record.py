"""`parity record`, on halves that send and return what each operation tells them to."""

import json

import pytest

CONFIG = {"base_url": "http://api.test", "files_url": "http://files.test/v2", "api_key": "s3cret-key"}
AUTH = {"authorization": "Bearer <KEY>", "x-version": "2"}
KEYED = {"line": "POST /pay", "headers": {**AUTH, "idempotency-key": "<UUID>"}}
BODY = {"b": {"reason": "sends a body", "at": ["/requests/0/body"]}}


def act(name, all, b=None, **keys):
    return {"name": name, "handler": "act", "input": {"all": all, "b": b or {}}, **keys}


def get(target, **keys):
    return {"send": [{"line": f"GET {target}", "headers": AUTH, **keys}]}


OPERATIONS = [
    act("plain", get("/items/1?tag=a&tag=b"), response={"id": 1}),
    act("respelt", get("/a!"), get("/a%21")),
    act("other_base", get("/v2/f", host="files.test")),
    act("retried", {"send": [KEYED, KEYED]}, exchanges=[{"reply": {"status": 503}}, {"reply": {"body": 1}}]),
    act("drawn", {"result": {"id": "<UUID>", "at": "<NOW>", "process": "p<PID>", "fixed": 1}}),
    act("foreign_token", get("/", headers={"authorization": "Basic <FOREIGN>"})),
    act("throws", {"throw": "no"}, {"throw": "nein"}),
    act("rows", get("/one"), cases={"one": {}, "two": {"input": {"all": get("/two")}}}),
    act("known", {"result": 1}, {"result": 2}, known={"b": "off by one"}),
    act(
        "known_elsewhere",
        {**get("/a@"), "throw": "no"},
        {**get("/a%40", body="x"), "throw": "nein"},
        known=BODY,
    ),
    act("disagree", {"result": 1}, {"result": 2}),
    act("too_few_replies", {"send": [{}, {}]}),
    act("exits", {"exit": True}),
    act("written", {"result": 1}, expect={"result": {"$$type": "number"}}),
]
LEFT = ["disagree", "too_few_replies", "exits"]


@pytest.fixture(scope="module")
def recorded(twins):
    project = twins(a="puppet.py", b="puppet.py")
    path = project.fixtures(*OPERATIONS, config=CONFIG)
    report = project.report("record")
    document = json.loads(path.read_text())
    return project, report, document, {each["name"]: each for each in document["operations"]}


def test_what_is_recorded_is_green_and_goes_red_when_a_half_changes(recorded):
    project, report, _, _ = recorded
    only = [word for name in report["recorded"] for word in ("--only", name)]
    assert len(report["recorded"]) == 11
    assert project.report("run", *only)["summary"]["fail"] == 0
    old = (project.folder / "puppet.py").read_text()
    project.write("changed.py", old.replace("uuid.uuid4()", '"1"').replace('"api_key", ""', '"none", "x"'))
    failed = {row["operation"] for row in project.report("run", *only, "--half", "a=changed.py").failures()}
    assert failed >= {"plain", "retried", "drawn", "rows/two"}


def test_where_halves_disagree_nothing_is_written_and_the_report_says_why(recorded):
    _, report, _, written = recorded
    reasons = {each["operation"]: each["reason"] for each in report["unrecorded"]}
    assert list(reasons) == LEFT and not report["ok"]
    assert reasons["disagree"] == "the halves disagree at /result"
    assert "2 requests" in reasons["too_few_replies"]
    assert report["divergences"][0]["values"] == {"a": 1, "b": 2}
    assert all(each == written[each["name"]] for each in OPERATIONS if each["name"] in [*LEFT, "written"])


def test_shared_headers_become_a_set_and_no_credential_is_written_out(recorded):
    _, _, document, written = recorded
    authorization = {"$$template": "Bearer {api_key}"}
    assert document["header_sets"] == {"common": {"authorization": authorization, "x-version": "2"}}
    assert written["plain"]["expect"] == {
        "wire": {"method": "GET", "path": "/items/1", "query": {"tag": ["a", "b"]}, "headers": "common"},
        "result_from": "response",
    }
    assert json.dumps(document).count("s3cret-key") == 1
    assert written["foreign_token"]["expect"]["wire"]["headers"] == {"authorization": {"$$regex": "Basic .+"}}


def test_only_what_varies_becomes_a_matcher(recorded):
    written = recorded[3]
    result = written["drawn"]["expect"]["result"]
    assert (list(result["id"]), list(result["at"])) == (["$$regex"], ["$$regex"])
    assert (result["process"], result["fixed"]) == ({"$$regex": r"p\d+"}, 1)
    assert [each["wire"]["headers"][1]["idempotency-key"] for each in written["retried"]["exchanges"]] == [
        {"$$capture": "idempotency-key"},
        {"$$ref": "idempotency-key"},
    ]
    assert written["respelt"]["expect"]["wire"]["segments"] == ["a!"]
    assert written["other_base"]["expect"]["wire"]["base"] == "files"
    error = written["throws"]["expect"]["error"]
    assert error["$$by_half"] == {"a": {"message": "no"}, "b": {"message": "nein"}}
    assert written["known_elsewhere"]["expect"] == {
        "wire": {"method": "GET", "segments": ["a@"], "headers": "common"},
        "error": error,
    }


def test_comments_layout_line_endings_and_encoding_are_kept(twins):
    project = twins(a="puppet.py")
    head = '\ufeff{\r\n\t"version": 2, // é\r\n\t"operations": [{\r\n\t\t"name": "act",\r\n\t\t'
    member, tail = '"input": {"all":{"result":1.50}}', "\r\n\t},],\r\n}"
    path = project.folder / "fixtures.json"
    path.write_bytes(f"{head}{member} /* kept */{tail}".encode("utf-16-le"))
    assert project.parity("record").returncode == 0
    edited = f'{head}{member}, /* kept */\r\n\t\t"expect": {{ "result": 1.5 }}{tail}'
    assert path.read_bytes().decode("utf-16-le") == edited


def test_update_shows_the_edit_asks_first_and_keeps_the_matchers_that_hold(twins):
    project = twins(a="puppet.py", b="puppet.py")
    matcher = {"$$regex": "[a-z]+"}
    expect = {"result": {"word": matcher, "count": 1}}
    rows = {"same": {"input": {"all": {"result": {"count": 1}}}}, "changed": {}}
    result = {"result": {"word": "x", "count": 2}}
    path = project.fixtures(act("one", result, expect=expect), act("rows", result, expect=expect, cases=rows))
    before = path.read_text()
    assert project.parity("record").returncode == 0
    in_ci = project.parity("record", "--update", env={"CI": "true"}, input="y\n")
    assert (in_ci.returncode, "refused in CI" in in_ci.stderr) == (2, True)
    unanswered = project.parity("record", "--update", input="")
    assert unanswered.returncode == 1 and "Replace 2 expectations?" in unanswered.stderr
    assert '-          "count": 1\n+          "count": 2\n' in unanswered.stderr
    assert path.read_text() == before
    assert project.parity("record", "--update", input="y\n").returncode == 0
    one, table = json.loads(path.read_text())["operations"]
    assert one["expect"] == {"result": {"word": matcher, "count": 2}}
    assert (table["expect"], table["cases"]["changed"]) == (expect, {"expect": {"result": {"count": 2}}})


def test_a_file_that_is_saved_meanwhile_is_not_overwritten(twins):
    project = twins(a="saver.py")
    project.write(
        "saver.py",
        """
        from pathlib import Path
        from sdk_parity import Half
        half = Half(client=dict, handlers={"save": lambda *_: Path("fixtures.json").write_text("theirs")})
        """,
    )
    path = project.fixtures({"name": "save"})
    done = project.parity("record")
    assert (done.returncode, "has changed" in done.stderr, path.read_text()) == (2, True, "theirs")
