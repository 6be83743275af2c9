"""The Python half of the root fixtures.json. Handlers stand in where a `call` does not serve."""

from typing import Any

from meilisearch import Client
from meilisearch.errors import MeilisearchApiError, MeilisearchCommunicationError
from pydantic import BaseModel
from sdk_parity import Half

# What TypeScript takes as one object of options, Python takes as keyword arguments.
DOCUMENT_OPTIONS = {
    "primaryKey": "primary_key",
    "skipCreation": "skip_creation",
    "customMetadata": "metadata",
}


def document_options(input: dict[str, Any]) -> dict[str, Any]:
    return {DOCUMENT_OPTIONS[key]: value for key, value in (input.get("options") or {}).items()}


def fields(model: BaseModel) -> dict[str, Any]:
    """What the model took from the reply, under the API's own names."""
    return model.model_dump(by_alias=True, exclude_unset=True)


def get_documents(client: Client, input: dict[str, Any]) -> dict[str, Any]:
    page = client.index(input["index"]).get_documents(input.get("params"))
    return {**vars(page), "results": [dict(document) for document in page.results]}


def describe_error(error: Exception) -> dict[str, Any]:
    if isinstance(error, MeilisearchApiError):
        details = {"message": error.message, "code": error.code, "type": error.type, "link": error.link}
        return {"kind": "api", "status": error.status_code, **details}
    if isinstance(error, MeilisearchCommunicationError):
        return {"kind": "transport"}
    return {"kind": type(error).__name__, "message": str(error)}


half: Half[Client] = Half(
    client=lambda config: Client(config["base_url"], config["api_key"]),
    error=describe_error,
    handlers={
        "index.get_document": lambda client, input: dict(
            client.index(input["index"]).get_document(input["id"], input.get("params"))
        ),
        "index.get_documents": get_documents,
        "index.add_documents": lambda client, input: fields(
            client.index(input["index"]).add_documents(input["documents"], **document_options(input))
        ),
        "index.update_documents": lambda client, input: fields(
            client.index(input["index"]).update_documents(input["documents"], **document_options(input))
        ),
        "delete_documents_by_filter": lambda client, input: fields(
            client.index(input["index"]).delete_documents(filter=input["filter"])
        ),
        "tenant_token": lambda client, input: client.generate_tenant_token(input["uid"], input["rules"]),
    },
)
