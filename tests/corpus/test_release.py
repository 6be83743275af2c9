"""The release script: each registry's dry run, and a real release to our own npm registry and remote."""

import json
import shutil
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from support import ROOT, run

SCRIPT = ROOT / "packaging/release.py"
VERSION = json.loads((ROOT / "package.json").read_text())["version"]


class Registry(BaseHTTPRequestHandler):
    def do_GET(self):
        if self.path == "/-/whoami":
            self.answer(*((200, {"username": "maintainer"}) if self.is_logged_in() else (401, {})))
        else:
            self.answer(*((200, self.server.uploads[-1]) if self.server.uploads else (404, {})))

    def do_PUT(self):
        self.server.uploads.append(json.loads(self.rfile.read(int(self.headers["content-length"]))))
        self.answer(200, {})

    def is_logged_in(self):
        return self.headers["authorization"] == "Bearer fake-token"

    def answer(self, status, body):
        self.send_response(status)
        self.end_headers()
        self.wfile.write(json.dumps({**body, "_attachments": {}}).encode())

    def log_message(self, *_):
        pass


class Release:
    def __init__(self, folder, registry):
        self.folder, self.remote, self.registry = folder / "checkout", folder / "remote", registry
        (self.folder / "dist").mkdir(parents=True)
        for file in ["package.json", f"dist/sdk-parity-{VERSION}.tgz"]:
            shutil.copy(ROOT / file, self.folder / file)
        self.git("init", "--bare", self.remote)
        self.git("init")
        self.git("remote", "add", "origin", self.remote)
        self.git(
            "-c", "user.name=test", "-c", "user.email=test@example.test", "commit", "--allow-empty", "-m."
        )

    def git(self, *arguments):
        return run("git", *arguments, cwd=self.folder, check=True).stdout

    def publish(self, token="fake-token", **env):
        address = f"//127.0.0.1:{self.registry.server_port}/"
        (self.folder / ".npmrc").write_text(f"registry=http:{address}\n{address}:_authToken={token}\n")
        env = {"GITHUB_REF_NAME": f"v{VERSION}", "npm_config_registry": f"http:{address}", **env}
        env |= {"npm_config_cache": str(self.folder / "cache"), "npm_config_update_notifier": "false"}
        return run("python", SCRIPT, "--publish", "npm", "go", cwd=self.folder, env=env)

    def published(self):
        return len(self.registry.uploads), self.git("ls-remote", "origin").count(f"bindings/go/v{VERSION}")


@pytest.fixture
def release(tmp_path):
    with ThreadingHTTPServer(("127.0.0.1", 0), Registry) as registry:
        registry.uploads = []
        threading.Thread(target=registry.serve_forever, daemon=True).start()
        yield Release(tmp_path, registry)
        registry.shutdown()


def test_every_registrys_dry_run_passes():
    run("maturin", "sdist", "--out", "dist", cwd=ROOT, check=True)
    done = run("python", SCRIPT, "pypi", "npm", "crates", "github", cwd=ROOT, timeout=900)
    assert done.returncode == 0 and len(done.stdout.splitlines()) == 4, done.stdout + done.stderr


def test_the_gem_builds_with_no_warning(tmp_path):
    command = ["gem", "build", "--strict", "sdk-parity.gemspec", "--output", tmp_path / "built.gem"]
    done = run(*command, cwd=ROOT / "bindings/ruby")
    assert done.returncode == 0, done.stderr


def test_the_crates_fit_into_one_burst_of_new_crates():
    packages = json.loads(run("cargo", "metadata", "--no-deps", "--format-version=1", cwd=ROOT).stdout)[
        "packages"
    ]
    published = sorted(package["name"] for package in packages if package["publish"] != [])
    assert published == ["sdk-parity", "sdk-parity-core", "sdk-parity-mock"]


def test_a_release_that_stopped_half_way_is_finished_by_running_it_again(release):
    hook = release.remote / "hooks/pre-receive"
    hook.write_text("#!/bin/sh\nexit 1\n")
    hook.chmod(0o755)
    assert release.publish().returncode == 1 and release.published() == (1, 0)
    hook.unlink()
    for _ in range(2):
        done = release.publish()
        assert done.returncode == 0 and release.published() == (1, 1), done.stderr


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"token": "expired"}, "cannot make a first release"),
        ({"GITHUB_REF_NAME": "v99.0.0"}, "only the tag"),
        ({"GITHUB_REPOSITORY": "a/fork"}, "is not a/fork"),
    ],
)
def test_one_problem_stops_every_destination(release, change, cause):
    done = release.publish(**change)
    assert done.returncode == 1 and cause in done.stderr
    assert release.published() == (0, 0)


def test_a_later_destinations_dry_run_stops_an_earlier_one(release):
    (release.remote / "objects").rename(release.remote / "lost")
    assert release.publish().returncode == 1 and release.registry.uploads == []
