"""The published Meilisearch crate is a third half of the root gate, under the command and `cargo test`."""

from support import ROOT, Report, run

BUILD_SECONDS = 900


def test_the_rust_half_gets_the_same_verdicts_from_the_command_and_from_cargo_test():
    example = ROOT / "examples/meilisearch/rust"
    tested = run("cargo", "test", "--locked", "--", "--nocapture", cwd=example, timeout=BUILD_SECONDS)
    assert tested.returncode == 0, tested.stdout + tested.stderr
    under_cargo = {tuple(line.split()[:2]) for line in tested.stdout.splitlines() if line.endswith("[rust]")}

    report = Report(run("parity", "run", "--all-halves", "--format", "json", cwd=ROOT, timeout=BUILD_SECONDS))
    assert report.failures() == []
    rows = [row for row in report["results"] if row["half"] == "rust"]
    assert sum(row["status"] == "pass" for row in rows) >= 30
    assert report.found("update_key", "rust") == [("body", "/requests/0/body/description")]

    tolerated = {(row["status"].upper(), row["operation"]) for row in rows if row["status"] != "pass"}
    assert tolerated == under_cargo
