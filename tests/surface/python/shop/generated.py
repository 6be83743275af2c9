"""Models in the forms that OpenAPI Generator has written over the years."""

from datetime import date
from typing import Any, ClassVar

import pydantic

from .models import Cat, Dog


class Pet(pydantic.BaseModel):
    oneof_schema_1_validator: Cat | None = None
    oneof_schema_2_validator: Dog | None = None
    actual_instance: Any = None


class Open(pydantic.BaseModel):
    var_from: str | None = pydantic.Field(None, alias="from")
    additional_properties: dict[str, Any] = {}


class Stored:
    attribute_map: ClassVar[dict[str, str]] = {}
    openapi_types: ClassVar[dict[str, Any]] = {}
    required_properties = frozenset(["_data_store"])

    def __init__(self, **fields: Any) -> None:
        self._data_store = fields

    def __repr__(self) -> str:
        return f"{type(self).__name__}{self._data_store}"


class Size(Stored):
    allowed_values = frozenset(["big"])
    openapi_types: ClassVar = {"value": (str,)}

    def __init__(self, value: str) -> None:
        super().__init__(value=value)
        self.value = value


class Shirt(Stored):
    attribute_map: ClassVar = {"sizes": "allSizes"}
    openapi_types: ClassVar = {"sizes": ([Size],)}


class Hat(Stored):
    attribute_map: ClassVar = {"brim": "brim"}
    openapi_types: ClassVar = {"brim": (int,)}


class Garment(Stored):
    _composed_schemas: ClassVar = {"oneOf": [Hat, Shirt]}


class Oldest:
    attribute_map: ClassVar = {"days": "openDays", "note": "note"}
    openapi_types: ClassVar = {"days": "list[date]", "note": "str"}

    def __init__(self, days: list[date] | None = None, note: str | None = None) -> None:
        self.days, self.note = days, note
