"""Calls for scenarios, fakes and secrets."""

import asyncio
import base64
import contextlib
import json
import logging
import time
import urllib.parse
import urllib.request
from types import SimpleNamespace

import aiohttp
from sdk_parity import FakeError, Half

ENCODE = {
    "plain": str,
    "percent": lambda key: urllib.parse.quote(key, safe=""),
    "base64": lambda key: base64.b64encode(f"user:{key}".encode()).decode(),
}


def fail(message, cause=None, **fields):
    error = ValueError(message)
    vars(error).update(fields)
    raise error from cause


def send(url, **headers):
    urllib.request.urlopen(urllib.request.Request(url, headers=headers)).close()


LEAKS = {
    "nowhere": lambda *_: print("nothing to see"),
    "result": lambda text, _: {"debug": [text]},
    "message": lambda text, _: fail(f"bad key {text}"),
    "field": lambda text, _: fail("no", request={"headers": {"key": text}}),
    "cause": lambda text, _: fail("no", OSError(text)),
    "log": lambda text, _: logging.getLogger("sdk").debug("sending %s", text),
    "print": lambda text, _: print(text),
    "url": lambda text, client: send(f"{client.url}/a?k={text}"),
    "header": lambda text, client: send(f"{client.url}/a", **{"x-key": text}),
}


def connect(config, context):
    context.state["clients"] = context.state.get("clients", 0) + 1
    return SimpleNamespace(
        url=config["base_url"], number=context.state["clients"], state=context.state, born=context.now()
    )


def deaf_get(client, path):
    with urllib.request.urlopen(client.url + path) as response:
        return json.load(response)


def unless_cancelled(context, value=None):
    return fail("cancelled") if context.cancelled.is_set() else value


def get(client, path, context):
    unless_cancelled(context)
    return unless_cancelled(context, deaf_get(client, path))


def stubborn_get(client, path):
    try:
        while True:
            with contextlib.suppress(OSError):
                return deaf_get(client, path)
            time.sleep(1)
    finally:
        send(f"{client.url}/bye")


def stream(client, path, context):
    with urllib.request.urlopen(client.url + path) as response:
        while piece := response.read1():
            yield unless_cancelled(context, piece.decode())


def write(client, items, context):
    for item in items:
        client.state.setdefault("disk", []).append(item)
        context.boundary("written")
    return client.state["disk"]


def write_and_roll_back(client, item, context):
    client.state["disk"] = [item]
    try:
        context.boundary("written")
    finally:
        client.state["disk"].pop()
        client.state["closed"] = 9


def ask(_, questions, context):
    return [context.fake("model")(question, n=1) for question in questions]


def ask_and_hide(*arguments):
    with contextlib.suppress(FakeError):
        ask(*arguments)


async def async_stream(client, path):
    async with aiohttp.request("GET", client.url + path, raise_for_status=True) as response:
        async for piece in response.content.iter_any():
            yield piece.decode()


async def async_get(client, path):
    return json.loads("".join([piece async for piece in async_stream(client, path)]))


async def async_deaf_get(client, path):
    task = asyncio.ensure_future(async_get(client, path))
    with contextlib.suppress(asyncio.CancelledError):
        await asyncio.shield(task)
    return await task


async def async_stubborn_get(client, path):
    try:
        while True:
            with contextlib.suppress(aiohttp.ClientError):
                return await async_get(client, path)
            await asyncio.sleep(1)
    finally:
        await async_get(client, "/bye")


async def async_write(*arguments):
    return write(*arguments)


async def async_ask(_, questions, context):
    return [await context.async_fake("model")(question, n=1) for question in questions]


SYNC = {
    "about": lambda client, _, context: [client.number, client.state.get("closed", 0), context.now()],
    "write_and_roll_back": write_and_roll_back,
    "born": lambda client, _: client.born,
    "leak": lambda client, input, context: LEAKS[input["where"]](
        ENCODE[input["how"]](context.config["pass"]), client
    ),
    **{each.__name__: each for each in (get, deaf_get, stubborn_get, stream, write, ask, ask_and_hide)},
}
ASYNC = [async_stream, async_get, async_deaf_get, async_stubborn_get, async_write, async_ask]

half, async_half = (
    Half(
        client=connect,
        close=lambda client: client.state.update(closed=client.state.get("closed", 0) + 1),
        error=lambda _: "failed",
        handlers=handlers,
    )
    for handlers in (SYNC, SYNC | {each.__name__.removeprefix("async_"): each for each in ASYNC})
)
