"""Every way to read the time, to wait and to draw at random. Each wait gives its milliseconds."""

import asyncio
import contextlib
import inspect
import os
import queue
import random
import secrets
import threading
import time
import uuid
import zlib
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime, timezone
from time import sleep as kept_sleep
from time import time as kept_time

from clients import view
from sdk_parity import Half


@dataclass
class Stamped:
    at: datetime = field(default_factory=datetime.now)
    seconds: float = field(default_factory=time.time)


def get(base):
    return view(base, {"client": "urllib", "path": "/a"})


async def timeout(seconds, _):
    with contextlib.suppress(asyncio.TimeoutError):
        await asyncio.wait_for(asyncio.Event().wait(), seconds)


def side_by_side(seconds, _):
    with ThreadPoolExecutor(2) as pool:
        list(pool.map(time.sleep, [seconds / 2, seconds, seconds / 3]))


def ticks(seconds, _, sleep=time.sleep):
    for _ in range(10):
        sleep(seconds / 10)


def cleared(seconds, _):
    timer = threading.Timer(seconds / 2, os._exit, [1])
    timer.start()
    timer.cancel()
    with contextlib.suppress(queue.Empty):
        queue.Queue().get(timeout=seconds)


def put_off(seconds, _):
    done = threading.Event()
    thread = threading.Timer(seconds, done.set)
    thread.start()
    assert done.wait(seconds * 2)
    thread.join()


async def after_work(seconds, _):
    await asyncio.wait_for(asyncio.to_thread(zlib.compress, bytes(1 << 22)), 100)
    await asyncio.sleep(seconds)


WAITS = {
    "sleep": lambda seconds, _: time.sleep(seconds),
    "kept_sleep": lambda seconds, _: kept_sleep(seconds),
    "async_sleep": lambda seconds, _: asyncio.sleep(seconds),
    "advance": lambda seconds, context: context.advance(seconds * 1000),
    "own_loop": lambda seconds, _: asyncio.run(asyncio.sleep(seconds)),
    **{each.__name__: each for each in (timeout, side_by_side, ticks, cleared, put_off, after_work)},
}


def then(value, finish):
    async def later():
        return finish(await value)

    return later() if inspect.isawaitable(value) else finish(value)


def wait(_, input, context):
    clocks = [kept_time, time.monotonic, time.perf_counter]
    began = [clock() for clock in clocks]
    waited = WAITS[input["how"]](input["ms"] / 1000, context)
    return then(waited, lambda _: [round((now() - at) * 1000) for now, at in zip(clocks, began, strict=True)])


def call(base, input):
    began = time.time()
    return then(
        view(base, input), lambda seen: [seen.get("body", "error"), round((time.time() - began) * 1000)]
    )


def poll(base, pauses):
    for pause in pauses:
        time.sleep(random.random() if pause is None else pause / 1000)
        get(base)


def draw(*_):
    numbers = [random.random(), random.Random().random(), random.SystemRandom().random()]
    return [
        *numbers,
        secrets.randbelow(2**40),
        uuid.uuid4(),
        secrets.token_hex(8),
        os.urandom(8),
        random.randbytes(8),
    ]


def is_real(*_):
    began = time.monotonic()
    time.sleep(0.02)
    return abs(datetime.now().year - 2999) > 1 and round(time.monotonic() - began, 9) != 0.02


def fail(*_):
    time.sleep(5)
    raise ValueError("failed")


def hang(*_):
    while True:
        time.sleep(1)


half = Half(
    client=lambda config: config["base_url"],
    handlers={
        **{each.__name__: each for each in (wait, call, poll, draw, is_real, fail, hang)},
        "dates": lambda _, __, context: [
            datetime.now(timezone.utc),
            time.strftime("%Y-%m-%dT%H:%M:%SZ", time.gmtime()),
            context.now(),
            Stamped().at.astimezone(),
            datetime.fromtimestamp(Stamped().seconds, timezone.utc),
        ],
        "leave_timer": lambda base, _: threading.Timer(0.02, get, [base]).start(),
        "ids": lambda _, __, context: [context.next_id(), context.next_id("lease"), context.next_id()],
    },
)
