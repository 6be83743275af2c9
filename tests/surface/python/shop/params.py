from __future__ import annotations

from dataclasses import dataclass
from datetime import date
from typing import Annotated, Generic, TypeVar, Union

from typing_extensions import NotRequired, Required, TypeAliasType, TypedDict

Item = TypeVar("Item")
Tree = Union[date, list["Tree"]]  # noqa: UP007
Batch = TypeAliasType("Batch", list[Item], type_params=(Item,))


@dataclass
class Wire:
    alias: str


class NotGiven:
    pass


class Filter(TypedDict, total=False):
    start_day: Required[date]
    limit: Annotated[int, Wire("max")]
    either: NotRequired[list[Filter]]


class Page(TypedDict, Generic[Item]):
    first_item: Item
