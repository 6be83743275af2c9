import json
import urllib.request
from urllib.request import urlopen as kept_urlopen  # noqa: F401


class Sdk:
    def __init__(self, config):
        self.url = f"{config['base_url']}/a"

    def read(self, **options):
        with urllib.request.urlopen(urllib.request.Request(self.url, **options)) as response:
            return json.load(response)

    def send(self, **options):
        self.read(**options)

    def find(self, id):
        if not isinstance(id, str):
            raise TypeError("id must be a string")
