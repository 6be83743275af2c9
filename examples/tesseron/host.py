"""Serves the Tesseron app that PARITY_DATA describes, until stdin closes."""

import asyncio
import json
import os
import sys
from collections.abc import Callable
from typing import Any

from jsonschema import Draft202012Validator
from tesseron import ActionContext, ManifestPublication, TesseronApp, ValidationIssue

Emit = Callable[[Any], None]


def add_action(app: TesseronApp, action: dict[str, Any]) -> None:
    schema = action.get("inputSchema")

    def validate(given: Any) -> list[ValidationIssue]:
        errors = Draft202012Validator(schema or {}).iter_errors(given)
        return [ValidationIssue(error.message, [str(step) for step in error.path]) for error in errors]

    async def handle(_given: object, context: ActionContext) -> object:
        if action.get("assertHandlerNotCalled"):
            raise AssertionError("the handler ran")
        for update in action.get("progress", []):
            await context.progress(**update)
        if action.get("blocksUntilCancelled"):
            await asyncio.Event().wait()
        if "confirms" in action:
            return {"confirmed": await context.confirm(action["confirms"])}
        return action.get("returns")

    description = action.get("description", "")
    app.action(action["name"], description=description, input_schema=schema, validate=validate)(handle)


def add_resource(app: TesseronApp, resource: dict[str, Any]) -> None:
    async def read() -> Any:
        return resource["value"]

    def subscribe(emit: Emit) -> Callable[[], object]:
        async def push() -> None:
            for update in resource.get("emits", []):
                emit(update["value"])

        return asyncio.ensure_future(push()).cancel

    app.resource(
        resource["name"],
        read=read,
        description=resource.get("description", ""),
        subscribe=subscribe if resource.get("subscribable") else None,
    )


async def main() -> None:
    described = json.loads(os.environ["PARITY_DATA"])
    # By default a host writes a manifest into the user's home, where a running gateway would find it.
    app = TesseronApp(
        id="conformance", name="Conformance", bind_host="127.0.0.1", manifest=ManifestPublication.disabled()
    )
    for action in described.get("actions", []):
        add_action(app, action)
    for resource in described.get("resources", []):
        add_resource(app, resource)
    host = await app.listen()
    print(f"ready {host.url}", flush=True)
    await asyncio.to_thread(sys.stdin.read)
    await host.shutdown()


asyncio.run(main())
