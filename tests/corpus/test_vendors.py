"""Suites that their vendors wrote, run by name with no handler."""

import json
from collections import Counter

import pytest
from support import ROOT, Report, run, shared

VENDORS = ROOT / "tests/corpus/vendors"
SUITES = {"algolia": "corpus/algolia-cts", "datadog": "corpus/datadog"}


def report_of(vendor, folder, change=lambda operations: operations):
    converted = run("python", "convert.py", vendor, shared(SUITES[vendor]), cwd=VENDORS)
    document = json.loads(converted.stdout)
    file = folder / "fixtures.json"
    file.write_text(json.dumps(document | {"operations": change(document["operations"])}))
    halves = ["--half", "half.ts", "--half", "half.py"]
    return Report(run("parity", "run", file, *halves, "--format", "json", cwd=VENDORS / vendor, timeout=600))


def counts(report, half):
    return dict(Counter(row["status"] for row in report["results"] if row["half"] == half))


def test_algolia_passes_wherever_its_method_is_installed(tmp_path):
    report = report_of("algolia", tmp_path)
    assert counts(report, "python") == {"pass": 617, "unsupported": 7, "fail": 12}
    assert counts(report, "typescript") == {"pass": 517, "unsupported": 107, "fail": 12}
    # Neither package has these methods, and an operation that no half runs is no pass.
    assert {each["code"] for row in report.failures() for each in row["mismatches"]} == {"capability"}
    assert report["summary"]["request_only"] == 617 + 517


def test_datadog_passes_with_its_results(tmp_path):
    report = report_of("datadog", tmp_path)
    assert report.failures() == []
    passes = Counter(row["operation"] for row in report["results"] if row["status"] == "pass")
    assert list(passes.values()).count(2) >= 166
    assert (counts(report, "python")["pass"], counts(report, "typescript")["pass"]) == (172, 169)


@pytest.mark.parametrize("vendor", SUITES)
def test_a_wrong_expectation_fails_in_both_halves(tmp_path, vendor):
    def with_one_more_key(operations):
        def wire(operation):
            return operation.get("exchanges", [operation["expect"]])[0]["wire"]

        plain = [own for own in operations if not own.keys() & {"known", "requires"}]
        chosen = [own for own in plain if isinstance(wire(own).get("body"), dict)][::15]
        for own in chosen:
            wire(own)["body"]["added"] = 1
        return chosen

    report = report_of(vendor, tmp_path, with_one_more_key)
    rows = [row for row in report["results"] if "index" in row]
    assert len(rows) >= 6
    for row in rows:
        assert report.found(row["operation"], row["half"]) == [("body", "/requests/0/body/added")]


@pytest.mark.parametrize(
    "half", sorted(VENDORS.glob("*/half.*")), ids=lambda own: str(own.relative_to(VENDORS))
)
def test_a_half_is_short_and_has_no_handler(half):
    assert len(half.read_text().splitlines()) <= 40 and "handlers" not in half.read_text()


def test_command_classes_and_methods_made_at_run_time(project):
    (project.folder / "node_modules/@aws-sdk").symlink_to(VENDORS / "node_modules/@aws-sdk")
    project.write(
        "half.mjs",
        """
        import { S3Client } from "@aws-sdk/client-s3";
        import { defineHalf } from "sdk-parity";
        const credentials = { accessKeyId: "id", secretAccessKey: "fake-secret" };
        const settings = { region: "us-east-1", forcePathStyle: true, credentials };
        export default defineHalf({ client: (own) => new S3Client({ endpoint: own.base_url, ...settings }) });
        """,
    )
    project.write(
        "half.py",
        """
        import boto3
        from sdk_parity import Half
        session = boto3.Session("id", "fake-secret", region_name="us-east-1")
        half = Half(client=lambda config: session.client("s3", endpoint_url=config["base_url"]))
        """,
    )
    wire = {"method": "DELETE", "segments": ["pets", "a b"], "query": {"versionId": "7"}}
    given = {"bucket": "pets", "key": "a b", "version_id": "7"}
    project.fixtures(
        {
            "name": "right",
            "call": "deleteObject",
            "input": given,
            "response_status": 204,
            "expect": {"wire": wire, "request_only": True},
        },
        {
            "name": "wrong",
            "call": "deleteObject",
            "input": given | {"other": 1},
            "expect": {"error": {"$$any": True}},
        },
        ignore_headers=["*"],
        ignore_query=["x-id"],
    )
    report = project.report("run", "--half", "half.mjs", "--half", "half.py")
    for half in ["typescript", "python"]:
        assert report.found("right", half) == []
        assert report.found("wrong", half) == [("missing_parameter", "")]
