from typing import Any

from openai import APIConnectionError, APIError, AsyncOpenAI, OpenAI
from sdk_parity import Half


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, APIConnectionError):
        return {"kind": "transport"}
    if isinstance(error, APIError):
        return {"kind": "api", "status": getattr(error, "status_code", None), "body": error.body}
    return {"kind": type(error).__name__, "message": str(error)}


def half_of(name: str, client_class: type[OpenAI] | type[AsyncOpenAI]) -> Half[Any]:
    return Half(
        name=name,
        client=lambda config: client_class(
            base_url=config["base_url"], api_key=config["api_key"], max_retries=config["max_retries"]
        ),
        close=lambda client: client.close(),
        error=describe_error,
        unsupported={"cancel": "the sync client cannot be cancelled"} if client_class is OpenAI else {},
    )


half = half_of("python", OpenAI)
async_half = half_of("python-async", AsyncOpenAI)
