import dataclasses
import enum
from datetime import date, datetime
from typing import Annotated, Any, Literal, NamedTuple

import attrs
import pydantic
from pydantic import v1


class Colour(enum.Enum):
    RED = "red"


class Cat(pydantic.BaseModel):
    kind: Literal["cat"]
    lives: int = pydantic.Field(9, alias="livesLeft")


class Dog(pydantic.BaseModel):
    kind: Literal["dog"]
    colour: Colour | None = None
    friend: "Dog | None" = None


class Dogs(pydantic.RootModel[list[Dog]]):
    pass


class Old(v1.BaseModel):
    born: date = v1.Field(alias="bornOn")
    note: str | None = None


@dataclasses.dataclass
class Box:
    item_count: int
    label: Annotated[str | None, pydantic.Field(alias="tag")] = None


@attrs.define
class Crate:
    packed_at: datetime
    additional_properties: dict[str, Any] = attrs.field(init=False, factory=dict)


class Point(NamedTuple):
    x: int


class Plain:
    def __init__(self, first_name: str) -> None:
        self.first_name = first_name

    def __repr__(self) -> str:
        return f"Plain({self.first_name})"


class Options:
    def __init__(self, client: object, query_parameters: dict[str, str] | None = None) -> None:
        self.query_parameters = query_parameters

    def to_dict(self) -> dict[str, Any]:
        return vars(self)
