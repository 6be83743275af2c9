"""The sdist and the git URL, each installed in an empty folder. The git URL sees committed work only."""

import pytest
from newcomer import Newcomer
from support import ROOT, run

URL = ROOT.as_uri()


@pytest.fixture(scope="module")
def quick(tmp_path_factory):
    """Unoptimised, and into one folder: what is tested is that the sources are whole."""
    return {
        "CARGO_PROFILE_RELEASE_OPT_LEVEL": "0",
        "CARGO_PROFILE_RELEASE_LTO": "off",
        "CARGO_TARGET_DIR": str(tmp_path_factory.mktemp("target")),
    }


@pytest.fixture(scope="module")
def newcomer(tmp_path_factory, quick):
    newcomer = Newcomer(tmp_path_factory.mktemp("from source"))
    newcomer.succeed("npm", "install", "--save-dev", f"git+{URL}", env=quick)
    return newcomer


def test_pip_npm_and_cargo_install_from_a_git_url(newcomer, quick):
    newcomer.succeed("pip", "install", "--force-reinstall", f"git+{URL}", env=quick)
    newcomer.succeed("cargo", "install", "--locked", "--git", URL, "sdk-parity-cli", "--root", ".", env=quick)
    for installer in ["pip", "npm", "cargo"]:
        newcomer.goes_green_then_red(installer)


def test_pip_installs_the_sdist(newcomer, quick, tmp_path):
    assert run("maturin", "sdist", "--out", tmp_path, cwd=ROOT).returncode == 0
    newcomer.succeed("pip", "install", "--force-reinstall", *tmp_path.glob("*.tar.gz"), env=quick)
    newcomer.goes_green_then_red("pip")
