"""What a function of the half is, and which arguments it takes."""

import inspect
from collections.abc import Awaitable, Callable
from types import CodeType, FunctionType, GeneratorType
from typing import TypeGuard


def is_awaitable(value: object) -> TypeGuard[Awaitable[object]]:
    """`inspect` is slow to say no."""
    return (type(value) is GeneratorType or hasattr(value.__class__, "__await__")) and inspect.isawaitable(
        value
    )


def _plain_code(function: object) -> CodeType | None:
    """Of a function that nothing wraps or marks. It tells as much as `inspect`, at a fraction of the cost."""
    return function.__code__ if type(function) is FunctionType and not vars(function) else None


def is_async(function: object) -> bool:
    if code := _plain_code(function):
        return bool(code.co_flags & (inspect.CO_COROUTINE | inspect.CO_ASYNC_GENERATOR))
    return inspect.iscoroutinefunction(function) or inspect.isasyncgenfunction(function)


def takes_context(function: Callable[..., object], position: int) -> bool:
    """A parameter with a default is the function's own, as in `lambda c, i, name=name`."""
    code = _plain_code(function)
    if code and code.co_argcount <= position and not code.co_flags & inspect.CO_VARARGS:
        return False
    try:
        parameters = list(inspect.signature(function).parameters.values())[: position + 1]
    except (TypeError, ValueError):
        return False
    if any(parameter.kind == parameter.VAR_POSITIONAL for parameter in parameters):
        # A client factory may be an SDK's own class, whose `*args` are not for the context.
        return position > 1
    own = parameters[position] if len(parameters) > position else None
    if own is None or own.kind in (own.KEYWORD_ONLY, own.VAR_KEYWORD):
        return False
    return own.default is own.empty or own.name in ("context", "ctx")
