"""Files as people save them, in the folders and on the disks that people have."""

import ctypes
import json
import os
import resource
import signal

import pytest
from support import Project

FIXTURES = """{
  "version": 2,
  "config": { "base_url": "https://api.test" },
  "operations": [{
    "name": "café", "handler": "get",
    "expect": { "wire": { "method": "GET", "path": "/a" }, "result": 200 }
  }]
}
"""
CONFIGURATION = """# Both halves.
fixtures = "mes données/é 1.json"

[halves.python]
file = "mes données/é 1.py"

[halves.typescript]
file = "mes données/é 1.ts"
"""
PYTHON = """
    from urllib.request import urlopen
    from sdk_parity import Half
    half = Half(client=dict, handlers={"get": lambda config, _: urlopen(config["base_url"] + "/a").status})
"""
TYPESCRIPT = """
    import { defineHalf } from "sdk-parity";
    const get = async (base: unknown): Promise<number> => (await fetch(`${base}/a`)).status;
    export default defineHalf({ client: (config) => config.base_url, handlers: { get } });
"""
YAML = """# Two operations.
openapi: 3.1.0
paths:
  /a:
    get:
      description: |
        Two lines,
        café.
      responses: {"200": {description: ok}}
  /é:
    get:
      responses: {"200": {description: ok}}
"""
GET = {"get": {"responses": {"200": {"description": "ok"}}}}
JSON = json.dumps({"openapi": "3.1.0", "paths": {"/a": GET, "/é": GET}}, indent=2, ensure_ascii=False)
SAVED = {
    "mark": lambda text: text.encode("utf-8-sig"),
    "utf-16 and crlf": lambda text: text.replace("\n", "\r\n").encode("utf-16"),
    "big-endian utf-16": lambda text: f"\ufeff{text}".encode("utf-16-be"),
    "lone cr": lambda text: text.replace("\n", "\r").encode(),
    "mixed line ends": lambda text: text.replace("\n", "\r\n", 1).replace("{\n", "{\r").encode(),
    "blank ends": lambda text: f"\n\n{text} \n\n".replace("\n", " \n").encode(),
    "no last line end": lambda text: text.rstrip().encode(),
}


def laid_out(folder):
    project = Project(folder / "un projet #1 (é) 100%")
    project.write("parity.toml", CONFIGURATION)
    for extension, text in [("json", FIXTURES), ("py", PYTHON), ("ts", TYPESCRIPT)]:
        project.write(f"mes données/é 1.{extension}", text)
    return project


@pytest.mark.parametrize("form", SAVED)
def test_every_kind_of_file_reads_the_same_however_it_is_saved(tmp_path, form):
    project = laid_out(tmp_path)
    files = {"parity.toml": CONFIGURATION, "mes données/é 1.json": FIXTURES, "a.yaml": YAML, "a.json": JSON}
    for name, text in files.items():
        (project.folder / name).write_bytes(SAVED[form](text))
    for name in ["a.yaml", "a.json"]:
        done = project.parity("coverage", "--openapi", name, "--no-halves", "--format=json")
        assert "GET /é" in done.stdout, done.stderr
        assert json.loads(done.stdout)["summary"].items() >= {"described": 2, "covered": 1}.items()


def test_an_error_has_its_line_in_a_file_with_lone_crs(tmp_path):
    project = laid_out(tmp_path)
    (project.folder / "a.yaml").write_bytes(b"a: 1\rb: 2\ra: 3\r")
    assert "a.yaml:3:1: the key" in project.parity("coverage", "--openapi=a.yaml").stderr
    (project.folder / "parity.toml").write_bytes(b"# a\r\n\rfixture = 1\r")
    assert "parity.toml:3:1: unknown key" in project.parity("run").stderr


def without_the_right_to_write():
    """Root writes anywhere, unless it gives up CAP_DAC_OVERRIDE."""
    drop_capability, override = 24, 1
    assert os.geteuid() != 0 or ctypes.CDLL(None).prctl(drop_capability, override, 0, 0, 0) == 0


def test_the_gate_runs_in_a_read_only_folder_with_an_odd_name_and_record_says_why_it_cannot(tmp_path):
    project = laid_out(tmp_path)
    data = project.folder / "mes données"
    (data / "open.json").write_text(FIXTURES.replace('"expect"', '"response"'))
    for folder in [project.folder, data]:
        folder.chmod(0o555)
    options = {"preexec_fn": without_the_right_to_write, "env": {"LC_ALL": "C"}}
    assert [row["status"] for row in project.report("run", **options)["results"]] == ["pass", "pass"]
    done = project.parity("record", data / "open.json", "--half=python", **options)
    assert done.returncode == 2 and "open.json: cannot be written: Permission denied" in done.stderr


@pytest.mark.parametrize("is_killed", [False, True], ids=["full disk", "killed while writing"])
def test_record_leaves_the_old_file_if_it_cannot_finish_the_new_one(tmp_path, is_killed):
    def fill_the_disk():
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        resource.setrlimit(resource.RLIMIT_FSIZE, (100, 100))
        signal.signal(signal.SIGXFSZ, signal.SIG_DFL if is_killed else signal.SIG_IGN)

    project, old = laid_out(tmp_path), FIXTURES.replace('"expect"', '"response"')
    path = project.write("mes données/é 1.json", old)
    options = {"preexec_fn": fill_the_disk, "env": {"PYTHONDONTWRITEBYTECODE": "1"}}
    done = project.parity("record", "--half=python", **options)
    assert path.read_text() == old
    if is_killed:
        assert done.returncode == -signal.SIGXFSZ
    else:
        assert done.returncode == 2 and "é 1.json: cannot be written: File too large" in done.stderr
        assert not list(path.parent.glob(".*"))
    assert project.parity("record", "--half=python").returncode == 0
    assert project.report("run", "--half=python")["ok"]
