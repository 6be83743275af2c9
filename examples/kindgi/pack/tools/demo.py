"""One tool for each way in which a call can go."""

import asyncio
import os
import signal
import sys

from kindgi import tool
from pydantic import BaseModel


class Terms(BaseModel):
    a: int
    b: int = 1


class Sum(BaseModel):
    sum: int


class Name(BaseModel):
    name: str


class Found(BaseModel):
    value: str | None


@tool(id="demo.add", version="2.0.0")
def add(terms: Terms) -> Sum:
    """Adds two numbers."""
    return Sum(sum=terms.a + terms.b)


@tool(id="demo.throw")
def throw(given: Name) -> Found:
    """Always throws."""
    raise LookupError(f"no {given.name}")


@tool(id="demo.misreport", output=Sum)
def misreport(given: Name) -> dict[str, str]:
    """Returns what its own schema forbids."""
    return {"sum": given.name}


@tool(id="demo.variable")
def variable(given: Name) -> Found:
    """Reads an environment variable."""
    return Found(value=os.environ.get(given.name))


@tool(id="demo.wait")
async def wait(given: Name) -> Found:
    """Waits until the process gets SIGUSR1, so that a fixture decides how long the call is held."""
    released = asyncio.Event()
    asyncio.get_running_loop().add_signal_handler(signal.SIGUSR1, released.set)
    print(f"waiting: {given.name}", file=sys.stderr, flush=True)
    try:
        await released.wait()
    except asyncio.CancelledError:
        print(f"cancelled: {given.name}", file=sys.stderr, flush=True)
        raise
    return Found(value=given.name)
