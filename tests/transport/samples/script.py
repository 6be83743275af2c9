"""Calls that try the edges of the reply script."""

import socket
import ssl
import subprocess
from concurrent.futures import ThreadPoolExecutor

from clients import view
from sdk_parity import Half


def get(base, path):
    return view(base, {"client": "urllib3", "path": path})


def parallel(base, paths):
    with ThreadPoolExecutor() as pool:
        return list(pool.map(lambda path: get(base, path)["body"], paths))


def retry_forever(base, _):
    while True:
        get(base, "/a")


def send_and_leave(_, text):
    with socket.create_connection(("api.test", 80)) as connection:
        connection.sendall(text.encode())


def upgrade_to_tls(_, text):
    plain = socket.create_connection(("api.test", 443))
    with ssl.create_default_context().wrap_socket(plain, server_hostname="api.test") as connection:
        connection.sendall(text.encode())
        return connection.makefile().readlines()[-1]


def curl(base, path):
    return subprocess.check_output(["curl", "-qsSLm3", "-HUser-Agent:", base + path], text=True)


half = Half(
    client=lambda config: config["base_url"],
    handlers={
        "statuses": lambda base, paths: [get(base, path)["status"] for path in paths],
        **{each.__name__: each for each in (parallel, retry_forever, send_and_leave, upgrade_to_tls, curl)},
    },
)
