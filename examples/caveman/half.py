"""The Python half of Caveman's own version 1 fixtures, which are not kept in this repository."""

from contextlib import AbstractContextManager
from dataclasses import asdict
from typing import Any

from caveman_cloud import (
    AssembleOptions,
    AssemblyResult,
    AssemblySlot,
    AsyncJobsUnavailableError,
    Cave,
    CaveTool,
    CompressResult,
    ContextPackItem,
    ContextPackOptions,
    RetryLoopError,
    ToolSearchResult,
)
from caveman_cloud.core import Trace
from sdk_parity import Half

Input = dict[str, Any]


def given(record: Any) -> dict[str, Any]:
    """A dataclass's fields, without the optional ones that hold nothing."""
    return {key: value for key, value in asdict(record).items() if value is not None}


def trace_of(cave: Cave, input: Input) -> AbstractContextManager[Trace]:
    return cave.trace(tags=input.get("tags"), trace_id=input["trace_id"], span_id=input["span_id"])


def assemble(cave: Cave, input: Input) -> AssemblyResult:
    slots = [AssemblySlot(**slot) for slot in input.pop("slots")]
    return cave.assemble(AssembleOptions(slots=slots, **input))


def search_report(found: ToolSearchResult) -> dict[str, Any]:
    report = given(found)
    report["tool_count"] = len(report.pop("tools"))
    return {**report, "saved_tokens": found.saved_tokens, "reduction_pct": found.reduction_pct}


def tool_search(cave: Cave, input: Input) -> dict[str, Any]:
    catalog = [CaveTool(**tool) for tool in input.pop("catalog")]
    return search_report(cave.tool_search(catalog, **input))


def tools_builder_search(cave: Cave, input: Input) -> dict[str, Any]:
    tools = cave.tools([CaveTool(**tool) for tool in input.pop("catalog")], strategy=input.pop("strategy"))
    names = [tool.name for tool in tools.initial]
    return {"strategy": tools.strategy, "initial_tool_names": names, **search_report(tools.search(**input))}


def compress(cave: Cave, input: Input) -> CompressResult:
    return cave.compress(**input)


def context_pack(cave: Cave, input: Input) -> dict[str, Any]:
    items = [ContextPackItem(**item) for item in input["items"]]
    packed = cave.context.pack(input["query"], items, ContextPackOptions(**input["options"]))
    return {**asdict(packed), "items": [given(item) for item in packed.items]}


def checkpoint(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        return trace.checkpoint(input["messages"], input["options"])


def checkpoint_expand(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        return trace.expand(input["source_ref"])


def event_tool_call(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        return trace.tool(input["name"], input["options"], lambda: "tool-result")


def artifacts_page(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        return trace.artifacts.page(input["value"], input["options"])


def artifacts_get(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        return trace.artifacts.get(input["artifact_id"])


def model_create(cave: Cave, input: Input) -> object:
    with trace_of(cave, input) as trace:
        responses = trace.model["openai"].responses
        return responses.create(input["body"], latency_class=input.get("latency_class"))


def bedrock(cave: Cave, input: Input) -> object:
    return cave.bedrock(**input)


def otlp_export(cave: Cave, input: Input) -> object:
    exporter = cave.exporter(service_name=input["service_name"])
    exporter.record_span(**input["span"])
    return exporter.export()


def otlp_export_traced(cave: Cave, input: Input) -> object:
    with cave.trace(trace_id=input["trace_id"], span_id=input["root_span_id"]) as trace:
        exporter = trace.exporter(service_name=input["service_name"])
        exporter.record_span(**input["span"], parent_span_id=trace.span_id)
        return exporter.export()


def submit_job(cave: Cave, input: Input) -> object:
    # Version 1 has no `expect.error`, so an expected error is a result.
    try:
        return cave.jobs.submit(**input)
    except AsyncJobsUnavailableError as error:
        return {"error_code": error.code}


def break_retry_loop(cave: Cave, input: Input) -> dict[str, int] | None:
    breaker = cave.retry_loop_breaker(input["threshold"])
    for index, call in enumerate(input["calls"]):
        try:
            breaker.record(call["name"], call["args"])
        except RetryLoopError as error:
            return {"fired_at_call": index, "repeats": error.repeats, "threshold": error.threshold}
    return None


half: Half[Cave] = Half(
    client=lambda config: Cave(**config),
    handlers={
        "context_assemble": assemble,
        "context_assemble_self": assemble,
        "context_assemble_none": assemble,
        "tool_search": tool_search,
        "tool_search_embeddings": tool_search,
        "tools_builder_search": tools_builder_search,
        "compress": compress,
        "compress_toon": compress,
        "compress_passthrough": compress,
        "compress_bad_report": compress,
        "compress_optimistic_ratio": compress,
        "compress_unchanged_false_claim": compress,
        "cave_plan": lambda cave, input: cave.cave_plan(),
        "checkpoint": checkpoint,
        "context_pack": context_pack,
        "checkpoint_expand": checkpoint_expand,
        "event_tool_call": event_tool_call,
        "artifacts_page": artifacts_page,
        "artifacts_get": artifacts_get,
        "model_create_async": model_create,
        "model_create_traced": model_create,
        "provider_create_untraced": lambda cave, input: cave.openai().responses.create(input["body"]),
        "bedrock": bedrock,
        "bedrock_mantle": bedrock,
        "otlp_export": otlp_export,
        "otlp_export_traced": otlp_export_traced,
        "jobs_unavailable": submit_job,
        "retry_loop_breaker": break_retry_loop,
        "retry_loop_breaker_key_order": break_retry_loop,
    },
)
