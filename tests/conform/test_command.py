"""Targets, groups, the gate and `--diff`, as a user meets them."""

import json
import os
import signal
import subprocess
import time
from pathlib import Path

import pytest
from support import environment

from conform.rig import ABSENT, ITEM, SERVICE, STDIO, TWINS, faulty, fixture, write

SAY = {"send": {"id": 1, "say": "hi"}}
BEATS = [{"beat": True}]


def get(path, body=None, **keys):
    return {
        "request": {"path": path},
        "response": {"status": 200, **({"body": body} if body else {})},
        **keys,
    }


def statuses(report):
    return {(row["operation"], row["half"]): row["status"] for row in report["results"]}


def test_a_target_gets_what_is_declared_and_nothing_else(project):
    scratch = {"$$ref": "scratch"}
    env = {"PATH": {"$$any": True}, "HOME": scratch, "TMPDIR": scratch, "PARITY_SCRATCH": scratch}
    env |= {"PARITY_DATA": '{"n":9007199254740993}', "OWN": "target", "BOTH": "north {}", "PASSED": "yes"}
    start = {
        **STDIO,
        "args": ["surroundings", "{scratch}/deep/note.json"],
        "prepare": ["generate", "{scratch}/index.json"],
        "env": {"BOTH": "{region} {{}}", "GONE": ABSENT},
        "files": {"deep/note.json": {"at": {"$$ref": "region"}}},
        "data": {"n": 9007199254740993},
    }
    seen = {"env": env, "file": '{"at":"north"}', "index": {"$$json": {"a": [1, {}], "b": "x"}}}
    target = 'env = { OWN = "target", BOTH = "target" }\npass_env = ["PASSED"]'
    steps = [{"receive": seen}, {"exit": 0}]
    write(
        project, fixture("clean", *steps, start=start), targets={"good": target}, config={"region": "north"}
    )
    assert project.report("conform", env={"PASSED": "yes", "STRAY": "no"}).failures() == []


def test_a_request_is_sent_as_written_and_an_early_refusal_is_read(project):
    host = {"host": {"$$regex": r"127\.0\.0\.1:\d+"}}
    request = {
        "path": {"$$template": "/echo?a=%zz&id={id}"},
        "headers": ["std", {"X-Two": "2"}],
        "body": [1.5],
    }
    headers = {**host, "x-one": "1", "x-two": "2", "content-type": "application/json", "content-length": "5"}
    echoed = {"method": "POST", "url": "/echo?a=%zz&id=1", "headers": headers, "body": "[1.5]"}
    steps = [
        get("/item", {"id": {"$$capture": "id"}}),
        {"request": request, "response": {"status": 200, "body": echoed}},
        get("/echo", {"method": "GET", "url": "/echo", "headers": host, "body": ""}),
        {"request": {"method": "HEAD", "path": "/item"}, "response": {"status": 200, "body_text": ""}},
        {"request": {"path": "/refuse", "body_text": "x", "repeat": 30_000_000}, "response": {"status": 413}},
    ]
    write(project, fixture("sent", *steps), header_sets={"std": {"x-one": "1"}})
    assert project.report("conform").failures() == []


def test_frames_can_be_picked_out_of_order_and_stdout_can_be_a_log(project):
    picked = [{"receive": {"id": 2, "said": "b"}, "of": {"id": 2}}, {"silence_ms": 20, "of": {"id": 2}}]
    sends = [SAY, {"send": {"id": 2, "say": "b"}}]
    write(
        project,
        fixture("picked", *sends, *picked, {"receive": {"id": 1, "said": "hi"}}, start=STDIO),
        fixture("passed_over", *sends, *picked, start=STDIO),
        faulty("banner", {"log": "welcome"}, ITEM, start={"stdout": "log"}),
        fixture("twice", {"signal": "SIGTERM"}, {"log": "draining"}, {"log": "draining"}),
        targets={"broken": TWINS["broken"]},
        ignore_frames=BEATS,
    )
    report = project.report("conform")
    assert [row["operation"] for row in report.failures()] == ["passed_over", "twice"]
    assert report.row("passed_over", "broken")["mismatches"][0]["actual"] == [{"id": 1, "said": "hi"}]
    assert report.found("twice", "broken") == [("log", "/steps/2/log")]


def test_a_group_shares_a_process_until_it_dies(project):
    def pid(name, **keys):
        return fixture(name, get("/unstable", {"$$partial": {"pid": 0}}), **keys)

    group = {"group": "shared"}
    fixtures = [pid("a", **group), pid("alone"), pid("b", **group), fixture("dies", get("/die"), **group)]
    fixtures += [pid("c", **group), fixture("quiet", {"no_log": "draining"}, **group)]
    write(project, *fixtures, groups={"shared": {"data": "stop_code"}}, targets={"broken": TWINS["broken"]})
    report = project.report("conform")
    a, alone, b, c = (
        report.row(name, "broken")["mismatches"][0]["actual"] for name in ["a", "alone", "b", "c"]
    )
    assert a == b and len({a, alone, c}) == 3
    assert report.found("dies", "broken") == [("status", "/steps/0/status"), ("crash", "/stop")]
    assert report.found("quiet", "broken") == [("log", "/steps/0/no_log")]
    assert report.found("(group shared)", "broken") == [("exit", "/stop")]


