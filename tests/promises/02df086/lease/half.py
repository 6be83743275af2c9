from typing import Any

from sdk_parity import Context, Half
from store import LeaseStore


def open_store(config: dict[str, Any], context: Context) -> LeaseStore:
    return LeaseStore(
        disk=context.state,
        new_id=lambda: context.next_id("lease"),
        allows=context.fake("policy") if config.get("has_policy") else lambda *_: True,
        written=lambda: context.boundary("written"),
    )


half = Half(
    client=open_store,
    error=lambda error: {"code": str(error)},
    handlers={
        "acquire": lambda store, input: store.acquire(**input),
        "release": lambda store, input: store.release(**input),
    },
)
