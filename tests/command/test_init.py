"""From nothing to a green gate: `init`, `stubs`, help and completions."""

import json
import re

import pytest


def test_init_is_green_with_no_handler_and_red_once_a_method_is_gone_and_stubs_names_it(project):
    assert project.parity("init").returncode == 0
    assert project.report("run")["summary"]["pass"] == 6
    assert project.parity("stubs").stdout == ""
    for file in ("half.ts", "half.py"):
        text = (project.folder / file).read_text()
        assert "handlers" not in text
        project.write(file, re.sub("get_?[iI]tem", "fetch_one", text))
    report = project.report("run")
    assert [row["mismatches"][0]["code"] for row in report.failures()] == ["missing_handler"] * 4
    for file, half, opening in [
        ("half.ts", "typescript", "handlers: {"),
        ("half.py", "python", "handlers={"),
    ]:
        stubs = project.parity("stubs", "--half", half).stdout
        assert stubs.count("getItem") == 1 and 'input has "id"' in stubs
        text = (project.folder / file).read_text()
        project.write(file, re.sub(r"(?m)^(?= +error[:=])", f"{opening}\n{stubs}}},\n", text))
    # A pasted stub is code, and satisfies nothing, not even an expected error.
    report = project.report("run")
    assert [row["mismatches"][0]["code"] for row in report.failures()] == ["crash"] * 4
    assert report["summary"]["pass"] == 2


def test_init_never_overwrites(project):
    project.write("half.py", "mine")
    done = project.parity("init")
    assert done.returncode == 2 and "half.py already exists" in done.stderr
    assert sorted(path.name for path in project.folder.iterdir()) == ["half.py", "node_modules"]
    assert (project.folder / "half.py").read_text() == "mine"


def test_init_for_one_language_in_a_new_folder(project):
    assert "cd 'my gate' && parity run" in project.parity("init", "my gate", "--language", "python").stdout
    report = project.report("run", "--config", "my gate/parity.toml")
    assert report["ok"] and [half["name"] for half in report["halves"]] == ["python"]
    assert "node_modules" not in (project.folder / "my gate/fixtures.json").read_text()


def test_a_missing_package_says_how_to_install_it(project):
    project.parity("init")
    (project.folder / "node_modules/sdk-parity").unlink()
    done = project.parity("run", "--half", "typescript")
    assert done.returncode == 1 and "npm install --save-dev sdk-parity" in done.stdout


def test_a_hostile_handler_name_stays_a_string_in_its_stub(project):
    name = 'a"\n\\b\u2028\x1b[2J'
    project.parity("init", "--language", "python")
    project.fixtures({"name": name, "expect": {}})
    (line,) = project.parity("stubs").stdout.split("\n")[1:-1]
    assert json.loads(line.split(": lambda")[0]) == name and "\x1b" not in line


def test_every_command_has_help_with_an_example(project):
    listed = project.parity("--help").stdout.split("Commands:\n")[1].split("\n\n")[0]
    commands = set(re.findall(r"^  (\w+)", listed, re.MULTILINE)) - {"help"}
    assert {"init", "run", "report"} <= commands
    for command in commands:
        assert re.search(rf"Examples?:\n.*parity {command}", project.parity(command, "--help").stdout), (
            command
        )


@pytest.mark.parametrize("shell", ["bash", "zsh", "fish", "powershell"])
def test_completions_know_the_flags(project, shell):
    assert "baseline" in project.parity("completions", shell).stdout


def test_bash_completes_a_flag(project):
    script = """
        source <(parity completions bash)
        COMP_WORDS=(parity run --sha) COMP_CWORD=2
        _parity parity --sha run
        echo "$COMPREPLY"
    """
    assert project.run("bash", "-c", script).stdout == "--shard\n"
