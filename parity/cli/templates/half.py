import json
from urllib.parse import quote
from urllib.request import Request, urlopen

from sdk_parity import Half


class Client:
    """Stands in for your SDK. Import the real one, and delete this."""

    def __init__(self, base_url: str, api_key: str) -> None:
        self.base_url = base_url
        self.headers = {"authorization": f"Bearer {api_key}"}

    def get_item(self, id: str) -> object:
        return self.get(f"/items/{quote(id, safe='')}")

    def list_items(self, in_stock: bool) -> object:
        return self.get(f"/items?in_stock={json.dumps(in_stock)}")

    def get(self, path: str) -> object:
        with urlopen(Request(self.base_url + path, headers=self.headers)) as reply:
            return json.load(reply)


half = Half(
    client=lambda config: Client(config["base_url"], config["api_key"]),
    error=lambda error: {"status": getattr(error, "code", None)},
)
