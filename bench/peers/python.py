"""Usage: python.py LIBRARY TOOL WARM_UP MEASURED FOLDER, under turns.py.

Each peer checks method, URL, headers, body and result.
"""

import logging
import os
import re
import signal
import sys
from collections.abc import Iterator
from typing import Any

from half import HEADERS
from half import create as send

BASE = "http://api.test"
QUERY = {"dry": "true"}
TURN = 25
library, tool, warm_up, measured, folder = sys.argv[1:]
count = warm_up


def end_turn() -> None:
    signal.raise_signal(signal.SIGSTOP)


def create(base: str, item: dict[str, Any]) -> Any:
    if count == measured and item["id"] % TURN == 0:
        end_turn()
    return send(library, base, item)


def each() -> Iterator[tuple[str, dict[str, Any], dict[str, Any]]]:
    for number in range(int(count)):
        item = {"id": number, "name": f"item {number}", "tags": ["a", "b"], "price": 9.5}
        yield f"/items/{number}", item, {**item, "ok": True}


def sdk_parity() -> None:
    from sdk_parity import Half, verify

    verify(
        f"{folder}/{count}.json", Half(client=lambda config: config["base_url"], handlers={"create": create})
    )


def floor() -> None:
    for _, item, _ in each():
        create(os.environ["FLOOR_URL"], item)


def responses() -> None:
    from responses import RequestsMock, matchers

    with RequestsMock() as mock:
        for path, item, reply in each():
            match = [matchers.query_param_matcher(QUERY), matchers.header_matcher(HEADERS)]
            mock.post(BASE + path, json=reply, match=[*match, matchers.json_params_matcher(item)])
            assert create(BASE, item) == reply
            mock.reset()


def respx() -> None:
    from respx import mock

    with mock(assert_all_called=False) as router:
        for path, item, reply in each():
            router.post(BASE + path, params=QUERY, headers=HEADERS, json=item).respond(json=reply)
            assert create(BASE, item) == reply
            router.clear()
            router.reset()


def pytest_httpserver() -> None:
    from pytest_httpserver import HTTPServer

    logging.getLogger("werkzeug").setLevel(logging.ERROR)
    with HTTPServer(host="127.0.0.1") as server:
        for path, item, reply in each():
            expected = server.expect_oneshot_request(
                path, "POST", query_string=QUERY, headers=HEADERS, json=item
            )
            expected.respond_with_json(reply)
            assert create(server.url_for("").rstrip("/"), item) == reply
            server.check()
            server.clear()


def pact_python() -> None:
    from pact import Pact

    for path, item, reply in each():
        pact = Pact("sdk", "api")
        request = pact.upon_receiving(path).with_request("POST", path).with_query_parameters(QUERY)
        request.with_headers(HEADERS).with_body(item, "application/json")
        request.will_respond_with(200).with_body(reply, "application/json")
        with pact.serve(addr="127.0.0.1") as server:
            assert create(str(server.url), item) == reply


play = globals()[re.sub(r"\W+", "_", tool)]
play()
end_turn()
count = measured
play()
end_turn()