def test_known_excuses_a_difference_but_no_crash_and_goes_stale(project):
    def known(*at):
        return {"known": {"broken": {"reason": "a bug", "at": list(at)} if at else "a bug"}}

    write(
        project,
        faulty("status", ITEM, **known("/steps/0/status")),
        faulty("body", ITEM, **known("/steps/0/status")),
        faulty("exits_early", ITEM, **known()),
        fixture("mended", ITEM, **known()),
        targets=TWINS,
    )
    report = project.report("conform", "--target", "broken")
    assert [row["status"] for row in report["results"]] == ["known", "fail", "fail", "fail"]
    assert report.found("body", "broken") == [
        ("body", "/steps/0/body/id"),
        ("stale_known", "/steps/0/status"),
    ]
    assert report.found("mended", "broken") == [("stale_known", "")]
    assert report.row("body", "broken")["rerun"] == "parity conform --target broken --only body"
    assert project.parity("conform", "--only", "status", "-o", "r.xml", "-o", "r.html").returncode == 0
    assert "a bug" in (project.folder / "r.xml").read_text()
    assert project.parity("conform", "--only", "status", "--strict").returncode == 1


def test_a_baseline_misses_a_fixture_that_is_gone(project):
    write(project, fixture("one", ITEM), fixture("two", ITEM))
    assert project.parity("conform", "--output", "old.json").returncode == 0
    assert project.parity("conform", "--baseline", "old.json", "--only", "one").returncode == 0
    write(project, fixture("one", ITEM))
    assert project.report("conform", "--baseline", "old.json").found("two", "good") == [("regression", "")]


def test_capabilities_excuse_only_what_requires_them(project):
    write(
        project,
        fixture(
            "listed", get("/flags", announces="/names"), get("/flags", announces={"fast": "/flags/fast"})
        ),
        fixture("nobody", ITEM, requires=["slow"]),
        fixture("some", ITEM, requires=["fast"]),
        capabilities={"fast": "Fast.", "slow": "Slow."},
        targets={
            "good": 'unsupported = { slow = "no" }',
            "modest": 'unsupported = { slow = "no", fast = "no", fats = "no" }',
        },
    )
    report = project.report("conform")
    assert statuses(report) == {
        ("listed", "good"): "pass",
        ("listed", "modest"): "fail",
        ("nobody", "good"): "fail",
        ("nobody", "modest"): "fail",
        ("some", "good"): "pass",
        ("some", "modest"): "unsupported",
        ("(capabilities)", "modest"): "fail",
    }
    assert [path for _, path in report.found("listed", "modest")] == [
        "/steps/0/body/names",
        "/steps/1/body/flags/fast",
    ]


def test_the_target_whose_generated_file_stands_alone_fails(project):
    generate = {"generate": {"args": ["generate"]}}
    excused = fixture("excused", generate, known={"odd": {"reason": "its own", "at": ["/steps/0/shared"]}})
    write(
        project,
        fixture("index", generate),
        excused,
        targets={"odd": 'env = { SPELLING = "y" }', "a": "", "b": ""},
    )
    report = project.report("conform")
    (row,) = report.failures()
    (mismatch,) = row["mismatches"]
    assert (row["half"], mismatch["path"], mismatch["actual"]) == ("odd", "/steps/0/shared", '  "b": "y"')
    assert row["rerun"] == "parity conform --target odd --target a --target b --only index"
    assert report.row("excused", "odd")["status"] == "known"
    assert project.report("conform", "--target", "odd", "--only", "excused")["ok"]


def test_diff_tells_differences_from_chance_spelling_and_what_is_accepted(project):
    ask = {"request": {"path": "/item"}}
    pinned = {"$$by_half": {"broken": "1", "*": 1}, "reason": "ids are text there"}
    write(
        project,
        faulty("status", ask),
        faulty("header", ask, known={"broken": "an old tag"}),
        faulty("body", get("/item", {"id": pinned})),
        {
            **faulty("body", get("/item", {"id": {**pinned, "$$by_half": {"broken": 2, "*": 1}}})),
            "name": "bad_pin",
        },
        faulty("wrong_id", SAY, {"receive": {"$$any": True}}, start=STDIO),
        faulty("exits_early", ask),
        fixture("same", {"request": {"path": "/unstable"}}),
        targets={**TWINS, "other": 'env = { N = "1.0" }'},
        ignore_frames=BEATS,
    )
    report = project.report("conform", "--diff")

    def listed(key):
        return [(each["operation"], each["path"]) for each in report[key]]

    assert listed("divergences") == [
        ("status", "/steps/0/status"),
        ("bad_pin", "/steps/0/body/id"),
        ("wrong_id", "/steps/1/frame/id"),
        ("exits_early", "/start"),
    ]
    first = report["divergences"][0]
    assert first["values"] == {"good": 200, "broken": 201, "other": 200}
    assert (first["odd_one_out"], first["input"], first["code"]) == ("broken", ask, "status")
    assert listed("accepted") == [("header", "/steps/0/headers/etag"), ("body", "/steps/0/body/id")]
    assert listed("spellings") == [("same", "/steps/0/body/n")]
    assert listed("unstable") == [("same", "/steps/0/body/pid")]


