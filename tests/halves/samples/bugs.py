import asyncio
import json

import import_hook  # noqa: F401
import other_handlers
from sdk import Sdk
from sdk_parity import Half


def fail(message):
    raise ValueError(message)


def make_client(config):
    client = Sdk(config)
    client.case = config.get("case")
    return fail("no client") if client.case == "factory_throws" else client


async def misspelt_method_after_await(client, _):
    await asyncio.sleep(0)
    client.fnid("a")


def misspelt_import(*_):
    import skd  # noqa: F401


def bug_in_stream(client, _):
    yield 1
    yield client.fnid("a")


def failed_assertion(_, input):
    assert input


async def sdk_type_error_async(client, _):
    client.find(1)


half = Half(
    client=make_client,
    error=lambda error: fail("no description") if str(error) == "undescribable" else {"message": str(error)},
    close=lambda client: client.case == "close_throws" and fail("not closed"),
    handlers={
        "misspelt_name": lambda *_: cleint.find("a"),  # noqa: F821
        "misspelt_method": lambda client, _: client.fnid("a"),
        "misspelt_method_after_await": misspelt_method_after_await,
        "misspelt_input": lambda client, input: client.find(input["di"]),
        "misspelt_import": misspelt_import,
        "wrong_call": lambda client, _: client.find(di="a"),
        "wrong_call_of_standard_library": lambda _, input: json.loads(input),
        "bug_in_stream": bug_in_stream,
        "failed_assertion": failed_assertion,
        "bug_in_other_file": other_handlers.bug_in_other_file,
        "bug_in_bound_handler": other_handlers.bug_in_bound_handler,
        "factory_throws": lambda client, _: client.find(1),
        "error_throws": lambda *_: fail("undescribable"),
        "close_throws": lambda client, _: client.find(1),
        "sdk_type_error": lambda client, _: client.find(1),
        "sdk_type_error_async": sdk_type_error_async,
        "handler_throws_on_purpose": lambda *_: fail("on purpose"),
        "reset": lambda client, _: client.send(),
    },
)
