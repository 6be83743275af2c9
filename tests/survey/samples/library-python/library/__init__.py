import json
from typing import Literal, TypedDict
from urllib.parse import quote
from urllib.request import Request, urlopen


def _send(method, path, data=None, headers=None):
    urlopen(Request(f"http://library.test{path}", data, headers or {}, method=method)).close()


class Label(TypedDict):
    title: str


class Shelf:
    def __init__(self, name: str):
        self._path = f"/shelves/{quote(name, safe='')}"

    def retrieve(self, depth: int):
        _send("GET", f"{self._path}?depth={depth}")

    def delete(self):
        _send("DELETE", f"{self._path}/all")

    def lock(self):
        _send("GET", f"{self._path}/lock")


class Shelves:
    def __getitem__(self, name: str) -> Shelf:
        return Shelf(name)

    def retrieve(self):
        _send("GET", "/shelves")


class Client:
    def __init__(self, api_key: str):
        self.shelves = Shelves()

    def tidy(self, mode: Literal["strict", "loose"] | None = None):
        _send("GET", "/tidy", headers={"x-mode": mode} if mode else {})

    def label(self, data: Label):
        body = f'--b\r\ncontent-disposition: form-data; name="data"\r\n\r\n{json.dumps(data)}\r\n--b--\r\n'
        _send("POST", "/labels", body.encode(), {"content-type": "multipart/form-data; boundary=b"})
