"""An SDK whose twin is in ../../node."""

import json
import os
import time
import uuid
from datetime import datetime
from typing import NotRequired, TypedDict
from urllib.parse import quote_plus, urlencode
from urllib.request import Request, urlopen

_SESSION = str(uuid.uuid4())
_FOUND = os.environ.get("SHOP_KEY", "") + "a file" * os.path.exists(os.path.expanduser("~/real-key-file"))


def _query(**values):
    # Differs: `True` for `true`.
    return "?" + urlencode({name: value for name, value in values.items() if value is not None})


class Line(TypedDict):
    item_id: int
    gift: NotRequired[bool]


class Items:
    def __init__(self, send):
        self._send = send

    def get(self, item_id: str, *, timeout: float | None = None):
        # Differs: `+` for a space.
        return self._send("GET", f"/items/{quote_plus(item_id)}")

    async def get_async(self, item_id: str):
        return self.get(item_id)

    def lookup(self, item_id: str):
        """(Deprecated)"""
        return self.get(item_id)

    def list(self, *, limit: int | None = None, in_stock: bool | None = None, extra_headers=None):
        return self._send("GET", "/items" + _query(limit=limit, in_stock=in_stock))

    def create(self, name: str, note: str | None = None, count: int | None = None):
        # Differs: no `colour`, `note` is never sent, and nor is a count of 0.
        return self._send("POST", "/items", {"name": name} | ({"count": count} if count else {}))

    def delete(self, id: int):
        return self._send("DELETE", f"/items/{id}")

    def move(self, to: str, away_from: str):
        return self._send("POST", "/moves", {"source": away_from, "target": to})

    def search(self, text: str | None = None):
        return self._send("GET", "/search" + _query(q=text))


class Orders:
    def __init__(self, send):
        self._send = send

    def list(self, paid: bool | None = None):
        return self._send("GET", "/orders" + _query(paid=paid))

    def wait_for(self, id: int):
        while not self._send("GET", f"/orders/{id}")["done"]:
            time.sleep(60)

    def place(self, lines: "tuple[Line, ...]", at: datetime):
        return self._send("POST", "/orders", {"lines": lines, "at": at.isoformat()})


class Client:
    def __init__(self, api_key: str, admin_key: str | None = None, base_url: str = "https://api.shop.test"):
        self._key, self._url = api_key, base_url
        self.items, self.orders = Items(self.request), Orders(self.request)

    def audit(self):
        # Differs: not the admin key.
        return self.request("GET", "/audit")

    def sign(self, text: str) -> str:
        return f"signed {text}"

    def request(self, method: str, path: str, body: object = None):
        headers = {
            "authorization": f"Bearer {self._key}",
            "content-type": "application/json",
            "user-agent": "shop-python/4.5.6",
            "x-request-id": str(uuid.uuid4()),
            "x-session": _SESSION,
            "x-found": f"[{_FOUND}]",
        }
        data = None if body is None else json.dumps(body).encode()
        with urlopen(Request(self._url + path, data, headers, method=method)) as reply:
            return json.load(reply)
