"""Calls that take the short cut or must not, each with the number of real connections that it made."""

import os
import select
import socket
import ssl
import sys
import threading
import time

from clients import view
from sdk_parity import Half

connections = []
sys.addaudithook(lambda event, _: event == "socket.connect" and connections.append(event))
kept = []
TRICKS = {}


def trick(function):
    TRICKS[function.__name__] = function


def post(path):
    return f"POST {path} HTTP/1.1\r\nhost: api.test\r\ncontent-length: 2\r\n\r\nab".encode()


def having_sent(dial, data):
    sock = dial()
    sock.sendall(data)
    return sock


def read(sock):
    return sock.recv(4096).decode()


@trick
def twice(dial):
    with having_sent(dial, post("/1")) as sock:
        first = read(sock)
        sock.sendall(post("/2"))
        return [first, read(sock)]


@trick
def unread_and_closed(dial):
    with having_sent(dial, post("/1")):
        time.sleep(0.2)
    time.sleep(0.2)


@trick
def unread_and_dropped(dial):
    having_sent(dial, post("/1"))
    time.sleep(0.2)


@trick
def unread_and_kept(dial):
    kept.append(having_sent(dial, post("/1")))
    time.sleep(0.2)


@trick
def one_too_many(dial):
    kept.append(sock := having_sent(dial, post("/1")))
    read(sock)
    sock.sendall(post("/2"))
    time.sleep(0.2)


@trick
def unfinished(dial):
    kept.append(having_sent(dial, post("/1")[:-1]))
    time.sleep(0.2)


@trick
def overtaken(dial):
    with having_sent(dial, post("/1")) as first:
        time.sleep(0.2)
        with having_sent(dial, post("/2")) as second:
            return [read(second), read(first)]


@trick
def pipelined(dial):
    with having_sent(dial, post("/1") + post("/2")) as sock:
        time.sleep(0.2)
        text = read(sock)
        while text.count("HTTP/1.1") < 2:
            text += read(sock)
        return text


@trick
def selected(dial):
    with having_sent(dial, post("/1")) as sock:
        return [bool(select.select([sock], [], [], 5)[0]), read(sock)]


@trick
def silent_after_its_reply(dial):
    with having_sent(dial, post("/1")) as sock:
        return [read(sock), bool(select.select([sock], [], [], 0)[0])]


@trick
def in_sips(dial):
    with having_sent(dial, post("/1")) as sock:
        return [sock.recv(4).decode(), read(sock)]


@trick
def not_http(dial):
    with having_sent(dial, b"HELO\r\n\r\n") as sock:
        return read(sock)


@trick
def from_another_thread(dial):
    with dial() as sock:
        writer = threading.Timer(0.1, sock.sendall, [post("/1")])
        writer.start()
        # Two threads may not use one TLS connection at once.
        return read(sock) if type(sock).__name__ == "socket" else [writer.join(), read(sock)]


@trick
def late(dial):
    sock = having_sent(dial, post("/1"))
    threading.Timer(0.01, lambda: kept.append(having_sent(dial, post("/late")))).start()
    with sock:
        return read(sock)


@trick
def forked(dial):
    if child := os.fork():
        return os.waitstatus_to_exitcode(os.waitpid(child, 0)[1])
    try:
        read(having_sent(dial, post("/1")))
    except ConnectionRefusedError:
        os._exit(7)
    finally:
        os._exit(0)


def call(_, given):
    def dial():
        sock = socket.create_connection(("api.test", 443 if is_secure else 80), 5)
        return (
            ssl.create_default_context().wrap_socket(sock, server_hostname="api.test") if is_secure else sock
        )

    is_secure = given["base"].startswith("https")
    connections.clear()
    seen = TRICKS[given["trick"]](dial) if "trick" in given else view(given["base"], given)
    return {"seen": repr(seen), "sockets": len(connections)}


half = Half(client=lambda config: None, handlers={"call": call})
