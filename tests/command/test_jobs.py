"""`parity run --jobs` runs operations at once, and reports what one process would."""

from command import bare

MEETING = """
import json, pathlib, sys, time

print(json.dumps({"hello": {"protocol": 1, "half": {"handlers": ["do"]}}}), flush=True)
for line in sys.stdin:
    job = json.loads(line)["run"]
    pathlib.Path(job["operation"] + ".started").touch()
    while len(list(pathlib.Path().glob("*.started"))) < 3:
        time.sleep(0.01)
    print(json.dumps({"done": {"id": job["id"], "result": None}}), flush=True)
"""


def test_operations_that_wait_for_each_other_pass_only_with_enough_jobs(project):
    project.write("meeting.py", MEETING)
    project.fixtures(*map(bare.operation, "abc"))
    command = ["run", "fixtures.json", "--half=mine=python3 -S meeting.py"]
    assert not project.report(*command, "--timeout-ms=300")["ok"]
    for file in project.folder.glob("*.started"):
        file.unlink()
    assert project.report(*command, "--jobs=3")["summary"]["pass"] == 3


def test_the_report_is_that_of_one_job(project):
    operations = [
        bare.operation(f"call {index}", returns=index % 7, expects=index % 5) for index in range(40)
    ]
    project.fixtures(*operations, {**bare.operation("lacking"), "handler": "other"})
    bare.configure(project, one={"handlers": ["do", "spare"]}, two={})

    def verdicts(*flags):
        report = project.report("run", *flags)
        rows = [
            (row["operation"], row["half"], row["status"], row["mismatches"]) for row in report["results"]
        ]
        return rows, report["summary"], report["halves"]

    assert verdicts("--jobs=4") == verdicts()
    assert project.parity("run", "--jobs=4").stdout == project.parity("run").stdout


def test_a_crash_or_a_late_request_in_any_process_fails_its_own_operation(project):
    faulty = [bare.operation(fault, does={"fault": fault}) for fault in ["exit", "late"]]
    project.fixtures(*map(bare.operation, "abcd"), *faulty, settle_ms=2000)
    failures = project.report("run", "fixtures.json", *bare.HALF, "--jobs=6").failures()
    found = {row["operation"]: row["mismatches"][0]["code"] for row in failures}
    assert found == {"exit": "crash", "late": "late_request"}
