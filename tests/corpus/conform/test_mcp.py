"""The same MCP server on the two official SDKs: both pass, and `--diff` finds where they part."""

from support import ROOT, Report, run


def conform(*arguments):
    return Report(
        run("parity", "conform", *arguments, "--format", "json", cwd=ROOT / "examples/mcp", timeout=600)
    )


def test_both_servers_pass_over_stdio_and_http():
    report = conform("--strict")
    assert report.failures() == []
    assert {(row["half"], row["operation"].split("/")[0]) for row in report["results"]} == {
        (target, transport) for target in ("typescript", "python") for transport in ("stdio", "http")
    }


def test_diff_finds_the_differences_between_the_sdks():
    report = conform(
        "--diff", "--only", "*/call_without_name", "--only", "*/tool_throws", "--only", "http/text_plain"
    )
    assert report["skipped"] == []
    found = {(each["operation"], each["path"]): each["values"] for each in report["divergences"]}
    for transport, answer in [("stdio", "/steps/2/frame"), ("http", "/steps/1/events/0/data")]:
        code = found[f"{transport}/call_without_name", f"{answer}/error/code"]
        assert code == {"typescript": -32603, "python": -32602}
        text = found[f"{transport}/tool_throws", f"{answer}/result/content/0/text"]
        assert "the disk is full" in text["typescript"] and "disk" not in text["python"]
    assert found["http/text_plain", "/steps/0/status"] == {"typescript": 415, "python": 400}
    assert report["violations"] == []
    assert "/steps/0/0/headers/mcp-session-id" in {each["path"] for each in report["unstable"]}
