import contextlib
import threading

from sdk import Sdk
from sdk_parity import Half

ACTS = {
    "get": lambda client, _: client.send(),
    "typo": lambda client, _: client.sned(),
    "sdk_error": lambda client, _: client.find(1),
    "late": lambda client, _: threading.Timer(0.3, send_quietly, [client]).start(),
    "hang": lambda *_: threading.Event().wait(),
    "context": lambda _, context: [context.operation, context.config["base_url"]],
}


def send_quietly(client):
    with contextlib.suppress(OSError):
        client.send()


half = Half(
    client=Sdk,
    handlers={"act": lambda client, name, context: ACTS[name](client, context)},
    unsupported={"batches": "not in this SDK"},
)
