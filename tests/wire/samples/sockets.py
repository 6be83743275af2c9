"""Acts out its input with each Python client, and returns what it heard."""

import re

import websocket
import websockets
import websockets.sync.client
from sdk_parity import Half

ABNORMAL = 1006


def protocols(input):
    return [input["protocol"]] if "protocol" in input else None


def with_websockets(config, input):
    heard = []
    with websockets.sync.client.connect(
        f"{config['base_url']}/chat", subprotocols=protocols(input)
    ) as socket:
        for action, value in input["actions"]:
            if action in ("send", "bytes"):
                socket.send(value if action == "send" else value.encode())
            elif action == "ping":
                socket.ping().wait()
            elif action == "close":
                socket.close(value, "bye")
            else:
                try:
                    heard.append(socket.recv())
                except websockets.ConnectionClosed as closed:
                    heard.append(closed.rcvd.code if closed.rcvd else ABNORMAL)
    return heard


async def with_websockets_async(config, input):
    heard = []
    async with websockets.connect(f"{config['base_url']}/chat", subprotocols=protocols(input)) as socket:
        for action, value in input["actions"]:
            if action in ("send", "bytes"):
                await socket.send(value if action == "send" else value.encode())
            elif action == "ping":
                await (await socket.ping())
            elif action == "close":
                await socket.close(value, "bye")
            else:
                try:
                    heard.append(await socket.recv())
                except websockets.ConnectionClosed as closed:
                    heard.append(closed.rcvd.code if closed.rcvd else ABNORMAL)
    return heard


def with_websocket_client(config, input):
    socket, heard = (
        websocket.create_connection(f"{config['base_url']}/chat", subprotocols=protocols(input)),
        [],
    )
    for action, value in input["actions"]:
        if action in ("send", "bytes"):
            (socket.send if action == "send" else socket.send_binary)(value)
        elif action == "ping":
            socket.ping()
        elif action == "close":
            socket.close(value, b"bye")
        elif action == "receive":
            heard.append(socket.recv())
        else:
            try:
                heard.append(int.from_bytes(socket.recv_data()[1][:2], "big"))
            except websocket.WebSocketConnectionClosedException:
                heard.append(ABNORMAL)
    return heard


def half_of(name, talk, **options):
    def describe(error):
        return {"status": int(re.findall(r"\d{3}", str(error))[0])}

    return Half(name=name, client=lambda config: config, error=describe, handlers={"talk": talk}, **options)


sync = half_of("websockets", with_websockets)
asynchronous = half_of("websockets-async", with_websockets_async)
client = half_of("websocket-client", with_websocket_client)
rewritten = half_of("rewritten", with_websocket_client, urls="rewrite")
