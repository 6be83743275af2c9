"""An SDK that keeps state. In the half whose environment has FLAWED, it has the flaw that `config` names."""

import json
import os
import time
from http.client import HTTPConnection
from urllib.parse import urlsplit

from sdk_parity import Half


class Session:
    def __init__(self, config):
        self.flaw = config.get("flaw") if os.environ.get("FLAWED") or config.get("in_both") else None
        self.base, self.key = urlsplit(config["base_url"]), config["api_key"]
        self.options, self.renew_at = {}, 0

    def send(self, method, path, headers, host=None):
        port = None if self.flaw == "drops_port" or host else self.base.port
        connection = HTTPConnection(host or self.base.hostname, port)
        connection.request(method, ("" if host else self.base.path.rstrip("/")) + path, headers=headers)
        reply = connection.getresponse()
        text, target = reply.read(), urlsplit(reply.getheader("location", ""))
        if reply.status in (302, 307) and target.hostname:
            return self.send(method, target.path, headers if self.flaw == "follows" else {}, target.hostname)
        if reply.status >= 300:
            raise OSError(reply.status)
        return text.decode("latin-1")

    def get(self, input):
        self.options = (self.options if self.flaw == "remembers" else {}) | {
            f"x-{name}": json.dumps(input[name]) for name in ["team"] if name in input
        }
        self.send("GET", "/items", {"x-shop": self.key, **self.options})

    def log_in_and_get(self, input):
        if time.time() >= self.renew_at:
            self.send("POST", "/token", {})
            self.renew_at = time.time() + (600 if self.flaw == "renews_late" else 540)
        self.get(input)


half = Half(client=Session, handlers={"get": Session.get, "log_in_and_get": Session.log_in_and_get})
