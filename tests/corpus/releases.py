"""Old releases of published SDKs, each in a folder of its own."""

import sys

from support import ROOT, run


def python_release(*requirements):
    """The folder to put on PYTHONPATH."""
    folder = ROOT / ".tools/releases" / requirements[0].replace("==", "-")
    return installed(
        folder, sys.executable, "-m", "pip", "install", "--quiet", "--target", folder, *requirements
    )


def node_release(package):
    """The folder of the package."""
    folder = ROOT / ".tools/releases" / f"npm-{package.replace('/', '-')}"
    installed(folder, "npm", "install", "--ignore-scripts", "--prefix", folder, package)
    return folder / "node_modules" / package.rpartition("@")[0]


def installed(folder, *command):
    if not (folder / ".installed").exists():
        folder.mkdir(parents=True, exist_ok=True)
        done = run(*command, cwd=folder, timeout=600)
        assert done.returncode == 0, done.stderr
        (folder / ".installed").touch()
    return folder
