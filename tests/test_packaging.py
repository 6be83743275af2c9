"""One version everywhere, lock files that work anywhere, and native code that says why it cannot load."""

import json
import re
import shutil

import pytest
from support import ROOT, run


def test_one_version_number_stands_everywhere():
    crates = json.loads(run("cargo", "metadata", "--no-deps", "--format-version", "1", cwd=ROOT).stdout)[
        "packages"
    ]
    lock = json.loads((ROOT / "package-lock.json").read_text())
    versions = {
        "command": run("parity", "--version", cwd=ROOT).stdout.split()[-1],
        "package.json": json.loads((ROOT / "package.json").read_text())["version"],
        "package-lock.json": lock["packages"][""]["version"],
        "go": re.search(r'Version = "(.+)"', (ROOT / "bindings/go/half.go").read_text())[1],
        "ruby": re.search(
            r'VERSION = "(.+)"', (ROOT / "bindings/ruby/lib/sdk_parity/version.rb").read_text()
        )[1],
        **{crate["name"]: crate["version"] for crate in crates},
    }
    assert len(set(versions.values())) == 1, versions
    # The wheel takes its crate's.
    assert 'dynamic = ["version"]' in (ROOT / "pyproject.toml").read_text()


def test_no_npm_lock_file_names_a_registry():
    locks = [
        *ROOT.glob("package-lock.json"),
        *ROOT.glob("*/package-lock.json"),
        *ROOT.glob("*/*/package-lock.json"),
    ]
    assert len(locks) > 2
    assert [lock for lock in locks if re.search(r'"resolved": "http', lock.read_text())] == []


@pytest.mark.parametrize(("damage", "cause"), [("unlink", "has no addon for"), ("truncate", ".node")])
def test_an_addon_that_cannot_load_says_why_and_what_to_do(tmp_path, damage, cause):
    package = tmp_path / "node_modules/sdk-parity"
    shutil.copytree(ROOT / "node_modules/sdk-parity", package)
    (addon,) = package.rglob("*.node")
    addon.unlink() if damage == "unlink" else addon.write_text("not a library")
    done = run("node", package / "bindings/node/lib/bin.js", "--version", cwd=tmp_path)
    assert done.returncode == 2
    assert cause in done.stderr and "help: reinstall" in done.stderr


def test_a_python_module_that_cannot_load_says_why_and_what_to_do(tmp_path):
    ignored = shutil.ignore_patterns("*.so")
    shutil.copytree(ROOT / "bindings/python/sdk_parity", tmp_path / "sdk_parity", ignore=ignored)
    (tmp_path / "sdk_parity/_native.abi3.so").write_text("not a library")
    done = run("python3", "-c", "import sdk_parity", cwd=tmp_path)
    assert "_native.abi3.so" in done.stderr and "help: reinstall" in done.stderr
