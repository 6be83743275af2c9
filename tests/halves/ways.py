"""The ways in which a half is run, each giving its verdicts in one shape."""

import json
import re
import shlex
import shutil
from collections import defaultdict
from dataclasses import dataclass, field
from pathlib import Path
from xml.etree import ElementTree

from support import ROOT, Project, Report, run

SAMPLES = Path(__file__).parent / "samples"
NODE_RUNNERS = ["node:test", "vitest", "jest"]
COMMANDS = ["command-node", "command-python"]
NODE_WAYS = ["command-node", *NODE_RUNNERS]
PYTHON_WAYS = ["command-python", "pytest"]
WAYS = NODE_WAYS + PYTHON_WAYS
RUST_WAYS = ["command-rust", "cargo-test"]
FINAL_TEST = "no late request, and no handler without an operation"

ESM = """
    {test}
    import {{ registerTests }} from "sdk-parity";
    import half from "./{half}";
    registerTests(test, "fixtures.json", half);
"""
COMMONJS = """
    {test}
    require("sdk-parity").registerTests(test, "fixtures.json", require("./{half}"));
"""
IMPORTS = {
    ("node:test", "mjs"): 'import test from "node:test";',
    ("node:test", "cjs"): 'const test = require("node:test");',
    ("vitest", "mjs"): 'import { test } from "vitest";',
}


def sample_project(folder, *operations, **top_level):
    project = Project(folder)
    shutil.copytree(SAMPLES, folder, dirs_exist_ok=True)
    project.write("package.json", "{}")
    project.fixtures(*operations, **top_level)
    return project


def operation(name, wire=None, **rest):
    """One that expects this request, if there is one, and by default a null result."""
    expect = {key: rest.pop(key) for key in ("result", "error") if key in rest} or {"result": None}
    return {"name": name, **rest, "expect": {**expect, **({"wire": wire} if wire else {})}}


@dataclass
class Verdicts:
    exit_code: int
    output: str
    status: dict = field(default_factory=dict)
    """By test, or by operation under the command: pass, fail, known or unsupported."""
    found: dict = field(default_factory=lambda: defaultdict(list))
    """By the operation that is blamed, the code and path of each mismatch."""
    text: dict = field(default_factory=lambda: defaultdict(str))

    def add_test(self, name, status, message):
        self.status[name] = status
        for blamed, text in re.findall(r"FAIL (\S+) \[\w+\]((?:\n  .*)*)", message):
            self.found[blamed] += re.findall(r"^  (?!rerun|known)(\w+) ?(/\S*)?: ", text, re.MULTILINE)
            self.text[blamed] += text

    def passed(self, name):
        return self.status[name] == "pass" and not self.found[name]


def run_half(project, way, half, *flags, **options):
    """`half` is a sample's name, with an extension if it is neither .mjs nor .py."""
    if way in RUST_WAYS:
        return _rust(project, way, half, options)
    if "." not in half:
        half += ".py" if way in PYTHON_WAYS else ".mjs"
    if way in COMMANDS:
        return _command(project, half, flags, options)
    results = project.folder / "results"
    results.unlink(missing_ok=True)
    start, read = (_pytest, _read_junit) if way == "pytest" else (_node_runner, _read_json)
    done = start(project, way, half, flags, options)
    verdicts = Verdicts(done.returncode, done.stdout + done.stderr)
    for test in read(results) if results.exists() else []:
        verdicts.add_test(*test)
    return verdicts


def _command(project, half, flags, options):
    return _of_report(
        project.parity("run", "fixtures.json", "--half", half, "--format", "json", *flags, **options)
    )


def _rust(project, way, half, options):
    # With the features of `cargo test`, so that nothing is compiled twice.
    built = run("cargo", "build", "--locked", "--workspace", "--example", half, cwd=ROOT, timeout=900)
    assert built.returncode == 0, built.stderr
    program = ROOT / "target/debug/examples" / half
    if way == "cargo-test":
        done = project.run(program, "fixtures.json", **options)
        # Its stdout is the SDK's.
        done.stdout, done.stderr = done.stderr, done.stdout
        return _of_report(done)
    return _command(project, f"rust={shlex.quote(str(program))}", [], options)


def _of_report(done):
    verdicts = Verdicts(done.returncode, done.stdout + done.stderr)
    for row in Report(done)["results"] if done.returncode != 2 else []:
        verdicts.status[row["operation"]] = row["status"]
        verdicts.found[row["operation"]] += [(each["code"], each["path"]) for each in row["mismatches"]]
        verdicts.text[row["operation"]] += json.dumps(row, ensure_ascii=False)
    return verdicts


def _node_runner(project, runner, half, flags, options):
    kind = half.rpartition(".")[2]
    source = (ESM if kind == "mjs" else COMMONJS).format(test=IMPORTS.get((runner, kind), ""), half=half)
    file = project.write(f"parity.test.{kind}", source).name
    node_reporters = ["--test-reporter=spec", "--test-reporter-destination=stdout"]
    node_reporters += ["--test-reporter=./reporter.mjs", "--test-reporter-destination=results"]
    vitest = ["vitest", "run", "--reporter=verbose", "--reporter=json", "--outputFile=results"]
    jest = ["node", "--experimental-vm-modules"] if kind == "mjs" else ["node"]
    jest += ["node_modules/jest/bin/jest.js", "--json", "--outputFile=results", "--cacheDirectory=.cache"]
    # Vitest cannot be required, so CommonJS takes its globals.
    commands = {
        "node:test": ["node", "--test", *node_reporters],
        "vitest": [*vitest, *([] if "--globals=false" in flags else ["--globals"])],
        "jest": jest,
    }
    return project.run(*commands[runner], *flags, file, **options)


def _read_json(results):
    names = {"passed": "pass", "failed": "fail"}
    for file in json.loads(results.read_text())["testResults"]:
        for test in file["assertionResults"]:
            yield test["title"], names.get(test["status"], "unsupported"), "\n".join(test["failureMessages"])


def _pytest(project, _, half, flags, options):
    module = half.removesuffix(".py")
    project.write("test_parity.py", f'from {module} import half\ntest_parity = half.tests("fixtures.json")\n')
    return project.run("python", "-m", "pytest", "-rsxfE", "--junitxml=results", *flags, **options)


def _read_junit(results):
    for case in ElementTree.parse(results).iter("testcase"):
        name = case.get("name").removeprefix("test_parity[").removesuffix("]")
        failures = [each.text or "" for each in case if each.tag in ("failure", "error")]
        skips = [
            "known" if "xfail" in each.get("type", "") else "unsupported" for each in case.iter("skipped")
        ]
        yield name, "fail" if failures else [*skips, "pass"][0], "\n".join(failures)
