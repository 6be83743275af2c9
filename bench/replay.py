"""Runs the calls that a survey prints on the bare SDKs, against a server of this file's own."""

import email
import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any
from urllib.parse import parse_qs, urlsplit

ABSENT = {"$$absent": True}
NO_PROXIES = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
# Each makes `client` from `URL`, with nothing of sdk-parity loaded.
CLIENTS = {
    "meilisearch": (
        """import * as sdk from "meilisearch";
        const client = new sdk.Meilisearch({ host: URL_, apiKey: KEY });""",
        "import meilisearch; client = meilisearch.Client(URL, KEY)",
    ),
    "ollama": (
        """import * as sdk from "ollama";
        const local = (url, init) => fetch(URL_ + new URL(url).pathname, init);
        const client = new sdk.Ollama({ fetch: local, headers: { authorization: `Bearer ${KEY}` } });""",
        """
import ollama
def local(request):
    request.url = type(request.url)(URL + request.url.path)
client = ollama.Client(URL, headers={"authorization": f"Bearer {KEY}"}, event_hooks={"request": [local]})
""",
    ),
    "openai": (
        """import OpenAI from "openai";
        const keys = { apiKey: KEY, adminAPIKey: "***admin_api_key" };
        const client = new OpenAI({ baseURL: `${URL_}/v1`, ...keys });""",
        "import openai\n"
        'client = openai.OpenAI(base_url=f"{URL}/v1", api_key=KEY, admin_api_key="***admin_api_key")',
    ),
    "stripe": (
        """import Stripe from "stripe";
        const place = { host: "127.0.0.1", port: new URL(URL_).port, protocol: "http", telemetry: false };
        const client = new Stripe(KEY, place);
        client.resolveBaseAddress = () => "127.0.0.1";""",
        "import stripe; stripe.enable_telemetry = False\n"
        'addresses = dict.fromkeys(["api", "connect", "files", "meter_events"], URL)\n'
        "client = stripe.StripeClient(KEY, base_addresses=addresses)",
    ),
    "algolia": (
        """import * as sdk from "algoliasearch";
        const hosts = [{ url: new URL(URL_).host, protocol: "http", accept: "readWrite" }];
        const client = sdk.algoliasearch("fake-app-id", KEY, { hosts });""",
        "from algoliasearch.http.hosts import *; from algoliasearch.search.client import *\n"
        'settings = SearchConfig("fake-app-id", KEY)\n'
        'settings.hosts = HostsCollection([Host(URL[7:], "http")])\n'
        "client = SearchClientSync.create_with_config(settings)",
    ),
    "datadog": (
        """import * as sdk from "@datadog/datadog-api-client";
        const baseServer = new sdk.client.BaseServerConfiguration(URL_, {});
        const settings = sdk.client.createConfiguration({ baseServer });
        for (const name in settings.unstableOperations) settings.unstableOperations[name] = true;
        const get = (_, name) => new sdk[name.slice(0, 2)][`${name.slice(2)}Api`](settings);
        const client = new Proxy({}, { get });""",
        """
import importlib, datadog_api_client as sdk
settings = sdk.Configuration(host=URL)
settings.unstable_operations.values = dict.fromkeys(settings.unstable_operations.values, True)
vars().update(vars(importlib.import_module(f"datadog_api_client.{CALL[7:9]}.models")))
class Client:
    def __getattr__(self, name):
        module = importlib.import_module(f"datadog_api_client.{name[:2]}.api.{name[3:]}_api")
        (api,) = (own for own in vars(module).values() if getattr(own, "__module__", "") == module.__name__)
        return api(sdk.ApiClient(settings))
client = Client()
""",
    ),
}
# Some methods have a host of their own, so no name may be looked up.
IN_NODE = """import dns from "node:dns";
dns.lookup = (host) => { throw new Error(`${host} is not the replay server`); };
const URL_ = %(url)s, KEY = "***api_key"; %(client)s
try {
  const result = await %(call)s;
  for await (const _ of result?.[Symbol.asyncIterator] ? result : []) break;
} finally { process.exit(); }"""
IN_PYTHON = """from datetime import *
from uuid import UUID
import sys
def refuse_other_hosts(event, arguments):
    if event == "socket.getaddrinfo" and arguments[0] != "127.0.0.1":
        raise RuntimeError(f"{arguments[0]} is not the replay server")
sys.addaudithook(refuse_other_hosts)
URL, KEY, CALL = %(url)s, "***api_key", %(text)s
%(client)s
result = %(call)s
next(result, None) if hasattr(result, "__next__") else None"""


