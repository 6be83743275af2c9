"""Operations that run in pairs, and wait for each other between their requests."""

import asyncio
import queue
import threading

from clients import ASYNC, view
from sdk_parity import Half

barriers = {}
errands, answers = queue.SimpleQueue(), queue.SimpleQueue()


def meet(pair):
    if pair:
        barriers.setdefault(pair, threading.Barrier(2)).wait(30)


def run_errands():
    while True:
        answers.put(view(*errands.get()))


# Started at import, so what it sends cannot be traced to an operation.
threading.Thread(target=run_errands, daemon=True).start()


def untraced_view(*call):
    errands.put(call)
    return answers.get()


def steps(base, input):
    if input["calls"][0]["client"] in ASYNC:
        return async_steps(base, input)
    bodies = []
    for call in input["calls"]:
        meet(input["pair"])
        if call:
            bodies.append((untraced_view if call.get("untraced") else view)(base, call).get("body"))
    return bodies


async def async_steps(base, input):
    bodies = []
    for call in input["calls"]:
        await asyncio.to_thread(meet, input["pair"])
        bodies.append((await view(base, call)).get("body"))
    return bodies


half = Half(client=lambda config: config["base_url"], handlers={"steps": steps})
