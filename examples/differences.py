"""Confirms what `parity probe` finds, with nothing but the SDKs and Python's own HTTP server.

It prints the table in docs/probe.md. Run it with the examples' packages installed.
"""

import json
import subprocess
import threading
from collections.abc import Callable
from dataclasses import dataclass
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

import meilisearch
import ollama
import openai
import stripe

stripe.enable_telemetry = False

TASK = '{"taskUid":7,"indexUid":"m","status":"enqueued","type":"t","enqueuedAt":"2026-01-02T03:04:05.678Z"}'
LINE = '{"model":"m","message":{"role":"assistant","content":"%s"},"done":%s}\n'
EVENT = 'data: {"id":"c1","choices":[]}\n'
CHAT = {"model": "m", "messages": [{"role": "user", "content": "Hi"}], "stream": True}


@dataclass
class Case:
    sdk: str
    what: str
    # One of "line", "body" and "ending".
    shows: str
    typescript: str
    python: Callable[[Any], object]
    reply: str = TASK
    status: int = 200
    content_type: str = "application/json"


def document(what: str, shows: str, id: str, **reply: Any) -> Case:
    typescript = f"(await client.index('m').getDocument({json.dumps(id)})).id"
    return Case("Meilisearch", what, shows, typescript, lambda c: c.index("m").get_document(id).id, **reply)


def chat(what: str, reply: str) -> Case:
    typescript = f"await count(await client.chat({json.dumps(CHAT)}))"
    return Case("Ollama", what, "ending", typescript, lambda c: count(c.chat(**CHAT)), reply)


def count(stream: Any) -> str:
    return f"{len(list(stream))} items"


# fmt: off
CASES = [
    Case("Meilisearch", "stop words `[]`", "body",
         "await client.index('m').updateStopWords([])", lambda c: c.index("m").update_stop_words([])),
    Case("Meilisearch", "search cutoff `0`", "body",
         "await client.index('m').updateSearchCutoffMs(0)",
         lambda c: c.index("m").update_search_cutoff_ms(0)),
    Case("Meilisearch", "delete the documents `[]`", "line",
         "await client.index('m').deleteDocuments([])", lambda c: c.index("m").delete_documents([])),
    Case("Meilisearch", "tasks with `from: null`", "line",
         "await client.tasks.getTasks({from: null})", lambda c: c.get_tasks({"from": None})),
    document("the id `50%25%zz`", "line", "50%25%zz"),
    document("the id `a/b?c#d`, wrong in both", "line", "a/b?c#d"),
    document("a 502 with an HTML body", "ending", "1", reply="<html>", status=502, content_type="text/html"),
    document("9007199254740993 in a reply", "ending", "1", reply='{"id":9007199254740993}'),
    Case("Meilisearch", "a time with an offset in a reply", "ending",
         "(await client.deleteIndex('m')).taskUid", lambda c: c.delete_index("m").task_uid,
         TASK.replace(".678Z", "+05:45")),
    chat("a stream that ends before `done`", LINE % ("a", "false")),
    chat("a blank line in a stream", LINE % ("a", "false") + "\n" + LINE % ("b", "true")),
    chat("U+2028 in a stream", LINE % ("a", "false") + LINE % ("a\u2028b", "true")),
    Case("Ollama", 'the model `""`', "line",
         "await client.embed({model: '', input: 'a'})", lambda c: c.embed(model="", input="a")),
    Case("Stripe", "`description: null`", "body",
         "await client.customers.update('c', {description: null})",
         lambda c: c.v1.customers.update("c", {"description": None})),
    Case("Stripe", "the id `a b`", "line",
         "await client.customers.retrieve('a b')", lambda c: c.v1.customers.retrieve("a b")),
    Case("Stripe", 'a 403 with `{"message":"x"}`', "ending",
         "(await client.customers.retrieve('c')).message", lambda c: c.v1.customers.retrieve("c"),
         '{"message":"x"}', 403),
    Case("OpenAI", 'the model `""`', "line",
         "await client.models.retrieve('')", lambda c: c.models.retrieve("")),
    Case("OpenAI", "a last event with no blank line", "ending",
         f"await count(await client.chat.completions.create({json.dumps(CHAT)}))",
         lambda c: count(c.chat.completions.create(**CHAT)),
         f"{EVENT}\n{EVENT}\n{EVENT}", content_type="text/event-stream"),
]

CLIENTS: dict[str, tuple[str, Callable[[str], object]]] = {
    "Meilisearch": ("new sdk.Meilisearch({host: url})", meilisearch.Client),
    "Ollama": ("new sdk.Ollama({host: url})", ollama.Client),
    "Stripe": ("new sdk.default('k', {host: '127.0.0.1', port: new URL(url).port,"
               " protocol: 'http', telemetry: false})",
               lambda url: stripe.StripeClient("k", base_addresses={"api": url})),
    "OpenAI": ("new sdk.default({baseURL: url, apiKey: 'k'})",
               lambda url: openai.OpenAI(base_url=url, api_key="k")),
}
# fmt: on


class Recorder(BaseHTTPRequestHandler):
    case: Case
    seen: dict[str, str]

    def answer(self) -> None:
        body = self.rfile.read(int(self.headers.get("content-length", 0))).decode()
        Recorder.seen = {"line": f"`{self.command} {self.path}`", "body": f"`{body}`" if body else "no body"}
        reply = self.case.reply.encode()
        self.send_response(self.case.status)
        self.send_header("content-type", self.case.content_type)
        self.send_header("content-length", str(len(reply)))
        self.end_headers()
        self.wfile.write(reply)

    do_GET = do_POST = do_PUT = do_DELETE = answer

    def log_message(self, *_: object) -> None:
        pass


def in_typescript(case: Case, url: str) -> str:
    program = f"""
        import * as sdk from "{case.sdk.lower()}";
        const url = "{url}", client = {CLIENTS[case.sdk][0]};
        const count = async (all) => {{ let n = 0; for await (const _ of all) n++; return n + " items" }};
        try {{ console.log("gives " + {case.typescript}) }}
        catch (error) {{ console.log("throws " + error.name) }}
    """
    command = ["node", "--input-type=module", "--eval", program]
    return subprocess.check_output(command, cwd=Path(__file__).parent / case.sdk.lower(), text=True).strip()


def in_python(case: Case, url: str) -> str:
    client = CLIENTS[case.sdk][1](url)
    try:
        return f"gives {case.python(client)}"
    except Exception as error:
        return f"throws {type(error).__name__}"


def main() -> None:
    server = ThreadingHTTPServer(("127.0.0.1", 0), Recorder)
    threading.Thread(target=server.serve_forever, daemon=True).start()
    print("| SDK | input or reply | TypeScript | Python |\n|---|---|---|---|")
    for case in CASES:
        cells = []
        for call in (in_typescript, in_python):
            Recorder.case, Recorder.seen = case, {"line": "no request", "body": "no request"}
            ending = call(case, f"http://127.0.0.1:{server.server_port}")
            cells.append(ending if case.shows == "ending" else Recorder.seen[case.shows])
        print(f"| {case.sdk} | {case.what} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