class Recorder(BaseHTTPRequestHandler):
    requests: list[dict[str, Any]] = []  # noqa: RUF012

    def __getattr__(self, name: str) -> Any:
        if not name.startswith("do_"):
            raise AttributeError(name)
        return self.record

    def record(self) -> None:
        content = self.rfile.read(int(self.headers.get("content-length", 0)))
        while self.headers.get("transfer-encoding") and (size := int(self.rfile.readline(), 16)):
            content += self.rfile.read(size + 2)[:-2]
        target = urlsplit(self.path)
        request = {"method": self.command, "url": target.path, "query": pairs(target.query)}
        request["headers"] = {name.lower(): value for name, value in self.headers.items()}
        self.requests.append(
            request | ({"body": decoded(content, self.headers["content-type"] or "")} if content else {})
        )
        self.send_response(400)
        self.send_header("content-length", "2")
        self.end_headers()
        self.wfile.write(b"{}")

    def log_message(self, format: str, *args: Any) -> None:
        pass


def pairs(text: str) -> dict[str, Any]:
    return {name: own[0] if len(own) == 1 else own for name, own in parse_qs(text, True).items()}


def decoded(content: bytes, kind: str) -> Any:
    if kind.startswith("multipart"):
        message = email.message_from_bytes(f"content-type: {kind}\r\n\r\n".encode() + content)
        return [{"content_type": part["content-type"]} for part in list(message.walk())[1:]]
    return pairs(content.decode()) if "form" in kind else json.loads(content)


def value_at(requests: list[dict[str, Any]], path: str) -> Any:
    value: Any = requests
    for step in path.split("/")[2:]:
        try:
            value = value[int(step)] if isinstance(value, list) else value[step]
        except (LookupError, TypeError):
            return ABSENT
    return value


def is_as_reported(requests: list[dict[str, Any]], path: str, reported: Any) -> bool:
    seen = value_at(requests, path)
    if path == "/requests":
        return bool(len(requests[:1]) == reported)
    # Reports leave out what an HTTP client sends by default.
    if path.endswith("/headers/accept") and seen == "*/*":
        return bool(reported == ABSENT)
    if path.endswith("/url"):
        return bool(seen == urlsplit(reported).path)
    if isinstance(reported, str) and "<varies>" in reported:
        return str(seen).startswith(reported.partition("<varies>")[0])
    # For a value under another name, the report shows that key alone.
    is_moved = isinstance(reported, dict) and isinstance(seen, dict) and len(reported) == 1
    return bool(seen == reported or (is_moved and reported.items() <= seen.items()))


def holds(sdk: str, report: dict[str, Any], cause: dict[str, Any], folder: Path) -> bool:
    with ThreadingHTTPServer(("127.0.0.1", 0), Recorder) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        url, verdicts = json.dumps(f"http://127.0.0.1:{server.server_port}"), []
        for half, client in zip(report["halves"], CLIENTS[sdk], strict=True):
            call, package = cause["calls"][half["name"]], folder / half["packages"][0]["folder"]
            values = {"url": url, "client": client, "call": call, "text": json.dumps(call)}
            node = ["node", "--input-type=module", "-e", IN_NODE % values]
            command = node if half["name"] == "typescript" else [sys.executable, "-c", IN_PYTHON % values]
            Recorder.requests.clear()
            done = subprocess.run(
                command, cwd=package.parent, env=NO_PROXIES, capture_output=True, timeout=120, check=False
            )
            verdicts.append(is_as_reported(Recorder.requests, cause["path"], cause["values"][half["name"]]))
            if not verdicts[-1]:
                print(call, cause["values"], Recorder.requests[:1], done.stderr[-300:], file=sys.stderr)
        server.shutdown()
    return all(verdicts)
