"""Makes the calls on stdin with no hook installed."""

import asyncio
import inspect
import json
import sys

from clients import view

loop = asyncio.new_event_loop()
views = {}
for name, (base, call) in json.load(sys.stdin).items():
    seen = view(base, call)
    views[name] = loop.run_until_complete(seen) if inspect.isawaitable(seen) else seen
print(json.dumps(views))
