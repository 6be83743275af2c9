from __future__ import annotations

import functools
from collections.abc import Callable
from datetime import date, datetime
from decimal import Decimal
from pathlib import Path
from typing import IO, TYPE_CHECKING, Any, Literal, NewType, overload
from uuid import UUID

import pydantic

from . import generated, models
from .params import NotGiven
from .resources import Shelf

if TYPE_CHECKING:
    from not_installed import Missing
    from typing_extensions import Unpack

    from .params import Batch, Filter, Page, Tree

Day = NewType("Day", date)
NOT_GIVEN = NotGiven()
_SHELVES = {"top_shelf": "top"}


def logged(method: Callable[..., Any]) -> Callable[..., Any]:
    def wrapper(*args: Any, **keywords: Any) -> Any:
        return method(*args, **keywords)

    return wrapper


class Client:
    def __getattr__(self, name: str) -> Shelf:
        if name not in _SHELVES:
            raise AttributeError(name)
        return Shelf(_SHELVES[name])

    @functools.cached_property
    def low_shelf(self) -> Shelf:
        return Shelf("low")

    @property
    def broken(self) -> Shelf:
        raise OSError("not configured")

    def shelf(self, uid: str) -> Shelf:
        return Shelf(uid)

    def places(self, first: int = 1, second: int = 2, /, *, last_one: int | NotGiven = NOT_GIVEN) -> str:
        return repr((first, second, last_one is NOT_GIVEN or last_one))

    def natives(self, at: datetime, id: UUID, price: Decimal, day: Day) -> str:
        return repr((at.isoformat(), id.int, price, day))

    def search(self, **keywords: Unpack[Filter]) -> str:
        return repr(keywords)

    def generics(self, page: Page[date], batch: Batch[date], tree: Tree) -> str:
        return repr((page, batch, tree))

    def partly_known(self, unknown: Missing[int], day: date | Missing, known: list[date]) -> str:
        return repr((unknown, known))

    @overload
    def when(self, kind: Literal["day"], value: date) -> str: ...
    @overload
    def when(self, kind: Literal["text"], value: str) -> str: ...
    def when(self, kind: str, value: object) -> str:
        return repr(value)

    @logged
    def decorated(self, start_day: date) -> str:
        return repr(start_day)

    @pydantic.validate_call
    def validated(self, page_size: pydantic.StrictInt) -> int:
        return page_size

    def documented(self, **keywords):
        """
        :param date start_day: The first day.
        """
        return repr(keywords)

    def with_options(self, options: dict | models.Options) -> str:
        return repr(options)

    def pet(self, body: models.Cat | models.Dog) -> list[object]:
        return [repr(body), body]

    def dogs(self, body: models.Dogs) -> list[object]:
        return [repr(body), body]

    def old(self, body: models.Old) -> list[object]:
        return [repr(body), body]

    def classes(self, box: models.Box, point: models.Point, plain: models.Plain) -> list[object]:
        return [repr((box, point, plain)), box]

    def crate(self, body: models.Crate) -> list[object]:
        return [body.packed_at.year, body.additional_properties]

    def one_of(self, body: generated.Pet) -> list[object]:
        return [repr(body.actual_instance), body]

    def open(self, body: generated.Open) -> list[object]:
        return [repr(body), body]

    def garment(self, body: generated.Garment) -> list[object]:
        return [repr(body), body]

    def oldest(self, body: generated.Oldest) -> list[object]:
        return [repr(body.days), body]

    def upload(self, file: bytes | tuple[str, bytes] | tuple[str, bytes, str]) -> str:
        return repr(file)

    def upload_open(self, file: IO[bytes]) -> str:
        return repr((file.name, file.read()))

    def upload_path(self, file: Path) -> str:
        return repr((file.name, file.read_bytes()))
