"""`--verbose` and the HTML page show each whole exchange, with credentials masked."""

import pytest

HALF = """
    from urllib.request import Request, urlopen
    from sdk_parity import Half

    def send(agent, spell):
        def handler(config, input):
            headers = {"authorization": "Bearer " + config["api_key"], "x-sdk": agent, "x-note": "\\tsaid"}
            url = f"{config['base_url']}/a?on={spell(input.get('on'))}"
            return urlopen(Request(url, b"sent \\x1b[2J", headers)).read().decode()
        return Half(dict, {"send": handler}, name=agent)

    one, other = send("one", str), send("other", lambda on: str(on).replace("False", "false"))
"""
HALVES = ["--half", "half.py:one", "--half", "half.py:other"]


@pytest.fixture
def project(project):
    project.write("half.py", HALF)
    wire = {"method": "POST", "path": "/a?on=True", "body_text": "sent \x1b[2J"}
    operation = {"name": "send", "input": {"on": True}, "response": "answered", "expect": {"wire": wire}}
    operation["expect"]["result"] = '"answered"'
    config = {"base_url": "http://api.test", "api_key": "very-secret"}
    project.fixtures(operation, config=config, ignore_headers=["*"])
    return project


@pytest.mark.parametrize(
    ("command", "exit_code", "shown"),
    [(["run"], 0, "on=True"), (["diff"], 0, "on=True"), (["probe", "--budget", "20"], 1, "on=false")],
)
def test_an_exchange_is_shown_only_when_asked_for(project, command, exit_code, shown):
    assert "→" not in project.parity(*command, *HALVES).stdout
    done = project.parity(*command, *HALVES, "--verbose", "--output", "page.html")
    assert done.returncode == exit_code, done.stderr
    for text in [done.stdout, (project.folder / "page.html").read_text()]:
        assert f"→ POST http://api.test/a?{shown}" in text and "Bearer ***api_key" in text
        assert "← 200" in text and "returned" in text and "answered" in text
        assert "very-secret" not in text and "\x1b" not in text


def test_diff_prints_the_line_that_ignores_what_only_names_the_sdk(project):
    project.write("fixtures.json", (project.folder / "fixtures.json").read_text().replace('"*"', '"other"'))
    done = project.parity("diff", *HALVES)
    assert done.returncode == 1 and '"ignore_headers": ["x-sdk"]' in done.stdout
