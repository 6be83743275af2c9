"""Calls real servers before and after a gate has run in this process."""

import json
import os
import sys
from unittest.mock import MagicMock

from clients import view
from half import half


def look():
    return [
        *(view(base, {"client": "requests", "path": "/a"}) for base in sys.argv[1:]),
        os.environ["no_proxy"],
    ]


test = half.tests("fixtures.json")
before = look()
for case in test.pytestmark[0].args[1]:
    test(MagicMock(), case)
print(json.dumps([before, look()]))
