"""What `make dist` builds, installed in an empty folder."""

import json
import shutil

import pytest
from newcomer import Newcomer
from support import ROOT, shared


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    newcomer = Newcomer(tmp_path_factory.mktemp("my café"))
    (wheel,), (tarball,) = ROOT.glob("dist/*-abi3-*.whl"), ROOT.glob("dist/*.tgz")
    newcomer.succeed("pip", "install", wheel)
    done = newcomer.run("npm", "install", "--save-dev", tarball)
    assert done.returncode == 0 and "prepare" not in done.stdout + done.stderr, done.stderr
    newcomer.programs["cargo"].mkdir()
    shutil.copy(ROOT / "dist/parity", newcomer.programs["cargo"])
    return newcomer


@pytest.mark.parametrize("installer", ["pip", "npm", "cargo"])
def test_init_is_green_and_a_renamed_method_is_red(installed, installer):
    installed.goes_green_then_red(installer)


@pytest.mark.parametrize("installer", ["pip", "npm"])
def test_a_survey_finds_differences_and_saves_a_gate(installed, installer):
    installed.surveys(installer)


@pytest.mark.parametrize("cases", ["version-1.jsonl", "version-2.jsonl"])
def test_every_verdict_case_holds(installed, cases):
    installed.succeed(shared("cases/check"), shared(f"cases/{cases}"))


FAULTS = [
    case
    for kind in ["verdicts", "safety", "runner", "openapi", "limits"]
    for case in sorted(shared(f"faults/{kind}").iterdir())
]


@pytest.mark.parametrize("case", FAULTS, ids=lambda case: f"{case.parent.name}/{case.stem}")
def test_a_fault_case_holds(installed, case):
    installed.succeed(shared("faults/check"), case)


def test_both_packages_ship_the_schemas_and_their_types(installed):
    (python,) = installed.folder.glob("env/lib/*/site-packages/sdk_parity")
    node = installed.folder / "node_modules/sdk-parity"
    printed = json.loads(installed.succeed("parity", "schema"))
    for package in [python, node]:
        assert json.loads((package / "schemas/fixtures.schema.json").read_text()) == printed
    assert (python / "py.typed").exists() and (node / "bindings/node/lib/index.d.ts").exists()
