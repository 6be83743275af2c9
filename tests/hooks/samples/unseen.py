"""Traffic and exceptions that a handler never sees."""

import asyncio
import contextlib
import multiprocessing
import os
import queue
import select
import socket
import threading
import time
from concurrent.futures import Future, ProcessPoolExecutor

from sdk_parity import Half

PORT = int(os.environ["PORT"])
kept = []
outsider = threading.Thread(target=threading.Event().wait, daemon=True)
outsider.start()


def connect(host):
    with contextlib.suppress(OSError):
        socket.create_connection((host, PORT)) if host else None


def fork(_, host):
    if (child := os.fork()) == 0:
        connect(host)
        os._exit(0)
    os.waitpid(child, 0)


def pool(_, input):
    with ProcessPoolExecutor(1, multiprocessing.get_context(input["method"])) as children:
        children.submit(connect, input["host"]).result()


def udp(*_):
    with contextlib.suppress(OSError), socket.socket(type=socket.SOCK_DGRAM) as sock:
        sock.sendto(b"x", ("127.0.0.1", PORT))


def fail(*_):
    raise ValueError("lost")


async def fail_later():
    fail()


def join(thread):
    thread.start()
    thread.join()


async def task(_, is_retrieved):
    kept.append(asyncio.create_task(fail_later()))
    await asyncio.sleep(0.01)
    if is_retrieved:
        kept[-1].exception()


async def callback(*_):
    asyncio.get_running_loop().call_soon(fail)
    await asyncio.sleep(0.01)


def future_callback(*_):
    future = Future()
    future.add_done_callback(fail)
    future.set_result(1)


def waits(*_):
    outsider.join(0.001)
    began, channel, lock = time.time(), queue.SimpleQueue(), threading.Lock()
    threading.Timer(1000, channel.put, [1]).start()
    channel.get()
    with contextlib.suppress(queue.Empty):
        channel.get(timeout=200)
    with lock:
        assert not lock.acquire(timeout=30)
    select.select([], [], [], 4)
    return time.time() - began


half = Half(
    client=dict,
    handlers={
        **{each.__name__: each for each in (fork, pool, udp, task, callback, future_callback, waits)},
        "thread": lambda *_: join(threading.Thread(target=fail)),
        "timer": lambda *_: join(threading.Timer(0.001, fail)),
        "own_loop": lambda *_: asyncio.run(task(None, False)),
        "late": lambda *_: threading.Timer(0.1, fail).start(),
    },
)
