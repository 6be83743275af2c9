from collections.abc import AsyncIterator, Callable
from typing import Any

from openai import APIConnectionError, APIError, AsyncOpenAI, OpenAI
from sdk_parity import Half


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, APIConnectionError):
        return {"kind": "transport"}
    if isinstance(error, APIError):
        return {"kind": "api", "status": getattr(error, "status_code", None), "body": error.body}
    return {"kind": type(error).__name__, "message": str(error)}


async def list_files_async(client: AsyncOpenAI, input: dict[str, Any]) -> AsyncIterator[object]:
    async for file in client.files.list(**input):
        yield file


def half_of(
    name: str, client_class: type[OpenAI] | type[AsyncOpenAI], list_files: Callable[[Any, Any], object]
) -> Half[Any]:
    """Both clients have the same methods, and only paging is written differently."""
    return Half(
        name=name,
        client=lambda config: client_class(
            base_url=config["base_url"], api_key=config["api_key"], max_retries=config["max_retries"]
        ),
        close=lambda client: client.close(),
        error=describe_error,
        handlers={
            "retrieve_model": lambda client, input: client.models.retrieve(input["model"]),
            "chat": lambda client, input: client.chat.completions.create(**input),
            "upload_file": lambda client, input: client.files.create(**input),
            "list_files": list_files,
        },
    )


half = half_of("python", OpenAI, lambda client, input: iter(client.files.list(**input)))
async_half = half_of("python-async", AsyncOpenAI, list_files_async)
