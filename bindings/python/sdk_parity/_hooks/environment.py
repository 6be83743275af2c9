"""Gives an operation the environment variables that it asks for, and native clients a proxy that refuses."""

import functools
import os
import socket

Variables = dict[str, str | None]


def set_variables(variables: Variables) -> Variables:
    """None unsets a variable. Gives the values that they had."""
    before: Variables = {name: os.environ.pop(name, None) for name in variables}
    os.environ.update({name: value for name, value in variables.items() if value is not None})
    return before


def refuse_native_clients() -> None:
    """Native code and other programs see what `putenv` sets. The steered clients of Python do not."""
    proxy = "http://{}:{}".format(*_closed_port().getsockname())
    variables = {"no_proxy": "127.0.0.1"} | dict.fromkeys(["http_proxy", "https_proxy", "all_proxy"], proxy)
    for name, value in variables.items():
        os.putenv(name, value)
        os.putenv(name.upper(), value)


@functools.cache
def _closed_port() -> socket.socket:
    """It is kept and never listens, so that nothing else can."""
    held = socket.socket()
    held.bind(("127.0.0.1", 0))
    return held
