"""For bench/vendors.py: the suite's calls, with nothing checked. Usage: bare.py SUITE URL"""

import contextlib
import inspect
import json
import re
import sys
from pathlib import Path

from half import NAMES, connect


def snake(name):
    return re.sub(r"(?<=[a-z0-9])(?=[A-Z])|-", "_", name).lower().replace("_i_d", "_id")


suite = json.loads(Path(sys.argv[1]).read_text())
config, made = suite["config"] | {"base_url": sys.argv[2]}, 0
for operation in suite["operations"]:
    name, method = map(snake, operation["call"].split("."))
    call = name in NAMES and getattr(connect(name, config), re.sub(r"ab(?=test)", "ab_", method), None)
    if not call:
        continue
    given = {snake(key): value for key, value in operation["input"].items()}
    is_by_name = given.keys() <= inspect.signature(call).parameters.keys() and given
    made += 1
    # It refuses the responder's one reply, as it refuses the mock's.
    with contextlib.suppress(Exception):
        call(**given) if is_by_name else call(*[operation["input"]][: len(given)])
assert made > 600, made
