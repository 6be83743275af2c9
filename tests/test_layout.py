"""The crates depend on each other as the design says."""

import json
import subprocess

from support import ROOT

BELOW = {"core": set(), "mock": {"core"}, "surface": {"core", "mock"}, "runner": {"core", "mock", "surface"}}
ABOVE = {"cli"}


def cargo(*arguments: str) -> str:
    return subprocess.run(["cargo", *arguments], cwd=ROOT, check=True, capture_output=True, text=True).stdout


def test_a_feature_depends_on_no_other_feature():
    packages = json.loads(cargo("metadata", "--no-deps", "--format-version=1"))["packages"]
    used = {
        package["name"].removeprefix("sdk-parity-"): {
            each["name"].removeprefix("sdk-parity-") for each in package["dependencies"] if "path" in each
        }
        for package in packages
        if package["manifest_path"].startswith(str(ROOT / "parity"))
    }
    assert {"probe", "lint"} < used.keys() and "core" in used["probe"]
    excess = {name: own - BELOW.get(name, set(BELOW)) for name, own in used.items() if name not in ABOVE}
    assert {name: own for name, own in excess.items() if own} == {}


def test_a_rust_half_does_not_compile_the_schema_validator():
    locked = (ROOT / "examples/meilisearch/rust/Cargo.lock").read_text()
    assert 'name = "sdk-parity-core"' in locked and 'name = "jsonschema"' not in locked
