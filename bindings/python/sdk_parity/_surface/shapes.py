"""Methods that are made at run time from a service model, whose shapes are their types."""

from __future__ import annotations

from typing import Any

from .ids import register
from .types import Type, native, union

_SIMPLE: dict[str, Type] = {
    "boolean": "boolean",
    "integer": "integer",
    "long": "integer",
    "float": "number",
    "double": "number",
    "string": "string",
    "timestamp": native("date_time"),
    "blob": union([native("bytes"), native("file"), "string"]),
}


class _Structure:
    """Each client has its own copies of the shapes, and the first serves for all."""

    def __init__(self, shape: Any, service: str) -> None:
        self.shape, self.service = shape, service

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Structure)


def operations_of(client: object) -> dict[str, str]:
    """The operation behind each method; none for any other kind of client."""
    meta: Any = getattr(client, "__dict__", {}).get("meta")
    return meta.method_to_api_mapping if hasattr(type(meta), "method_to_api_mapping") else {}


def signature(client: Any, method: str) -> dict[str, Any]:
    service = client.meta.service_model
    operation = service.operation_model(operations_of(client)[method])
    shape = operation.input_shape
    fields = _fields(shape, f"{service.service_name}/{service.api_version}") if shape else []
    parameters = [field | {"passing": "keyword"} for field in fields]
    return {"parameters": parameters, "is_deprecated": bool(operation.deprecated)}


def definition(structure: _Structure) -> dict[str, Any]:
    return {"name": structure.shape.name, "fields": _fields(structure.shape, structure.service)}


def _fields(shape: Any, service: str) -> list[dict[str, Any]]:
    # The SDK makes up an idempotency token that is left out.
    return [
        {
            "name": name,
            "type": _type(member, service),
            "required": name in shape.required_members and not member.metadata.get("idempotencyToken"),
        }
        for name, member in shape.members.items()
    ]


def _type(shape: Any, service: str) -> Type:
    match shape.type_name:
        case "structure" if not shape.is_document_type:
            return {"named": register(f"{service}:{shape.name}", _Structure(shape, service))}
        case "list":
            return {"list": _type(shape.member, service)}
        case "map":
            return {"map": _type(shape.value, service)}
        case "string" if shape.enum:
            return union([{"literal": own} for own in shape.enum])
    return _SIMPLE.get(shape.type_name, "any")
