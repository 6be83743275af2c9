"""A half: one language's client factory and handlers."""

from __future__ import annotations

import glob
import os
import sys
from collections.abc import Callable, Coroutine, Iterable, Mapping
from typing import TYPE_CHECKING, Any, Generic, Literal, TypedDict, TypeVar, overload

from ._context import Context
from ._native import ParityError

if TYPE_CHECKING:
    from typing_extensions import Unpack

Client = TypeVar("Client")


Factory = Callable[[dict[str, Any]], Client] | Callable[[dict[str, Any], Context], Client]
Handlers = Mapping[str, Callable[[Client, Any], object] | Callable[[Client, Any, Context], object]]


class _Options(TypedDict, total=False):
    name: str
    error: Callable[[Any], object] | None
    unsupported: Mapping[str, str] | None
    supports: Iterable[str]
    urls: Literal["steer", "rewrite"]


class Half(Generic[Client]):
    """The Python side of the gate. Each of its functions may be async.

    Args:
        client: Builds a fresh client for each operation, from its own copy of `config`, and from
            the context if it takes a second argument.
        handlers: By name, a function of `(client, input)` or `(client, input, context)` that makes
            the SDK call. It may return a value, or a stream to be collected. An operation with a
            `call` needs none.
        name: The name in reports, `known` and `$$by_half`.
        error: Turns what the SDK raised into JSON, for `expect.error`. Default `{"message": …}`.
        close: Runs after the handler. What it sends belongs to the operation.
        unsupported: Capabilities that this SDK lacks, each with its reason.
        supports: Capabilities that this SDK claims.
        urls: `"rewrite"` points each `*_url` in `config` at the loopback, for a client with
            sockets of its own.
    """

    # Apart, since a checker cannot tell from one union whether the awaitable is itself the client.
    @overload
    def __init__(
        self,
        client: Factory[Coroutine[Any, Any, Client]],
        handlers: Handlers[Client] | None = None,
        *,
        close: Callable[[Client], object] | None = None,
        **options: Unpack[_Options],
    ) -> None: ...

    @overload
    def __init__(
        self,
        client: Factory[Client],
        handlers: Handlers[Client] | None = None,
        *,
        close: Callable[[Client], object] | None = None,
        **options: Unpack[_Options],
    ) -> None: ...

    def __init__(
        self,
        client: Callable[..., object],
        handlers: Handlers[Client] | None = None,
        *,
        name: str = "python",
        error: Callable[[Any], object] | None = None,
        close: Callable[[Client], object] | None = None,
        unsupported: Mapping[str, str] | None = None,
        supports: Iterable[str] = (),
        urls: Literal["steer", "rewrite"] = "steer",
    ) -> None:
        _demand(callable(client), "`client` must be a function from the config to a client")
        handlers = {} if handlers is None else handlers
        _demand(isinstance(handlers, Mapping), "`handlers` must be a dict of functions")
        for key, handler in handlers.items():
            _demand(isinstance(key, str) and callable(handler), f"the handler `{key}` is not a function")
        for key, function in [("error", error), ("close", close)]:
            _demand(function is None or callable(function), f"`{key}` must be a function")
        _demand(isinstance(name, str) and name != "", "`name` must be a string")
        unsupported = {} if unsupported is None else unsupported
        _demand(
            isinstance(unsupported, Mapping) and all(isinstance(why, str) for why in unsupported.values()),
            '`unsupported` must give a reason for each capability, as in {"streaming": "why not"}',
        )
        _demand(not isinstance(supports, str), "`supports` must be a list of capabilities")
        _demand(urls in ("steer", "rewrite"), '`urls` must be "steer" or "rewrite"')
        self.client = client
        self.handlers = dict(handlers)
        self.name = name
        self.error = error
        self.close = close
        self.unsupported = dict(unsupported)
        self.supports = list(supports)
        self.urls = urls
        caller = sys._getframe(1)
        # `Half[Client](...)` is called through a frame of `typing`.
        if caller.f_globals.get("__name__") == "typing" and caller.f_back:
            caller = caller.f_back
        self._file = caller.f_code.co_filename
        self._globals = caller.f_globals

    def tests(self, fixtures: str | os.PathLike[str]) -> Callable[..., None]:
        """A pytest function with a case for each operation, and a last one for the half as a whole.

        Assign it to a name that starts with `test_`. `fixtures` is a file, a folder or a glob. A
        relative one starts from the current folder, or else from the calling file's.
        """
        from ._pytest import make_test

        path, caller = os.fspath(fixtures), os.path.dirname(sys._getframe(1).f_code.co_filename)

        def is_in(folder: str) -> bool:
            matches = glob.iglob(path, root_dir=folder or None, recursive=True)
            return os.path.exists(os.path.join(folder, path)) or any(matches)

        return make_test(self, os.path.join(caller, path) if not is_in("") and is_in(caller) else path)

    def _profile(self) -> dict[str, object]:
        return {
            "name": self.name,
            "handlers": list(self.handlers),
            "unsupported": self.unsupported,
            "supports": self.supports,
            "guarded": True,
            "calls_by_name": True,
            "describes_errors": self.error is not None,
        }


def _demand(holds: bool, message: str) -> None:
    if not holds:
        raise ParityError(f"this half cannot be used: {message}")
