"""A shared session, on a loop that is still busy when the next operation arrives."""

import asyncio
import functools
import time

import aiohttp
from sdk_parity import Half

session = functools.cache(aiohttp.ClientSession)


async def post(base, _):
    async with session().post(f"{base}/a", data=b"1") as reply:
        text = await reply.text()
    loop = asyncio.get_running_loop()
    # After the turns in which the result is handed over.
    loop.call_soon(loop.call_soon, loop.call_soon, time.sleep, 0.05)
    return text


half = Half(client=lambda config: config["base_url"], handlers={"post": post})
