from typing import Any

from ollama import AsyncClient, Client, ResponseError
from sdk_parity import Half


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, ResponseError):
        return {"kind": "api", "status": error.status_code, "message": error.error}
    return {"kind": type(error).__name__, "message": str(error)}


def half_of(name: str, client_class: type[Client] | type[AsyncClient]) -> Half[Any]:
    """Both clients have the same methods, and what one returns is awaited or collected."""
    return Half(
        name=name,
        client=lambda config: client_class(host=config["base_url"]),
        close=lambda client: client.close(),
        error=describe_error,
    )


half = half_of("python", Client)
async_half = half_of("python-async", AsyncClient)
