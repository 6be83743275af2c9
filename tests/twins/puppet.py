"""A half that sends and returns what its input says: `all`, with its own name's entry laid over it."""

import json
import os
import time
import uuid
from http.client import HTTPConnection

from sdk_parity import Half

NAME = os.environ["PARITY_HALF"]


def filled(plan):
    drawn = {"UUID": uuid.uuid4(), "NOW": int(time.time()), "PID": os.getpid(), "FOREIGN": "dXNlcjpwYXNz"}
    text = json.dumps(plan)
    for word, value in drawn.items():
        text = text.replace(f"<{word}>", str(value))
    return json.loads(text)


def act(config, input):
    plan = filled({**input.get("all", {}), **input.get(NAME, {})})
    if plan.get("exit"):
        os._exit(3)
    reply = None
    for request in plan.get("send", []):
        method, target = request.get("line", "GET /").split(" ")
        connection = HTTPConnection(request.get("host", "api.test"))
        headers = {
            name: value.replace("<KEY>", config.get("api_key", ""))
            for name, value in request.get("headers", {}).items()
        }
        connection.request(method, target, request.get("body", "").encode() or None, headers)
        reply = connection.getresponse().read()
        connection.close()
    if "throw" in plan:
        raise RuntimeError(plan["throw"])
    return plan.get("result", reply and json.loads(reply))


half = Half(client=lambda config: config, handlers={"act": act})
describing = Half(
    client=lambda config: config, handlers={"act": act}, error=lambda error: {"message": str(error)}
)
