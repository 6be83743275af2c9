"""Prints what `verify` gives for each of the fixtures on stdin: a path, or plain values."""

import json
import sys
import threading
from urllib.request import urlopen

from sdk_parity import Half, ParityError, ParityFailure, verify


def act(base, input, context):
    ran.append(context.operation)
    if input == "late":
        threading.Timer(0.02, urlopen, [f"{base}/a"]).start()
    return json.load(urlopen(f"{base}/a")) if input == "get" else input


answers = []
for fixtures in json.load(sys.stdin):
    ran = []
    half = Half(lambda config: config["base_url"], {"act": act}, unsupported={"fakes": "none"})
    try:
        report = verify(fixtures, half)
        # Only what is immutable throughout has a hash.
        answers.append({"report": report.operations, "frozen": isinstance(hash(report), int)})
    except (ParityError, ParityFailure) as error:
        codes = [each["code"] for each in getattr(error, "mismatches", ())]
        answers.append(
            {
                "name": type(error).__name__,
                "message": str(error),
                "codes": codes,
                "ran": ran,
                **vars(error),
                "mismatches": None,
            }
        )
print(json.dumps(answers))
