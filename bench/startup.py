"""Starting a half under the command, beside its language importing the same SDK; and the warm root gate."""

import sys
from collections.abc import Iterator

from measure import ROOT, Command, best_in_turns, once, table

EXAMPLE = ROOT / "examples/meilisearch"
NODE: Command = ["node", "--input-type=module", "-e", "import 'meilisearch'; import 'meilisearch/token'"]
# What the operation itself does. Its client loads Node's fetch, and its token WebCrypto.
NODE_CALL: Command = [
    *NODE[:-1],
    """import { Meilisearch } from 'meilisearch';
    import { generateTenantToken } from 'meilisearch/token';
    new Meilisearch({ host: 'http://a.test' });
    await generateTenantToken({ apiKey: 'fake-key', apiKeyUid: '6062abda-a5aa-4414-ac91-ecd7944c0f8d' });""",
]
PYTHON: Command = [sys.executable, "-c", "import meilisearch"]
RUN: Command = ["parity", "run"]


def rows() -> Iterator[list[str]]:
    compiled = EXAMPLE / "node_modules/.half.mjs"
    once(["esbuild", "half.ts", f"--outfile={compiled}", "--log-level=error"], EXAMPLE)
    javascript: Command = [*RUN, ROOT / "fixtures.json", "--half", compiled, "--only", "tenant_token"]
    typescript: Command = [*RUN, "--half", "typescript", "--only", "tenant_token"]
    cases: list[tuple[str, Command, list[Command]]] = [
        ("Python, one operation", [*RUN, "--half", "python", "--only", "tenant_token"], [PYTHON]),
        ("JavaScript, one operation", javascript, [NODE]),
        ("the same, beside the same call without us", javascript, [NODE_CALL]),
        ("TypeScript, one operation", typescript, [NODE]),
        ("the same, beside Node with tsx", typescript, [["node", "--import", "tsx", "half.ts"]]),
        ("the whole root gate", [*RUN, "--half", "python", "--half", "typescript"], [NODE_CALL, PYTHON]),
    ]
    for name, ours, imports in cases:
        cost, *floors = best_in_turns([ours, *imports], EXAMPLE, repeats=9)
        cpu, wall = sum(floor.cpu for floor in floors), sum(floor.wall for floor in floors)
        yield [
            name,
            f"{cost.cpu * 1e3:.0f} / {cost.wall * 1e3:.0f}",
            f"{cpu * 1e3:.0f} / {wall * 1e3:.0f}",
            f"{cost.cpu / cpu:.2f} / {cost.wall / wall:.2f}",
        ]


if __name__ == "__main__":
    table("start-up", ["run", "CPU / wall ms", "the peer's", "ratio"], rows())
