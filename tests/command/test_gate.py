"""Capabilities, `--strict`, `--baseline`, shards and `--watch`."""

import json
import re
import subprocess

import pytest
from command.bare import HALF, configure, operation
from support import environment, wait_until

KNOWN = {"known": {"one": "it rounds"}}


def test_an_unsupported_operation_is_counted_apart_and_only_requires_excuses(project):
    configure(project, one={}, two={"unsupported": {"uploads": "no multipart"}})
    project.fixtures(operation("needs", requires=["uploads"]), operation("plain"))
    report = project.report("run")
    assert report["ok"] and report["summary"] == {
        "total": 4,
        "pass": 3,
        "fail": 0,
        "known": 0,
        "unsupported": 1,
    }
    assert report.row("needs", "two")["reason"] == "uploads: no multipart"
    assert project.report("run", "--half", "two")["ok"], "the other half may run it"
    assert not project.report("run", "--strict")["ok"]


@pytest.mark.parametrize(
    ("profile", "words"),
    [
        ({"unsupported": {"uplods": "typo"}}, "no capability `uplods`; did you mean `uploads`?"),
        ({"unsupported": {"uploads": "no"}, "supports": ["uploads"]}, "in both `supports` and `unsupported`"),
        ({"unsupported": {"uploads": " "}}, "with no reason"),
    ],
)
def test_capabilities_that_make_no_sense_fail(project, profile, words):
    configure(project, one={}, two=profile)
    project.fixtures(operation("needs", requires=["uploads"]))
    (row,) = project.report("run").failures()
    assert row["mismatches"][0]["code"] == "capability" and words in row["mismatches"][0]["message"]


def test_an_operation_that_no_half_runs_fails(project):
    configure(project, one={"unsupported": {"uploads": "no"}}, two={"unsupported": {"uploads": "nor here"}})
    project.fixtures(operation("needs", requires=["uploads"]), operation("plain"))
    assert [(row["operation"], row["half"]) for row in project.report("run").failures()] == [
        ("needs", "one"),
        ("needs", "two"),
    ]


def test_strict_refuses_a_known_failure(project):
    configure(project, one={})
    project.fixtures(operation("a", 1, 2, **KNOWN))
    assert project.parity("run").returncode == 0
    done = project.parity("run", "--strict")
    assert done.returncode == 1 and "KNOWN a [one]" in done.stdout and "strict" in done.stdout


@pytest.fixture
def released(project):
    configure(project, one={}, two={})
    both = {"known": {"*": "it rounds"}}
    project.fixtures(operation("a"), operation("b"), operation("c", [1, 1], [2, 1], **both))
    assert project.parity("run", "--output", "released.json").returncode == 0
    return project


def regressions(project, *arguments):
    report = project.report("run", "--baseline", "released.json", *arguments)
    assert all(row["mismatches"][-1]["code"] == "regression" for row in report.failures())
    return [(row["operation"], row["half"]) for row in report.failures()]


def test_a_baseline_accepts_the_same_the_better_and_a_narrower_run(released):
    assert regressions(released) == regressions(released, "--only", "a", "--half", "one") == []
    assert regressions(released, "--shard", "1/2") == []
    released.fixtures(operation("a"), operation("b"), operation("c"), operation("new"))
    assert regressions(released) == []


def test_a_baseline_refuses_a_new_known_a_wider_one_and_a_lost_operation(released):
    worse = operation("a", 1, 2, known={"*": "new"})
    released.fixtures(worse, operation("c", [1, 1], [2, 2], known={"*": "it rounds"}))
    assert released.report("run")["ok"]
    assert regressions(released, "--half", "one") == [("a", "one"), ("c", "one"), ("b", "one")]


def test_a_baseline_refuses_a_lost_half(released):
    configure(released, one={})
    assert regressions(released) == [("a", "two"), ("b", "two"), ("c", "two")]
    assert "two" in released.parity("run", "--baseline", "released.json").stdout.splitlines()[0]


def test_a_failure_in_the_baseline_excuses_nothing(project):
    project.fixtures(operation("a", 1, 2))
    project.parity("run", *HALF, "--output", "red.json")
    assert project.parity("run", *HALF, "--baseline", "red.json").returncode == 1


@pytest.fixture
def shards(project):
    configure(project, one={}, two={"handlers": ["do", "spare"]})
    project.fixtures(
        *(operation(f"n{n}", n, n) for n in range(6)), operation("red", 9007199254740993, 1, **KNOWN)
    )
    for index in (1, 2, 3):
        project.parity("run", "--shard", f"{index}/3", "--output", f"{index}.json")
    return project


@pytest.mark.parametrize("format", ["json", "text", "junit", "markdown", "github", "html"])
def test_three_shards_merged_are_one_run(shards, format):
    whole = shards.parity("run", "--format", format)
    merged = shards.parity("report", "3.json", "1.json", "2.json", "--format", format)
    # A saved report does not hold the whole exchanges that a page shows.
    without_exchanges = re.sub(r'"transcripts":\{.*\]\]\}', '"transcripts":{}', whole.stdout)
    assert (merged.returncode, merged.stdout) == (1, without_exchanges)
    assert "9007199254740993" in merged.stdout


def test_a_merge_refuses_parts_that_are_not_one_whole_run(shards):
    def refusal(*parts):
        done = shards.parity("report", *parts)
        assert (done.returncode, done.stdout) == (2, "")
        return done.stderr

    assert "shard 2/3 of this run is missing" in refusal("1.json", "3.json")
    assert "shard 2/3 of this run is missing" in refusal("1.json")
    assert "shard 1/3 is given twice" in refusal("1.json", "1.json", "2.json", "3.json")
    assert "fixtures.json: this is no report" in refusal("fixtures.json")
    cut = json.loads((shards.folder / "2.json").read_text())
    shards.write("cut.json", json.dumps({**cut, "results": cut["results"][1:]}))
    assert "cut.json: this report is damaged" in refusal("1.json", "cut.json", "3.json")
    shards.parity("run", "--shard", "2/3", "--half", "one", "--output", "2.json")
    assert "ran other halves" in refusal("1.json", "2.json", "3.json")
    shards.fixtures(operation("other"))
    shards.parity("run", "--shard", "2/3", "--output", "2.json")
    assert "2.json: this shard comes from other fixtures" in refusal("1.json", "2.json", "3.json")


@pytest.mark.parametrize("shard", ["0/3", "4/3", "1", "a/b"])
def test_a_shard_that_cannot_be_is_refused(project, shard):
    done = project.parity("run", "--shard", shard)
    assert done.returncode == 2 and "I/N" in done.stderr


def test_watch_reruns_on_a_change_and_survives_a_broken_file(project):
    project.fixtures(operation("a"))
    log = project.folder / "log"
    command = ["parity", "run", *HALF, "--watch", "--output", "report.json"]

    def after_run(number):
        wait_until(lambda: log.read_text().count("watching for changes") >= number)
        return log.read_text().split("watching for changes")[number - 1]

    with (
        log.open("w") as sink,
        subprocess.Popen(command, cwd=project.folder, env=environment(), stdout=sink, stderr=sink) as parity,
    ):
        try:
            assert "1 passed, 0 failed" in after_run(1)
            project.write(".draft", "{").rename(project.folder / "fixtures.json")
            assert "fixtures.json:1:2" in after_run(2)
            project.fixtures(operation("a", 1, 2), name=".draft").rename(project.folder / "fixtures.json")
            assert "0 passed, 1 failed" in after_run(3)
            project.write("src/sdk.py", "")
            assert "0 passed, 1 failed" in after_run(4)
        finally:
            parity.terminate()