def test_diff_does_not_pass_targets_that_fail_alike(project):
    write(project, fixture("item", ITEM))
    report = project.report(
        "conform", "--diff", "--target", "a=no-such-program", "--target", "b=no-such-program"
    )
    assert not report["ok"] and [each["code"] for each in report["violations"]] == ["crash"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--target", "god"], "did you mean `good`?"),
        (["--target", "a=node", "--target", "a=node"], "another target has this name"),
        (["--target", "a='node"], "a quote that is never closed"),
        (["--only", "itme"], "did you mean `item`?"),
        (["--diff"], "there is only one target"),
        ([], "this request of `open` has no `response`"),
        (["missing.json"], "missing.json: cannot be read"),
    ],
)
def test_unusable_arguments_exit_2(project, arguments, message):
    write(project, fixture("item", ITEM), fixture("open", {"request": {}}))
    done = project.parity("conform", *arguments)
    assert (done.returncode, done.stdout) == (2, "") and message in done.stderr, done.stderr


def test_a_misspelt_target_in_known_is_refused(project):
    write(project, fixture("item", ITEM, known={"goood": "a bug"}))
    done = project.parity("conform")
    assert done.returncode == 2 and "did you mean `good`?" in done.stderr


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def is_running(pid):
    state = subprocess.run(["ps", "-o", "stat=", "-p", str(pid)], capture_output=True, text=True).stdout
    return state.strip()[:1] not in ("", "Z")


@pytest.mark.parametrize("interrupt", [None, signal.SIGINT, signal.SIGTERM])
def test_no_process_and_no_scratch_folder_is_left_behind(project, interrupt):
    note = project.folder / "pids.json"
    step = {"silence_ms": 120_000} if interrupt else ITEM
    write(project, fixture("waits", step, start={"env": {"PID_FILE": str(note)}}))
    command = ["parity", "conform", "--target", f"good=node {SERVICE}"]
    with subprocess.Popen(
        command, cwd=project.folder, env=environment(), stdout=subprocess.DEVNULL
    ) as parity:
        eventually(lambda: note.exists() and note.read_text())
        started = json.loads(note.read_text())
        if interrupt:
            assert all(map(is_running, started["pids"]))
            # Clearing these away takes long enough for the fixture to notice that its target has died.
            for number in range(20_000):
                Path(started["scratch"], str(number)).touch()
            os.kill(parity.pid, interrupt)
        assert parity.wait(60) == (130 if interrupt else 0)
    eventually(lambda: not any(map(is_running, started["pids"])))
    assert not Path(started["scratch"]).exists()


def test_a_line_past_the_limit_is_refused_and_not_lost(project):
    write(project, fixture("flood", {"exit": 0}, {"no_log": "x"}, start=STDIO))
    script = "for (const pipe of [process.stdout, process.stderr]) pipe.write('a'.repeat(17 << 20))"
    report = project.report("conform", "--target", f'flood=node -e "{script}"')
    assert report.found("flood", "flood") == [("frame", "/unread/stdio"), ("crash", "/steps/1/no_log")]
    assert "16 MiB in one line" in report.row("flood", "flood")["mismatches"][1]["message"]


def test_a_part_of_a_schema_file_is_enforced_with_its_references_and_formats(project):
    parts = {"Item": {"properties": {"url": {"$ref": "#/components/schemas/Id"}}}, "Id": {"format": "uuid"}}
    project.write("specs/api.json", json.dumps({"openapi": "3.1.0", "components": {"schemas": parts}}))
    steps = [get("/item"), get("/echo"), get("/echo", schema=False)]
    schemas = {"item": "specs/api.json#/components/schemas/Item"}
    write(project, fixture("echo", *steps), schemas=schemas, schema="item")
    assert project.report("conform").found("echo", "good") == [("schema", "/steps/1/body/url")]


def test_the_time_that_a_stdio_server_takes_to_start_does_not_count_against_a_step(project):
    write(project, fixture("slow", {"receive": "up"}, start=STDIO), timeout_ms=1)
    assert project.report("conform", "--target", "slow=sh -c 'sleep 0.2; echo up; cat'")["ok"]
