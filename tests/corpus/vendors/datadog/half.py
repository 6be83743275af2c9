import json
from functools import partial
from importlib import import_module
from pathlib import Path
from pkgutil import iter_modules
from typing import Any

from datadog_api_client import ApiClient, Configuration
from sdk_parity import Half

NOTES = json.loads(Path(__file__).with_name("python.json").read_text(encoding="utf-8"))
MODULES = {
    f"{version}_{module.name.removesuffix('_api')}": f"datadog_api_client.{version}.api.{module.name}"
    for version in ("v1", "v2")
    for module in iter_modules(import_module(f"datadog_api_client.{version}.api").__path__)
}


def connect(module: str, config: dict[str, Any]) -> object:
    keys = {"apiKeyAuth": config["api_key"], "appKeyAuth": config["app_key"]}
    settings = Configuration(host=config["base_url"], api_key=keys)
    settings.unstable_operations.values = dict.fromkeys(settings.unstable_operations.values, True)
    (api,) = (own for own in vars(import_module(module)).values() if getattr(own, "__module__", "") == module)
    return api(ApiClient(settings))


half = Half(
    client=lambda config: {name: partial(connect, module, config) for name, module in MODULES.items()},
    error=lambda error: {"status": getattr(error, "status", None)},
    unsupported=NOTES["unsupported"],
)
