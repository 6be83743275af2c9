"""An SDK that keeps every ready contract, unless `config.flaw` names a way to break one."""

import json
import random
import time
import uuid
from email.utils import parsedate_to_datetime

import urllib3
from sdk_parity import Half

CODES = {400: "bad_request", 401: "unauthorized", 404: "not_found"}


class ShopError(Exception):
    def __init__(self, code, message=""):
        super().__init__(message or code)
        self.code = code


class Shop:
    def __init__(self, config):
        self.config, self.flaw = config, config["flaw"]

    def order(self, item, cancelled):
        if item == "" and self.flaw != "sends_invalid_input":
            raise ShopError("invalid")
        if self.config.get("read_only") and self.flaw != "sends_when_denied":
            raise ShopError("denied")
        key, attempt = uuid.uuid4(), 1
        while not cancelled.is_set() or self.flaw == "ignores_cancellation":
            headers = {"authorization": self.config["api_key"], "idempotency-key": str(key)}
            url = f"{self.config['base_url']}/orders"
            response = urllib3.request("POST", url, json={"item": item}, headers=headers, retries=False)
            body = json.loads(response.data)
            if response.status == 200:
                return body
            again = response.status in (429, 503, *([400] if self.flaw == "retries_a_400" else []))
            if not again or attempt == (4 if self.flaw == "one_attempt_too_many" else 3):
                raise self.error(response.status, body["message"])
            time.sleep(
                self.pause(response.headers.get("retry-after", "")) or attempt / 2 + random.random() / 10
            )
            key, attempt = uuid.uuid4() if self.flaw == "changes_its_key" else key, attempt + 1
        raise ShopError("cancelled")

    def pause(self, header):
        if header.isdigit():
            return self.flaw != "ignores_seconds" and int(header)
        return (
            header
            and self.flaw != "ignores_dates"
            and parsedate_to_datetime(header).timestamp() - time.time()
        )

    def error(self, status, message):
        is_guessed = self.flaw == "takes_code_from_wording" and message != "not found"
        error = ShopError("unknown" if is_guessed else CODES.get(status, "unavailable"), message)
        if self.flaw == "leaks_its_key":
            error.request = {"key": self.config["api_key"]}
        return error


half = Half(
    client=Shop,
    error=lambda error: {"code": error.code},
    handlers={"order": lambda shop, input, context: shop.order(input["item"], context.cancelled)},
)
