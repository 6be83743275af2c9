"""The two pages on `parity conform` run as they are written, and the schema fits the files."""

import json
import re
import shlex

from jsonschema import Draft7Validator
from support import ROOT
from test_docs import blocks, commands

from conform.rig import SERVICE

GUIDE, REFERENCE = "docs/conform.md", "docs/conform-file.md"


def test_the_guide_runs_and_its_failure_is_what_the_command_prints(project):
    (server,), (contract,), (config,), (console,) = (
        blocks(GUIDE, kind) for kind in ["js", "json", "toml", "console"]
    )
    project.write("server.mjs", server)
    project.write("conform.json", contract)
    typed, shown = console.split("\n", 1)
    printed = project.run(*shlex.split(typed)[1:]).stdout
    varying = r'(?m)"pid":\d+|"headers":.*'
    assert re.sub(varying, "", printed) == re.sub(varying, "", shown)
    project.write("parity.toml", config)
    (diff,) = commands(GUIDE)
    assert project.run(*diff).returncode == 0


def test_the_references_file_passes(project):
    project.write("conform.json", blocks(REFERENCE, "json")[0])
    assert project.report("conform", "--target", f"node=node {SERVICE}")["summary"]["pass"] == 5


def test_the_schema_is_current_and_fits_the_files_and_the_reference(project):
    printed = project.parity("schema", "conform").stdout
    assert printed == (ROOT / "schemas/conform.schema.json").read_text("utf-8")
    schema = json.loads(printed)
    validator = Draft7Validator(schema)
    examples = [path.read_text("utf-8") for path in ROOT.glob("examples/*/conform.json")]
    assert len(examples) == 3
    for text in [*examples, blocks(GUIDE, "json")[0], blocks(REFERENCE, "json")[0]]:
        validator.validate(json.loads(text))
    assert not validator.is_valid({"version": 1, "fixtures": [{"name": "a", "steps": [{"recieve": 1}]}]})
    own = [
        shape for name, shape in schema["definitions"].items() if name not in ("matcher", "expected", "known")
    ]
    page = (ROOT / REFERENCE).read_text("utf-8")
    keys = {key for shape in [schema, *own] for key in shape["properties"]}
    assert [key for key in keys if not re.search(f'`"?{key}["`]', page)] == []
