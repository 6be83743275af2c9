import shop
from sdk_parity import Half
from shop.client import Client
from shop.resources import Async, Tasks

half = Half(
    client=lambda config: {"client": Client(), "module": shop, "async": lambda: Async(), "tasks": Tasks()},
    error=lambda error: type(error).__name__,
)
