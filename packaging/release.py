"""Publishes what is in dist/: `python packaging/release.py [--publish] [DESTINATION ...]`.

Every destination has its dry run before anything is published, and what is already there is left alone, so a
release that stopped half-way can be run again.
"""

import argparse
import json
import os
import shlex
import subprocess
import sys
import tempfile
from abc import ABC, abstractmethod
from collections.abc import Iterator
from pathlib import Path

MANIFEST = json.loads(Path("package.json").read_text(encoding="utf-8"))
NAME: str = MANIFEST["name"]
VERSION: str = MANIFEST["version"]
TAG = f"v{VERSION}"


class Refused(Exception):
    pass


def run(*command: str | Path) -> str:
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True)
    if done.returncode != 0:
        raise Refused(f"{done.stdout}`{shlex.join(map(str, command))}` failed")
    return done.stdout


def succeeds(*command: str, cwd: str | None = None) -> bool:
    return subprocess.run(command, capture_output=True, cwd=cwd).returncode == 0


def built(pattern: str) -> list[Path]:
    files = sorted(Path("dist").resolve().glob(pattern))
    if not files:
        raise Refused(f"dist/{pattern} is missing")
    return files


def unset(secret: str) -> list[str]:
    return [] if os.environ.get(secret) else [f"the secret {secret} is not set"]


class Destination(ABC):
    @abstractmethod
    def dry_run(self) -> None: ...

    @abstractmethod
    def publish(self) -> None: ...

    def is_published(self) -> bool:
        return False

    def missing_rights(self) -> list[str]:
        return []


class PyPI(Destination):
    """Its trusted publisher cannot be tried ahead, so it goes first."""

    def files(self) -> list[Path]:
        return [*built(f"sdk_parity-{VERSION}-*.whl"), *built(f"sdk_parity-{VERSION}.tar.gz")]

    def dry_run(self) -> None:
        run("twine", "check", "--strict", *self.files())

    def publish(self) -> None:
        run("twine", "upload", "--non-interactive", "--skip-existing", *self.files())


class Npm(Destination):
    def tarball(self) -> Path:
        return built(f"{NAME}-{VERSION}.tgz")[0]

    def is_published(self) -> bool:
        return succeeds("npm", "view", "--prefer-online", f"{NAME}@{VERSION}")

    def missing_rights(self) -> list[str]:
        if succeeds("npm", "view", NAME) or succeeds("npm", "whoami"):
            return []
        return ["trusted publishing cannot make a first release, and the secret NPM_TOKEN does not log in"]

    def dry_run(self) -> None:
        # npm refuses the provenance of a package that names another repository.
        repository = os.environ.get("GITHUB_REPOSITORY")
        if repository and not MANIFEST["repository"]["url"].endswith(f"/{repository}.git"):
            raise Refused(f"`repository` in package.json is not {repository}")
        run("npm", "publish", "--dry-run", "--loglevel=error", self.tarball())

    def publish(self) -> None:
        run("npm", "publish", "--access=public", self.tarball())


class Crates(Destination):
    def unpublished(self) -> list[str]:
        packages = json.loads(run("cargo", "metadata", "--no-deps", "--format-version=1"))["packages"]
        names = [package["name"] for package in packages if package["publish"] != []]
        # In the workspace, `cargo info` would find the local crate.
        outside = tempfile.gettempdir()
        return [name for name in names if not succeeds("cargo", "info", f"{name}@{VERSION}", cwd=outside)]

    def command(self) -> list[str]:
        return ["cargo", "publish", "--locked", *(f"--package={name}" for name in self.unpublished())]

    def is_published(self) -> bool:
        return not self.unpublished()

    def missing_rights(self) -> list[str]:
        return unset("CARGO_REGISTRY_TOKEN")

    def dry_run(self) -> None:
        run(*self.command(), "--dry-run", "--allow-dirty", "--quiet")

    def publish(self) -> None:
        run(*self.command())


class RubyGems(Destination):
    file = Path(f"dist/{NAME}-{VERSION}.gem").resolve()

    def is_published(self) -> bool:
        return succeeds("gem", "specification", "--remote", NAME, "--version", VERSION)

    def missing_rights(self) -> list[str]:
        return unset("GEM_HOST_API_KEY")

    def dry_run(self) -> None:
        run("gem", "build", "-C", "bindings/ruby", f"{NAME}.gemspec", "--strict", "--output", self.file)

    def publish(self) -> None:
        run("gem", "push", self.file)


class GoModule(Destination):
    """A module in a folder is released by a tag that starts with that folder."""

    tag = f"refs/tags/bindings/go/{TAG}"

    def is_published(self) -> bool:
        return run("git", "ls-remote", "origin", self.tag).startswith(run("git", "rev-parse", "HEAD").strip())

    def dry_run(self) -> None:
        run("git", "push", "--dry-run", "origin", f"HEAD:{self.tag}")

    def publish(self) -> None:
        run("git", "push", "origin", f"HEAD:{self.tag}")


class GitHubRelease(Destination):
    def missing_rights(self) -> list[str]:
        return unset("GH_TOKEN")

    def dry_run(self) -> None:
        built("parity*")

    def publish(self) -> None:
        if not succeeds("gh", "release", "view", TAG):
            run("gh", "release", "create", TAG, "--verify-tag", "--generate-notes")
        run("gh", "release", "upload", "--clobber", TAG, *built("parity*"))


DESTINATIONS: dict[str, Destination] = {
    "pypi": PyPI(),
    "npm": Npm(),
    "crates": Crates(),
    "rubygems": RubyGems(),
    "go": GoModule(),
    "github": GitHubRelease(),
}


def problems(names: list[str], is_publishing: bool) -> Iterator[str]:
    if is_publishing and os.environ.get("GITHUB_REF_NAME") != TAG:
        yield f"only the tag {TAG} publishes version {VERSION}"
    for name in names:
        try:
            DESTINATIONS[name].dry_run()
            print(f"{name}: the dry run passed")
        except Refused as refusal:
            yield f"{name}: {refusal}"
        if is_publishing:
            yield from (f"{name}: {each}" for each in DESTINATIONS[name].missing_rights())


def release(names: list[str], is_publishing: bool) -> None:
    done = [name for name in names if DESTINATIONS[name].is_published()]
    for name in done:
        print(f"{name}: already published")
    pending = [name for name in names if name not in done]
    if found := list(problems(pending, is_publishing)):
        raise Refused("\n  ".join(["nothing was published", *found]))
    for name in pending if is_publishing else []:
        DESTINATIONS[name].publish()
        print(f"{name}: published")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--publish", action="store_true", help="without it, only the dry runs")
    parser.add_argument("destinations", nargs="*", help=f"default: {' '.join(DESTINATIONS)}")
    arguments = parser.parse_args()
    if unknown := set(arguments.destinations) - DESTINATIONS.keys():
        parser.error(f"no such destination: {', '.join(sorted(unknown))}")
    try:
        release(arguments.destinations or list(DESTINATIONS), arguments.publish)
    except Refused as refusal:
        sys.exit(f"error: {refusal}")
