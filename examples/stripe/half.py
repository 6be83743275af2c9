from collections.abc import AsyncIterator
from typing import Any

import stripe
from sdk_parity import Half
from stripe import StripeClient

stripe.enable_telemetry = False


def connect(config: dict[str, Any]) -> StripeClient:
    url = config["base_url"]
    return StripeClient(
        config["api_key"],
        base_addresses={"api": url, "connect": url, "files": url, "meter_events": url},
        max_network_retries=config.get("max_retries"),
    )


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, stripe.APIConnectionError):
        return {"kind": "transport"}
    if isinstance(error, stripe.StripeError):
        return {"kind": "api", "status": error.http_status, "code": error.code, "message": error.user_message}
    return {"kind": type(error).__name__, "message": str(error)}


async def list_customers_async(client: StripeClient, input: dict[str, Any]) -> AsyncIterator[stripe.Customer]:
    first_page = await client.v1.customers.list_async(input.get("params"))
    async for customer in first_page.auto_paging_iter():
        yield customer


half: Half[StripeClient] = Half(
    client=connect,
    error=describe_error,
    handlers={
        "create_customer": lambda client, input: client.v1.customers.create(input.get("params")),
        "retrieve_customer": lambda client, input: client.v1.customers.retrieve(
            input["id"], input.get("params")
        ),
        "update_customer": lambda client, input: client.v1.customers.update(input["id"], input.get("params")),
        "delete_customer": lambda client, input: client.v1.customers.delete(input["id"]),
        "list_customers": lambda client, input: client.v1.customers.list(
            input.get("params")
        ).auto_paging_iter(),
    },
)

async_half: Half[StripeClient] = Half(
    name="python-async",
    client=connect,
    error=describe_error,
    handlers={
        "create_customer": lambda client, input: client.v1.customers.create_async(input.get("params")),
        "retrieve_customer": lambda client, input: client.v1.customers.retrieve_async(
            input["id"], input.get("params")
        ),
        "update_customer": lambda client, input: client.v1.customers.update_async(
            input["id"], input.get("params")
        ),
        "delete_customer": lambda client, input: client.v1.customers.delete_async(input["id"]),
        "list_customers": list_customers_async,
    },
)
