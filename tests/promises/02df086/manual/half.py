import json
from urllib.request import urlopen

from sdk_parity import Half


# Import your SDK in its place.
class Shop:
    def __init__(self, url: str) -> None:
        self.url = url

    def get_item(self, id: str) -> object:
        with urlopen(f"{self.url}/items/{id}") as response:
            return json.load(response)


half = Half(
    client=lambda config: Shop(config["base_url"]),
    handlers={"get_item": lambda client, input: client.get_item(input["id"])},
)
