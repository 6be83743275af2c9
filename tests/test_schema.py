"""The JSON Schema and the loader agree, by a validator that is not ours."""

import copy
import json
import re
from pathlib import Path

import pytest
from jsonschema import Draft7Validator
from support import ROOT, run

SCHEMA = json.loads((ROOT / "schemas/fixtures.schema.json").read_text("utf-8"))
VALIDATOR = Draft7Validator(SCHEMA)
BLOCKS = re.findall(r"```json\n(.*?)```", (ROOT / "docs/fixtures.md").read_text("utf-8"), re.DOTALL)
PARSED = [json.loads(block) for block in BLOCKS]
EXAMPLES = [each if "version" in each else {**PARSED[0], "operations": [each]} for each in PARSED]
# An object of the format itself, whose keys are fixed; its pointer ends so.
FORMAT_OBJECT = re.compile(
    r"/operations/0(/cases/\w+)?(/exchanges/\d+(/any_order/\d+)?|/known/\w+|/expect)?"
    r"(/wire(/multipart/\d+)?|/reply(/events/\d+)?)?"
)


def loads(project, document):
    """With no half to run, the command stops right after loading."""
    project.write("fixtures.json", json.dumps(document))
    done = project.parity("run", "fixtures.json")
    assert done.returncode == 2
    return "there is no half to run" in done.stderr or "cannot be judged" in done.stderr


def places(value, path=()):
    yield path, value
    children = (
        value.items() if isinstance(value, dict) else enumerate(value if isinstance(value, list) else [])
    )
    for step, child in children:
        yield from places(child, (*path, step))


def with_value(document, path, value):
    changed = parent = copy.deepcopy(document)
    for step in path[:-1]:
        parent = parent[step]
    parent[path[-1]] = value
    return changed


@pytest.mark.parametrize("path", sorted((ROOT / "schemas").glob("*.schema.json")), ids=lambda path: path.name)
def test_a_shipped_schema_is_current_and_well_formed(path: Path):
    printed = json.loads(run("parity", "schema", path.name.split(".")[0], cwd=ROOT).stdout)
    assert printed == json.loads(path.read_text("utf-8")), "run `make schemas`"
    Draft7Validator.check_schema(printed)


def test_the_repositorys_own_files_are_valid():
    files = [ROOT / "fixtures.json", ROOT / "parity/cli/templates/fixtures.json"]
    files += [ROOT / f"examples/{name}/fixtures.json" for name in ["algolia", "ollama", "openai", "stripe"]]
    for document in [*(json.loads(path.read_text("utf-8")) for path in files), *EXAMPLES]:
        VALIDATOR.validate(document)


def test_every_operation_of_the_verdict_cases_is_valid():
    lines = [
        line for path in (ROOT / "parity/core/tests/cases").iterdir() for line in path.open(encoding="utf-8")
    ]
    cases = [case for case in map(json.loads, lines) if "operation" in case]
    assert len(cases) > 40
    for case in cases:
        VALIDATOR.validate({**case["file"], "operations": [{"name": "op", **case["operation"]}]})


def test_both_refuse_an_unknown_key_and_take_a_free_one_in_every_object(project):
    tried = 0
    for document in EXAMPLES:
        for path, _ in places(document):
            if FORMAT_OBJECT.fullmatch("".join(f"/{step}" for step in path)):
                for key, is_free in [("zzz", False), ("x-note", True)]:
                    changed = with_value(document, (*path, key), "text")
                    assert (VALIDATOR.is_valid(changed), loads(project, changed)) == (is_free, is_free), path
                tried += 1
    assert tried > 35


@pytest.mark.parametrize(
    "change",
    [
        {"version": 3},
        {"operations": []},
        {"ignore_header": {}},
        {"timeout_ms": 0},
        {"operations": [{"input": 1}]},
        {"operations": [{"name": "a", "transport": "reset"}]},
        {"operations": [{"name": "a", "expect": {"result": [{"a": {"$$tpye": "string"}}]}}]},
        {"operations": [{"name": "a", "expect": {"result": {"$$type": "text"}}}]},
        {"operations": [{"name": "a", "exchanges": [{"reply": {"status": 99}}]}]},
    ],
    ids=json.dumps,
)
def test_both_refuse(project, change):
    document = {**EXAMPLES[0], **change}
    assert (VALIDATOR.is_valid(document), loads(project, document)) == (False, False)


def test_the_schema_never_refuses_what_loads(project):
    refused = 0
    for document in EXAMPLES[:7]:
        for path, value in list(places(document))[1:]:
            if document is not EXAMPLES[0] and path[0] != "operations":
                continue
            changed = with_value(document, path, 1 if isinstance(value, str) else "text")
            if not VALIDATOR.is_valid(changed):
                assert not loads(project, changed), path
                refused += 1
    assert refused > 50
