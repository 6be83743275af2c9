"""The workflows and shell scripts, read by their own linters."""

import re
import shlex

from command import bare
from support import ROOT, run
from test_docs import blocks

(COPIED,) = blocks("docs/gate.md", "yaml")


def test_actionlint_accepts_the_workflows_and_refuses_a_broken_one(tmp_path):
    (tmp_path / "copied.yml").write_text(COPIED)
    done = run("actionlint", tmp_path / "copied.yml", *ROOT.glob(".github/workflows/*.yml"), cwd=ROOT)
    assert done.returncode == 0, done.stdout
    (tmp_path / "broken.yml").write_text(COPIED.replace("cancelled()", "canceled()"))
    assert run("actionlint", "broken.yml", cwd=tmp_path).returncode == 1


def test_the_copied_workflows_command_writes_its_reports_and_annotates(project):
    (line,) = re.findall(r"run: (parity run .*)", COPIED)
    project.fixtures(bare.operation("wrong", returns=1, expects=2))
    bare.configure(project, one={})
    done = project.run(*shlex.split(line.replace("$GITHUB_STEP_SUMMARY", "summary")))
    assert done.returncode == 1 and done.stdout.startswith("::error file=fixtures.json,line=")
    assert all(
        "wrong" in (project.folder / name).read_text() for name in ["summary", "report.html", "report.json"]
    )
