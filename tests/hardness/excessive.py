"""A half that goes past the limit which each operation is named after."""

import contextlib
import gzip
import json
import socket
import sys

MIB = 1 << 20


def post(port, headers="", body=b"", length=None):
    head = f"POST / HTTP/1.1\r\n{headers}content-length: {length or len(body)}\r\n\r\n"
    with contextlib.suppress(OSError), socket.create_connection(("127.0.0.1", port)) as connection:
        connection.sendall(head.encode() + body)
        connection.recv(1000)


def retry_for_ever(port):
    while True:
        post(port, body=b"[]")


def write_for_ever(_):
    while True:
        sys.stdout.buffer.write(b"x" * MIB)


EXCESSES = {
    "long head": lambda port: post(port, f"a: {'x' * MIB}\r\n"),
    "many headers": lambda port: post(port, "a: b\r\n" * 1000),
    "large body": lambda port: post(port, length=1 << 40),
    "deep body": lambda port: post(port, body=b"[" * MIB),
    "bomb": lambda port: post(port, "content-encoding: gzip\r\n", gzip.compress(bytes(MIB)) * 4096),
    "retry loop": retry_for_ever,
    "long line": write_for_ever,
}

print(json.dumps({"hello": {"protocol": 1, "half": {"handlers": ["do"]}}}), flush=True)
for line in sys.stdin:
    job = json.loads(line)["run"]
    EXCESSES[job["operation"]](int(job["config"]["base_url"].rpartition(":")[2]))
    print(json.dumps({"done": {"id": job["id"], "result": None}}), flush=True)
