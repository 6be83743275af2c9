import asyncio
import collections
import dataclasses
import enum
import inspect
import io
import math
from datetime import datetime, timezone
from decimal import Decimal

import pydantic
from sdk_parity import Half, snake_keys


class Point:
    def __init__(self):
        self.x, self._hidden = 1, 2


@dataclasses.dataclass
class Data:
    x: int


class Model(pydantic.BaseModel):
    given: int | None = None
    unset: int | None = None
    list: list


@dataclasses.dataclass(frozen=True)
class Tag:
    tagName: str


class Pages(pydantic.BaseModel):
    data: list
    rest: list


class Page(Pages):
    def __iter__(self):
        yield from self.data + self.rest


class AsyncPage(Pages):
    def __aiter__(self):
        return async_stream(*self.data, *self.rest)


@dataclasses.dataclass
class DataPage:
    data: list
    rest: list

    def __iter__(self):
        return iter(self.data + self.rest)


def endless_paths():
    lists = [[] for _ in range(30)]
    for each in lists:
        each += lists
    return lists[0]


class OwnForm:
    def to_dict(self):
        return {"x": 1}


class Colour(enum.Enum):
    RED = "red"


class Gone(Exception):
    def __init__(self):
        super().__init__("gone")
        self.status = 404


def cycle():
    value = {"a": []}
    value["a"].append(value)
    return value


def stream(*items):
    for item in items:
        if isinstance(item, Exception):
            raise item
        yield item


async def async_stream(*items):
    for item in stream(*items):
        yield item


def renamed(value):
    return snake_keys(value, keep=["user_data"])


CAMEL = {"itemId": 1, "subItems": [{"createdAt": None}], "userData": {"keepMe": {"andMe": 1}}}
VALUES = {
    "nothing": lambda: None,
    "scalars": lambda: (None, True, 1.0, Decimal("1.50"), 1e21, "é😀\u2028"),
    "big_integer": lambda: 2**64 + 1,
    "unset": lambda: Model(given=None, list=[None]),
    "bytes": lambda: [b"\0\xff", memoryview(b"\1\0\xff")[1:], io.BytesIO(b"\0\xff")],
    "dates": lambda: [
        datetime.fromisoformat("2024-01-02T04:04:10+01:00"),
        datetime(2024, 1, 2, 3, 4, 10, 120000, timezone.utc),
    ],
    "map": lambda: {"a": 1, 2: 3},
    "set": lambda: {"b", "a"},
    "keys": lambda: {"b": 1, "a": 2}.keys(),
    "instances": lambda: [Point(), Data(1), collections.namedtuple("Pair", "x")(1)],
    "own_form": OwnForm,
    "spelt_as_text": lambda: [pydantic.AnyUrl("http://a.test/b"), Colour.RED],
    "exception": Gone,
    "stream": lambda: stream(1, 2),
    "async_stream": lambda: async_stream(1, 2),
    "inner_streams": lambda: {"a": stream(1), "b": async_stream(2)},
    "broken_stream": lambda: stream(1, {"a": 2}, ValueError("cut")),
    "broken_async_stream": lambda: async_stream(1, {"a": 2}, ValueError("cut")),
    "snake": lambda: renamed(CAMEL),
    "snake_later": lambda: renamed(asyncio.sleep(0, CAMEL)),
    "snake_stream": lambda: renamed(async_stream(CAMEL)),
    "snake_set": lambda: renamed({Tag("b"), Tag("a")}),
    "exact_dates": lambda: [datetime(2024, 1, 2, 3, 4, 24, part, timezone.utc) for part in (100000, 123456)],
    "pagers": lambda: [Page(data=[1], rest=[2]), AsyncPage(data=[1], rest=[2]), DataPage([1], [2])],
    "snake_pager": lambda: renamed(AsyncPage(data=[CAMEL], rest=[])),
    "endless_paths": endless_paths,
    "nan": lambda: {"a/b": [math.nan]},
    "infinity": lambda: [-math.inf],
    "cycle": cycle,
    "function": lambda: {"a": cycle},
    "opaque": lambda: {"a": object()},
    "pending": lambda: {"a": asyncio.sleep(0)},
    "half_a_pair": lambda: ["\ud800"],
    "colliding_keys": lambda: {1: 1, "1": 2},
    "nan_in_stream": lambda: async_stream(1, math.nan),
    "colliding_snake": lambda: renamed({"list": [{"itemId": 1, "item_id": 2}]}),
}


def value(_client, _input, context):
    return VALUES[context.operation]()


def inputs(_, input):
    return {
        "bytes": isinstance(input["bytes"], bytes) and input["bytes"],
        "file": [input["file"].name, input["file"].content_type, input["file"]],
        "next": input["big"][0] + 1,
        "small": input["small"] + 1,
        "literal": input["literal"],
    }


async def async_client(_):
    return asyncio.get_running_loop()


async def async_value(loop, input, context):
    assert loop is asyncio.get_running_loop()
    result = value(loop, input, context)
    return await result if inspect.iscoroutine(result) else result


half = Half(lambda _: None, {"value": value, "inputs": inputs})
async_half = Half(async_client, {"value": async_value, "inputs": inputs}, name="python_async")
