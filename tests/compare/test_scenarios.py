"""`diff`, `probe` and `record` on operations with steps, secrets and contracts."""

import json


def scenario(name, *inputs):
    return {"name": name, "handler": "act", "steps": [{"input": input} for input in inputs]}


AGREED = scenario("agreed", {"all": {"result": 1}}, {"all": {"throw": "no"}, "b": {"throw": "nein"}})


def test_diff_compares_each_step_and_finds_a_leak_that_all_halves_share(twins):
    project = twins(a="puppet.py", b="puppet.py")
    project.fixtures(
        AGREED,
        scenario("differ", {}, {"b": {"result": 2}}, {"b": {"throw": "no"}}),
        {"name": "leak", "handler": "act", "secrets": ["pin"], "input": {"all": {"throw": "canary-1"}}},
        config={"base_url": "http://api.test", "pin": "canary-1"},
    )
    report = project.report("diff")
    assert [each["path"] for each in report["divergences"]] == ["/steps/1/result", "/steps/2/error"]
    assert [each["code"] for each in report["violations"]] == ["secret_leak"]
    assert "canary-1" not in json.dumps(report)


def test_record_writes_each_step_and_probe_says_that_it_varied_none(twins):
    project = twins(a="puppet.py", b="puppet.py")
    sending = {"input": {"all": {"send": [{}]}}, "exchanges": [{"reply": {"body": 2}}]}
    short = {"input": sending["input"], "response": 3}
    project.fixtures({**AGREED, "steps": [short]})
    assert "a step with a reply and no `expect`" in project.parity("run").stderr
    path = project.fixtures({**AGREED, "steps": [*AGREED["steps"], sending, short]})
    assert project.report("record")["recorded"] == ["agreed"]
    steps = json.loads(path.read_text())["operations"][0]["steps"]
    assert steps.pop()["expect"] == {"wire": {"method": "GET", "path": "/"}, "result": 3}
    first, thrown, last = (step["expect"] for step in steps)
    assert (first, last) == ({"result": 1}, {"result": 2})
    assert thrown["error"]["$$by_half"] == {"a": {"message": "no"}, "b": {"message": "nein"}}
    assert project.report("run")["ok"]


def test_update_judges_contracts_by_the_new_expectation_and_never_rewrites_one(twins):
    project = twins(a="puppet.py")
    contracts = [{"contract": "no_secret_leak", "secrets": ["pin"]}]
    path = project.fixtures(
        {
            "name": "act",
            "input": {"all": {"send": [{}]}},
            "expect": {"wire": {"method": "GET", "path": "/old"}, "result": {}},
            "contracts": contracts,
        },
        config={"base_url": "http://api.test", "pin": "canary-1"},
    )
    report = json.loads(project.parity("record", "--update", "--format", "json", input="y\n").stdout)
    # The puppet does not throw on a 401, so that contract alone still fails.
    assert [each["operation"] for each in report["unrecorded"]] == ["act/no_secret_leak_when_rejected"]
    assert report["replaced"] == ["act"]
    assert json.loads(path.read_text())["operations"][0]["contracts"] == contracts


def test_diff_says_when_the_halves_differ_after_a_request_that_has_no_reply(twins):
    project = twins(a="puppet.py", b="puppet.py")
    step = {"input": {"all": {"send": [{}], "result": 1}, "b": {"result": 2}}}
    project.fixtures({**AGREED, "steps": [step]}, {"name": "act", "steps": [{**step, "response": 1}]})
    unanswered, answered = project.report("diff")["divergences"]
    assert "has no reply" in unanswered["detail"] and "detail" not in answered
