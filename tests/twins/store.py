"""A small SDK that agrees with store.mjs on everything, but for the flaw that `config` asks for."""

import json
import os
import time
import uuid
from http.client import HTTPConnection, HTTPException
from urllib.parse import quote, urlencode

from sdk_parity import Half


class StoreError(Exception):
    pass


class Store:
    def __init__(self, config):
        self.flaw = config.get("flaw")

    def request(self, method, target, body=None, attempts=2):
        connection = HTTPConnection("api.test", timeout=60)
        names = ["x-request-id", "x-retry-id"] if attempts == 1 else ["x-request-id"]
        try:
            connection.request(method, target, body, {name: str(uuid.uuid4()) for name in names})
            reply = connection.getresponse()
            text = reply.read().decode()
        except (OSError, HTTPException) as error:
            if self.flaw == "resends" and attempts > 1:
                return self.request(method, target, body, attempts - 1)
            raise StoreError("transport") from error
        finally:
            connection.close()
        if reply.status == 429 and attempts > 1:
            asked = reply.getheader("retry-after", "")
            time.sleep(int(asked) if asked.isdigit() and self.flaw != "own_pace" else 5)
            return self.request(method, target, body, attempts - 1)
        if reply.status >= 300 and not (self.flaw == "trusts_403" and reply.status == 403):
            raise StoreError(reply.status)
        return text

    def get(self, id):
        if id in ("", ".", ".."):
            raise StoreError("bad id")
        if self.flaw == "fragile" and id == "café":
            os._exit(3)
        while self.flaw == "fragile" and id == "a b":
            pass
        return self.request("GET", "/items/" + quote(id, safe="/?" if self.flaw == "unescaped" else ""))

    def find(self, limit, text):
        query = {"limit": limit, "text": text}
        if (self.flaw == "drops_zero" and not limit) or (self.flaw == "pair" and not limit and not text):
            del query["limit"]
        if self.flaw == "local_time":
            query["offset"] = time.timezone
        return self.request("GET", "/items?" + urlencode({"offset": 0, **query}))

    def put(self, tags):
        return self.request("PUT", "/tags", json.dumps(tags[:100] if self.flaw == "batches" else tags))

    def watch(self):
        text = self.request("GET", "/events")
        return text.splitlines() if self.flaw == "splitlines" else text.removesuffix("\n").split("\n")


half = Half(
    client=Store,
    handlers={
        "get": lambda store, input: store.get(input["id"]),
        "find": lambda store, input: store.find(input["limit"], input["text"]),
        "put": lambda store, input: store.put(input["tags"]),
        "watch": lambda store, input: [line.strip("\r") for line in store.watch() if line.strip("\r")],
    },
)
