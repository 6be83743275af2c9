import asyncio
import contextlib
import json
import random
import threading
import uuid
from datetime import datetime, timezone
from http.client import HTTPSConnection
from urllib.request import urlopen

from sdk_parity import Half


def text(base, _=None):
    with urlopen(f"{base}/a") as reply:
        return reply.read().decode()


def quietly(base):
    with contextlib.suppress(OSError):
        text(base)


def post(base, _):
    with contextlib.closing(HTTPSConnection(base.removeprefix("https://"))) as connection:
        connection.request("POST", "/a", "é".encode())
        return json.load(connection.getresponse())


async def retry(base, _):
    with await asyncio.to_thread(urlopen, f"{base}/a") as reply:
        await asyncio.sleep(int(reply.headers["retry-after"]))
    return [text(base), datetime.now(timezone.utc)]


def time_out(base, _):
    with contextlib.suppress(OSError):
        urlopen(f"{base}/a", timeout=60)
    return datetime.now(timezone.utc)


def escape(*_):
    with contextlib.suppress(OSError):
        text("https://other.test")


half = Half(
    client=lambda config: config["base_url"],
    handlers={
        "text": text,
        "post": post,
        "retry": retry,
        "time_out": time_out,
        "draw": lambda *_: [random.random(), str(uuid.uuid4())],
        "escape": escape,
        "late": lambda base, _: threading.Timer(0.01, quietly, [base]).start(),
    },
)
