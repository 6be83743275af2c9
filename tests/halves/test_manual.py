"""The first example of docs/halves.md works as printed."""

import re

from support import ROOT

PAGE = (ROOT / "docs/halves.md").read_text(encoding="utf-8")


def test_each_command_passes_and_fails_once_the_fixture_changes(project):
    for name, text in re.findall(r"^`([\w.]+)`:\n\n```\w+\n(.*?)^```", PAGE, re.MULTILINE | re.DOTALL):
        project.write(name, text)
    commands = [line.split() for line in re.search(r"```sh\n(.*?)```", PAGE, re.DOTALL)[1].splitlines()]
    assert [project.run(*command).returncode for command in commands] == [0, 0, 0]
    fixtures = project.folder / "fixtures.json"
    fixtures.write_text(fixtures.read_text().replace("/items/7", "/items/8"))
    assert [project.run(*command).returncode for command in commands] == [1, 1, 1]
