import json
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any
from urllib.parse import urlsplit

import algoliasearch
from algoliasearch.http.hosts import Host, HostsCollection
from sdk_parity import Half

NAMES = [module.name for module in iter_modules(algoliasearch.__path__) if module.name != "http"]
NOTES = json.loads(Path(__file__).with_name("python.json").read_text(encoding="utf-8"))


def connect(name: str, config: dict[str, Any]) -> object:
    title = name.title().replace("_", "")
    module = import_module(f"algoliasearch.{name}.client")
    settings = getattr(module, f"{title}Config")(config["app_id"], config["api_key"])
    url = urlsplit(config["base_url"])
    settings.hosts = HostsCollection([Host(url.netloc, url.scheme)])
    return getattr(module, f"{title}ClientSync").create_with_config(settings)


half = Half(
    client=lambda config: {name: partial(connect, name, config) for name in NAMES},
    unsupported=NOTES["unsupported"],
)
