"""The examples hold on the published SDKs, and show the differences that they claim to."""

import functools
import json
import socket

import pytest
from support import ROOT, Report, run

TYPESCRIPT, PYTHON = ["typescript"], ["python", "python-async"]
HALVES = TYPESCRIPT + PYTHON
BODY = "/requests/0/body"
PROPERTIES = f"{BODY}/tools/0/function/parameters/properties"


@functools.cache
def report_of(example):
    return Report(run("parity", "run", "--format", "json", cwd=ROOT / "examples" / example))


@pytest.mark.parametrize("example", ["ollama", "stripe", "openai", "algolia"])
def test_an_example_is_green_in_typescript_and_in_sync_and_async_python(example):
    report = report_of(example)
    assert report.failures() == []
    for half in HALVES:
        assert sum(row["half"] == half and row["status"] == "pass" for row in report["results"]) >= 10


@pytest.mark.parametrize(
    ("example", "operation", "halves", "path", "actual"),
    [
        ("ollama", "chat_with_tool_constraints", PYTHON, f"{PROPERTIES}/days/minimum", None),
        ("ollama", "chat_with_tool_constraints", PYTHON, f"{PROPERTIES}/days/default", None),
        ("ollama", "chat_with_tool_constraints", PYTHON, f"{PROPERTIES}/unit/anyOf", None),
        ("ollama", "pull", TYPESCRIPT, f"{BODY}/name", "llama3.2"),
        ("ollama", "chat_stream_without_done", PYTHON, "/error", None),
        ("stripe", "update_customer/null", PYTHON, f"{BODY}/description", None),
        ("stripe", "retrieve_customer/space_in_id", PYTHON, "/requests/0/url", ["v1", "customers", "a+b"]),
        ("stripe", "default_client_retries", PYTHON, "/requests", 1),
        ("stripe", "reset_with_retries_off", TYPESCRIPT, "/requests", 2),
        ("stripe", "forbidden_by_a_proxy", TYPESCRIPT, "/error", None),
        ("openai", "retrieve_model_empty_id", TYPESCRIPT, "/requests", 1),
    ],
)
def test_a_real_deviation_is_known_in_its_language_only(example, operation, halves, path, actual):
    for half in HALVES:
        row = report_of(example).row(operation, half)
        seen = [each.get("actual") for each in row["mismatches"] if each["path"] == path]
        assert (row["status"], seen) == (("known", [actual]) if half in halves else ("pass", []))


@pytest.mark.parametrize("operation", ["chat_stream_blank_line", "chat_stream_line_separator"])
def test_only_python_chokes_on_an_odd_line_in_an_ollama_stream(operation):
    report = report_of("ollama")
    assert report.row(operation, "typescript")["status"] == "pass"
    for half in PYTHON:
        (error,) = (each for each in report.row(operation, half)["mismatches"] if each["path"] == "/error")
        assert error["actual"]["kind"] == "JSONDecodeError"


@pytest.mark.parametrize(
    ("example", "operation", "prefix"),
    [
        ("ollama", "pull", f"{BODY}/insecure"),
        ("openai", "chat_stream_unfinished_event", "/result"),
        ("openai", "upload_text_file", BODY),
        ("algolia", "search", "/requests/0/headers/content-type"),
    ],
)
def test_an_accepted_difference_fails_every_half_once_its_sides_are_swapped(
    project, example, operation, prefix
):
    def swapped(value):
        sides = value.get("$$by_half")
        if sides:
            sides["typescript"], sides["python*"] = sides["python*"], sides["typescript"]
        return value

    folder = ROOT / "examples" / example
    document = json.loads((folder / "fixtures.json").read_text(encoding="utf-8"), object_hook=swapped)
    fixtures = project.write("fixtures.json", json.dumps(document))
    report = Report(run("parity", "run", fixtures, "--only", operation, "--format", "json", cwd=folder))
    for half in HALVES:
        assert report.row(operation, half)["status"] == "fail"
        assert any(path.startswith(prefix) for _, path in report.found(operation, half))


def test_the_guard_stops_a_call_that_ignores_the_base_url(project):
    (project.folder / "node_modules/openai").symlink_to(ROOT / "examples/openai/node_modules/openai")
    project.write("parity.toml", (ROOT / "examples/openai/parity.toml").read_text())
    project.write(
        "half.ts",
        """
        import OpenAI from "openai";
        import { defineHalf } from "sdk-parity";
        export default defineHalf({
          client: (config) => new OpenAI({ baseURL: config.base_url, apiKey: "k", maxRetries: 0 }),
          handlers: { stray: (client, input) => client.get(input.url) },
        });
        """,
    )
    project.write(
        "half.py",
        """
        from openai import AsyncOpenAI, OpenAI
        from sdk_parity import Half
        half, async_half = (
            Half(
                client=lambda config, sdk=sdk: sdk(base_url=config["base_url"], api_key="k", max_retries=0),
                handlers={"stray": lambda client, input: client.get(input["url"], cast_to=object)},
            )
            for sdk in (OpenAI, AsyncOpenAI)
        )
        """,
    )
    with socket.create_server(("127.0.0.1", 0)) as listener:
        url = f"http://127.0.0.1:{listener.getsockname()[1]}/models"
        # The SDK's connection error satisfies this expectation, so only the guard can fail it.
        project.fixtures({"name": "stray", "input": {"url": url}, "expect": {"error": {"$$any": True}}})
        report = project.report("run")
        listener.setblocking(False)
        with pytest.raises(BlockingIOError):
            listener.accept()
    for half in HALVES:
        assert {code for code, _ in report.found("stray", half)} == {"escaped_request"}


def test_the_realtime_twins_send_the_same_frames_over_wss():
    command = ["parity", "run", "--config", "realtime.toml", "--format", "json"]
    report = Report(run(*command, cwd=ROOT / "examples/openai"))
    assert [row["status"] for row in report["results"]] == ["known", "known"]
