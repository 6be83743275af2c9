"""Each library is imported inside its operation, unless the test has imported it first."""

import asyncio
import os
import time

from sdk_parity import Half

RESOLVER = {"nameservers": ["127.0.0.1"], "udp_port": int(os.environ["PORT"])}


async def with_aiodns(url, _):
    import aiohttp

    assert aiohttp.DefaultResolver is aiohttp.AsyncResolver
    resolver = aiohttp.AsyncResolver(**RESOLVER)
    async with aiohttp.ClientSession(connector=aiohttp.TCPConnector(resolver=resolver)) as session:
        return await (await session.get(url)).json()


async def dns_query(*_):
    import aiodns

    await aiodns.DNSResolver(**RESOLVER).query_dns("api.test", "TXT")


def with_truststore(url, _):
    import httpx
    import requests
    import truststore

    truststore.inject_into_ssl()
    try:
        return [requests.get(url).json(), asyncio.run(httpx.AsyncClient().get(url)).json()]
    finally:
        truststore.extract_from_ssl()


def with_pyopenssl(url, _):
    import requests
    from urllib3.contrib import pyopenssl

    pyopenssl.inject_into_urllib3()
    try:
        return requests.get(url).json()
    finally:
        pyopenssl.extract_from_urllib3()


def with_uvloop(url, other):
    import httpx
    import uvloop

    async def both():
        return [(await httpx.AsyncClient().get(other or url)).json(), await with_aiodns(url, None)]

    return uvloop.run(both())


def with_trio(url, _):
    import httpx
    import trio

    async def get():
        began = trio.current_time()
        await trio.sleep(3600)
        async with httpx.AsyncClient() as client:
            return [(await client.get(url)).json(), round(trio.current_time() - began)]

    return trio.run(get)


def uuid7(*_):
    import uuid6

    return (uuid6.uuid7().int >> 80) - round(time.time() * 1000)


def gevent_socket(*_):
    import gevent.socket

    gevent.socket.create_connection(("127.0.0.1", RESOLVER["udp_port"]))


def gevent_patch(*_):
    from gevent import monkey

    monkey.patch_all()


HANDLERS = [with_aiodns, dns_query, with_truststore, with_pyopenssl, with_uvloop, with_trio, uuid7]
half = Half(
    client=lambda config: config["base_url"] + "/a",
    handlers={each.__name__: each for each in [*HANDLERS, gevent_socket, gevent_patch]},
)
