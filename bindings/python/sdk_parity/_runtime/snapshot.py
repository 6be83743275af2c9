"""A crash ends a real process at once. Ours unwinds, so what its `finally` blocks write must be undone."""

from __future__ import annotations

from collections import deque
from typing import Any


class Snapshot:
    """What the dicts, lists and sets under `root` hold now."""

    def __init__(self, root: object) -> None:
        self._contents: dict[int, tuple[Any, list[Any]]] = {}
        pending = [root]
        while pending:
            each = pending.pop()
            if isinstance(each, dict | list | set | deque) and id(each) not in self._contents:
                self._contents[id(each)] = (each, list(each.items() if isinstance(each, dict) else each))
                pending += each.values() if isinstance(each, dict) else each

    def restore(self) -> None:
        for container, items in self._contents.values():
            container.clear()
            if isinstance(container, dict):
                # A `Counter` would count the pairs.
                container.update(dict(items))
            else:
                (container.update if isinstance(container, set) else container.extend)(items)
