import asyncio
import contextlib
import http.client
import os
import queue
import sys
import threading
import time
import urllib.request
from concurrent.futures import ThreadPoolExecutor
from os import _exit

from sdk import Sdk, kept_urlopen
from sdk_parity import Half

FOREIGN = os.environ["FOREIGN_URL"]
handlers = {}
waiting = []
pool = ThreadPoolExecutor(1)
jobs = queue.Queue()


def handler(function):
    handlers[function.__name__] = function
    return function


def quietly(function, *arguments):
    with contextlib.suppress(OSError):
        function(*arguments)


def start(function, *arguments):
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def late_work(client):
    """Work that sends its request once the next operation is under way."""
    released, done = threading.Event(), threading.Event()
    waiting.append((released, done))

    def work():
        released.wait()
        quietly(client.send)
        done.set()

    return work


@handler
def release_late_work(client, _):
    released, done = waiting.pop()
    released.set()
    done.wait()
    client.send()


@handler
def late_timer(client, _):
    threading.Timer(0.001, late_work(client)).start()


@handler
def late_thread(client, _):
    start(late_work(client))


@handler
def late_executor(client, _):
    pool.submit(late_work(client))


@handler
async def late_task(client, _):
    work = late_work(client)
    released, _ = waiting[-1]

    async def task():
        while not released.is_set():
            await asyncio.sleep(0.002)
        work()

    client.task = asyncio.create_task(task())


@handler
def get(client, _):
    # The pool's thread and the queue's worker start in another operation than the one they work for.
    pool.submit(lambda: None).result()
    if not hasattr(jobs, "worker"):
        jobs.worker = start(lambda: jobs.get()())
    client.send()


@handler
def header_twice(client, _):
    connection = http.client.HTTPConnection("api.test")
    connection.request("GET", "/a", headers={"X-Token": "one", "x-token": "one"})
    connection.getresponse().read()


@handler
def header_added(client, _):
    request = urllib.request.Request(client.url)
    request.add_unredirected_header("X-Token", "one")
    urllib.request.urlopen(request).close()


@handler
def changes_response(client, _):
    response = client.read()
    response["n"] = 2
    return response


@handler
def prints(client, _):
    print('{"done": {"id": 1}}')
    os.write(1, b"no end of line")
    client.send()


@handler
def spins(*_):
    while True:
        pass


@handler
async def spins_async(*_):
    spins()


@handler
async def hangs_async(*_):
    await asyncio.Event().wait()


@handler
def exits_and_hides_it(*_):
    with contextlib.suppress(BaseException):
        os._exit(0)
    raise ValueError("an ordinary error")


@handler
async def sys_exit_async(*_):
    sys.exit(0)


half = Half(
    client=Sdk,
    handlers={
        **handlers,
        "has_no_operation": lambda *_: None,
        "post": lambda client, body: client.send(
            data=body.encode(), headers={"content-type": "application/json"}
        ),
        "echo": lambda _, input: input,
        "header_once": lambda client, _: client.send(headers={"X-Token": "one"}),
        "swallows_extra_request": lambda client, _: client.send() or quietly(client.send),
        "kept_reference": lambda client, _: quietly(kept_urlopen, client.url),
        "from_thread": lambda client, _: start(quietly, client.send).join(),
        "foreign_host": lambda *_: quietly(urllib.request.urlopen, FOREIGN),
        "foreign_host_by_kept_reference": lambda *_: quietly(kept_urlopen, FOREIGN),
        "foreign_host_from_thread": lambda *_: start(quietly, kept_urlopen, FOREIGN).join(),
        "changes_input": lambda _, input: input.update(n=2) or input,
        "changes_config": lambda _, input, context: context.config.update(base_url="http://api.test/changed"),
        "newline_in_header": lambda client, _: client.send(headers={"x-token": "one\r\nx-more: two"}),
        "get_with_body": lambda client, _: client.send(method="GET", data=b"{}"),
        "late_queue_worker": lambda client, _: jobs.put(late_work(client)),
        "late_at_the_end": lambda client, _: threading.Timer(0.3, quietly, [client.send]).start(),
        "returns_just_too_late": lambda *_: time.sleep(0.06),
        "sleeps": lambda *_: time.sleep(3600),
        "exits": lambda *_: os._exit(0),
        "exits_from_callback": lambda *_: start(os._exit, 0).join(),
        "exits_by_imported_name": lambda *_: _exit(0),
        "sys_exit": lambda *_: sys.exit(0),
    },
)
