"""The wheel and tarball, the sdist and the git URL, each installed in an empty folder.

The git URL sees committed work only.
"""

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


def works(newcomer, *installers):
    for installer in installers:
        newcomer.goes_green_then_red(installer)
        newcomer.surveys(installer)


def test_the_wheel_and_the_tarball(tmp_path):
    newcomer = Newcomer(tmp_path)
    newcomer.succeed("pip", "install", *ROOT.glob("dist/*.whl"))
    newcomer.succeed("npm", "install", "--save-dev", *ROOT.glob("dist/*.tgz"))
    works(newcomer, "pip", "npm")


def test_pip_npm_and_cargo_install_from_a_git_url(tmp_path, quick):
    newcomer = Newcomer(tmp_path)
    newcomer.succeed("npm", "install", "--save-dev", f"git+{URL}", env=quick)
    newcomer.succeed("pip", "install", f"git+{URL}", env=quick)
    newcomer.succeed("cargo", "install", "--locked", "--git", URL, "sdk-parity-cli", "--root", ".", env=quick)
    works(newcomer, "pip", "npm", "cargo")


def test_pip_installs_the_sdist(tmp_path, quick):
    newcomer = Newcomer(tmp_path)
    run("maturin", "sdist", "--out", tmp_path, cwd=ROOT, check=True)
    newcomer.succeed("pip", "install", *tmp_path.glob("*.tar.gz"), env=quick)
    newcomer.succeed("npm", "install", "--save-dev", *ROOT.glob("dist/*.tgz"))
    works(newcomer, "pip")
