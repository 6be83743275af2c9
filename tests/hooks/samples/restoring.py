"""Prints what differs in the standard library at each point. Usage: restoring.py PORT."""

import _socket
import asyncio
import contextlib
import importlib
import json
import os
import socket
import sys
import threading
import time
from datetime import datetime
from time import time as kept_time

NAMES = "_thread asyncio.base_events concurrent.futures.thread concurrent.futures._base datetime logging os "
NAMES += "multiprocessing.process queue random select selectors socket ssl threading time uuid warnings"
MODULES = [_socket, *map(importlib.import_module, NAMES.split())]


def snapshot():
    classes = [each for module in MODULES for each in vars(module).values() if isinstance(each, type)]
    seen = {
        f"{owner.__name__}.{name}": value
        for owner in MODULES + classes
        for name, value in vars(owner).items()
        if callable(value) or isinstance(value, classmethod)
    }
    others = {"meta_path": sys.meta_path[0], "stdout": sys.stdout, "kept": kept_time}
    # In lists, since the clock patches each dict that holds one of its functions.
    return {name: [value] for name, value in {**seen, **others, "no_proxy": "no_proxy" in os.environ}.items()}


def changed():
    now = snapshot()
    return sorted(name for name in now | before if now.get(name, [0])[0] is not before.get(name, [0])[0])


def run(handler, **rest):
    operation = {"name": "act", "expect": {}, **rest}
    fixtures = {"version": 2, "settle_ms": 0, "operations": [operation]}
    sdk_parity.verify(fixtures, sdk_parity.Half(dict, {"act": lambda *_: handler() and None}))


def late_request():
    released.wait()
    with contextlib.suppress(OSError):
        socket.create_connection(("127.0.0.1", int(sys.argv[1])))


def cover():
    ours = socket.socket.connect
    socket.socket.connect = seen["theirs"] = lambda *args: ours(*args)


os.environ.pop("no_proxy", None)
# Newer versions of this module import their hash function on first use.
importlib.import_module("random").Random("text")
before, seen, released = snapshot(), {}, threading.Event()
import sdk_parity  # noqa: E402

seen["import"] = changed()
run(lambda: seen.update(plain=changed()))
everything = {
    "clock": "2030-01-01T00:00:00Z",
    "seed": 1,
    "config": {"key": "made-up-key"},
    "secrets": ["key"],
}
run(
    lambda: seen.update(full=changed(), year=datetime.now().year, loop=asyncio.run(asyncio.sleep(9))),
    **everything,
)
seen["after"] = changed()

late = threading.Thread(target=late_request)
run(lambda: late.start())
released.set()
late.join()
while changed():
    time.sleep(0.01)

run(cover)
seen["theirs"] = socket.socket.connect is seen["theirs"]
wire = {"expect": {"wire": {"method": "GET", "path": "/a"}}, "config": {"base_url": "http://api.test"}}
run(lambda: importlib.import_module("urllib.request").urlopen("http://api.test/a").read(), **wire)
print(json.dumps(seen))
