"""The Python half of the root fixtures.json."""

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
        "health": lambda client, input: client.health(),
        "get_version": lambda client, input: client.get_version(),
        "get_index": lambda client, input: client.get_raw_index(input["index"]),
        "list_indexes": lambda client, input: client.get_raw_indexes(input.get("params")),
        "create_index": lambda client, input: fields(
            client.create_index(input["index"], input.get("options"))
        ),
        "delete_index": lambda client, input: fields(client.delete_index(input["index"])),
        "search": lambda client, input: client.index(input["index"]).search(
            input["query"], input.get("options")
        ),
        "search_facet": lambda client, input: client.index(input["index"]).facet_search(
            input["facet"], input.get("query")
        ),
        "multi_search": lambda client, input: client.multi_search(**input),
        "get_document": lambda client, input: dict(
            client.index(input["index"]).get_document(input["id"], input.get("params"))
        ),
        "get_documents": get_documents,
        "add_documents": lambda client, input: fields(
            client.index(input["index"]).add_documents(input["documents"], **document_options(input))
        ),
        "update_documents": lambda client, input: fields(
            client.index(input["index"]).update_documents(input["documents"], **document_options(input))
        ),
        "delete_document": lambda client, input: fields(
            client.index(input["index"]).delete_document(input["id"])
        ),
        "delete_documents": lambda client, input: fields(
            client.index(input["index"]).delete_documents(input["ids"])
        ),
        "delete_documents_by_filter": lambda client, input: fields(
            client.index(input["index"]).delete_documents(filter=input["filter"])
        ),
        "get_settings": lambda client, input: client.index(input["index"]).get_settings(),
        "update_settings": lambda client, input: fields(
            client.index(input["index"]).update_settings(input["settings"])
        ),
        "get_stop_words": lambda client, input: client.index(input["index"]).get_stop_words(),
        "update_stop_words": lambda client, input: fields(
            client.index(input["index"]).update_stop_words(input["words"])
        ),
        "reset_stop_words": lambda client, input: fields(client.index(input["index"]).reset_stop_words()),
        "update_search_cutoff": lambda client, input: fields(
            client.index(input["index"]).update_search_cutoff_ms(input["milliseconds"])
        ),
        "get_task": lambda client, input: fields(client.get_task(input["uid"])),
        "get_tasks": lambda client, input: fields(client.get_tasks(input.get("params"))),
        "wait_for_task": lambda client, input: fields(client.wait_for_task(input["uid"])),
        "get_key": lambda client, input: fields(client.get_key(input["uid"])),
        "get_keys": lambda client, input: fields(client.get_keys(input.get("params"))),
        "create_key": lambda client, input: fields(client.create_key(input["options"])),
        "update_key": lambda client, input: fields(client.update_key(input["uid"], input["options"])),
        "delete_key": lambda client, input: client.delete_key(input["uid"]),
        "tenant_token": lambda client, input: client.generate_tenant_token(input["uid"], input["rules"]),
    },
)
