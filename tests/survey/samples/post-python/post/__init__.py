import json
import uuid
from dataclasses import dataclass
from types import SimpleNamespace
from typing import Literal, TypedDict
from urllib.parse import quote, urlencode
from urllib.request import Request, urlopen


def _send(method, path, data=None, headers=None):
    with urlopen(Request(f"http://post.test{path}", data, headers or {}, method=method)) as reply:
        return json.load(reply)


def _json(path, **body):
    given = {key: value for key, value in body.items() if value is not None}
    _send("POST", path, json.dumps(given).encode(), {"content-type": "application/json"})


class Rotation(TypedDict, total=False):
    days: int


class Block(TypedDict):
    kind: str


@dataclass
class Settings:
    api_key: str = ""


class _AnyName(type):
    def __getattr__(cls, name):
        if name.startswith("__"):
            raise AttributeError(name)
        return cls(name.lower())


class Region(metaclass=_AnyName):
    """An open enum, which has every attribute that a model could be known by."""

    def __init__(self, value: str):
        self.value = value


class Address:
    def host(self): ...

    def port(self): ...

    def path(self): ...

    def change(self):
        raise TypeError("an address is fixed")


class Files:
    def list(self, box: str):
        _send("GET", _send("GET", f"/boxes/{quote(box, safe='')}").get("files", "/nowhere"))


class Desk:
    def __init__(self, city: str, floor: int):
        self._place = {"city": city, "floor": floor}

    def ring(self):
        _json("/ring", **self._place)


class ListStamps:
    def __init__(self, after: str):
        self._after = after

    def parameters(self):
        return {"after": self._after}


class Route:
    def __init__(self, id: str, region: str):
        self._path = f"/routes/{quote(id, safe='')}?region={region}"

    def walk(self):
        _send("GET", self._path)


class Runs:
    def attach(self, request: Request): ...


class Client:
    def __init__(
        self,
        settings: Settings | None = None,
        api_key: str = "",
        auth_token: str = "",
        region: Region | None = None,
    ):
        assert api_key and not (settings or auth_token), "give one key"
        self.address = Address()
        self.files = Files()
        self.old = SimpleNamespace(mail=SimpleNamespace(runs=Runs()))

    def do_request(self, request: Request): ...

    def rotate(self, secret_rotation: Rotation):
        _json("/rotate", **secret_rotation)

    def rename(self, id: str, title: str | None = None, note: str | None = None):
        _json("/rename", id=id, title=title, note=note)

    def search(self, search_filter: str | None = None, **kwargs):
        assert not kwargs, "unknown arguments"
        _json("/search", filter=search_filter)

    def ping(self, **kwargs):
        _json("/ping", **kwargs)

    def letter(self, id: str):
        _send("GET", f"/letters/{quote(id, safe='/?#')}")

    def cancel(self, id: str):
        _send("GET", f"/letters/{quote(id, safe='/?#')}/cancel")

    def stamp(self, id: str):
        _json(f"/stamps/{quote(id, safe='')}", id=id)

    def sign(self, name: str):
        _json(f"/signs/{quote(name, safe='')}", name=name)

    def greet(self, text: str, title: str | None = None):
        _json("/greet", text=text, title=title)

    def wave(self, name: str, words: str):
        _json("/wave", name=name, words=words)

    def layout(self, blocks: list[Block]):
        body = urlencode({"blocks": json.dumps(blocks)}).encode()
        _send("POST", "/layout", body, {"content-type": "application/x-www-form-urlencoded"})

    def trace(self, step: str | None = None, label: str | None = None):
        _json("/trace", step=step, label=label, trace=uuid.uuid4().hex)

    def list_stamps(self, operation: ListStamps | None = None):
        _json("/stamps", **(operation.parameters() if operation else {}))

    def weigh(self, unit: str | None = None, exact: bool | None = None):
        _json("/weigh", unit=unit, exact=exact, rounds=None if unit is exact is None else False)

    def draft(self, id: str):
        _send("GET", f"/drafts/{quote(id, safe='')}")

    def folder(self, name: str):
        _send("GET", f"/folders/{quote(name, safe='')}")

    def print(self, image: str | None = None, includes=None):
        assert includes is None or isinstance(includes, list), "give a list"
        _json("/print", image=image, include=includes)

    def tag(self, client_name: str = ""):
        _send("GET", "/tag", headers={"x-sdk-name": "python"})

    def pick(self, maker: Literal["postjs", ""] = ""):
        _send("GET", f"/pick?maker={maker}" if maker else "/pick", headers={"x-sdk-name": "python"})

    def watch(self, limit: int = 0):
        _send("GET", f"/watch?limit={limit}" if limit else "/watch")

    def parcel(self, name: str, version: str = ""):
        _send("GET", f"/parcels/{quote(name, safe='')}{version and '@'}{version}")

    def route(self, id: str, region: str) -> Route:
        return Route(id, region)

    def browse(self):
        _send("GET", "/browse")

    def send_big_parcel_now(self, parcel: Request): ...

    def box(self, box: str, box_name: str = ""):
        _send("GET", f"/boxes/{quote(box_name or box, safe='')}")

    def desk(self, city: str, floor: int) -> Desk:
        return Desk(city, floor)
