from __future__ import annotations

import asyncio
from collections.abc import AsyncIterator, Awaitable, Iterator


class Orders:
    @staticmethod
    def count(order_state: str) -> str:
        return order_state

    @classmethod
    def name(cls) -> str:
        return cls.__name__


class Shelf:
    def __init__(self, uid: str) -> None:
        self._uid = uid

    def find(self, word: str) -> list[str]:
        return [self._uid, word]

    def pages(self) -> Iterator[int]:
        yield 1
        raise OSError("cut")


class Async:
    def __init__(self) -> None:
        self._loop = asyncio.get_running_loop()

    async def is_on_its_loop(self) -> bool:
        return asyncio.get_running_loop() is self._loop

    async def stream(self) -> AsyncIterator[int]:
        yield 1


class Tasks:
    def start(self) -> Awaitable[int]:
        return asyncio.ensure_future(asyncio.sleep(0, 7))
