"""The packages' types accept a typical half, and refuse each wrong line of another."""

import re

from support import ROOT

TSC = [ROOT / "node_modules/.bin/tsc", "--noEmit", "--strict", "--skipLibCheck", "--module", "nodenext"]
TSC += ["--types", "node", "--typeRoots", ROOT / "node_modules/@types"]
TYPESCRIPT = """
    import nodeTest from "node:test";
    import { test } from "vitest";
    import { defineHalf, registerTests, snakeKeys } from "sdk-parity";

    declare class Sdk { constructor(url: string); get(id: string): Promise<object>; close(): void }
    const client = (config: Record<string, string>) => new Sdk(config.base_url);

    const half = defineHalf({
      client: async (config) => new Sdk(config.base_url),
      handlers: {
        get: (client, input) => snakeKeys(client.get(input.id), { keep: ["metadata"] }),
        named: async (client, _, context) => client.get(context.operation),
      },
      error: (error) => ({ status: error.status }),
      close: (client) => client.close(),
      unsupported: { streaming: "not yet" },
    });
    registerTests(nodeTest, "fixtures.json", half);
    registerTests(test.concurrent, new URL("fixtures.json", import.meta.url), half);

    defineHalf({ client, handlers: { get: (client) => client.gte("a") } }); // wrong
    defineHalf({ client, handlers: { get: (client) => client.get(1) } }); // wrong
    defineHalf({ client, handlers: { get: (_, __, context) => context.expect } }); // wrong
    defineHalf({ client, handlers: {}, unsuported: {} }); // wrong
    defineHalf({ client, handlers: {}, urls: "other" }); // wrong
    defineHalf({ handlers: {} }); // wrong
"""

PYTHON = """
    from typing import Any
    from sdk_parity import Context, Half, snake_keys

    class Sdk:
        def __init__(self, url: str) -> None: ...
        def get(self, id: str) -> dict[str, str]: return {}
        def close(self) -> None: ...

    def make(config: dict[str, Any]) -> Sdk: return Sdk(config["base_url"])
    async def make_later(config: dict[str, Any]) -> Sdk: return make(config)
    async def named(client: Sdk, input: Any, context: Context) -> object: return client.get(context.operation)
    def of_another(client: int, input: Any) -> None: ...

    half = Half(
        client=lambda config: Sdk(config["base_url"]),
        handlers={
            "get": lambda client, input: snake_keys(client.get(input["id"]), keep=["metadata"]),
            "named": named,
            "inline": lambda client, input, context: client.get(context.operation),
        },
        error=lambda error: {"status": error.status},
        close=lambda client: client.close(),
        unsupported={"streaming": "not yet"},
    )
    async_half: Half[Sdk] = Half(make_later, {"named": named})
    inferred_async_half = Half(make_later, {"named": named, "get": lambda client, input: client.get("a")})
    test_parity = half.tests("fixtures.json")

    Half(make, {}, close=of_another)  # wrong
    def peeks(client: Sdk, input: Any, context: Context) -> object: return context.expect  # wrong
    Half(make, {"get": of_another})  # wrong
    Half(make, {}, unsuported={})  # wrong
    Half(make, {}, urls="other")  # wrong
    Half(handlers={})  # wrong
"""


def assert_refuses_the_wrong_lines(file, checked):
    wrong = {number for number, line in enumerate(file.read_text().split("\n"), 1) if line.endswith(" wrong")}
    refused = set(map(int, re.findall(rf"^{file.name}[:(](\d+).* error", checked.stdout, re.MULTILINE)))
    assert refused == wrong, checked.stdout + checked.stderr


def test_typescript(project):
    file = project.write("half.mts", TYPESCRIPT)
    assert_refuses_the_wrong_lines(file, project.run(*TSC, file.name))


def test_python(project):
    file = project.write("half.py", PYTHON)
    assert_refuses_the_wrong_lines(file, project.run("mypy", "--strict", file.name))
