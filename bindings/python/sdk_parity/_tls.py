"""Lets a steered client finish its TLS handshake with the loopback's throwaway certificate.

The client's own context is never changed, so it verifies real servers as before.
"""

import functools
import ssl
from collections.abc import Callable
from typing import Any

from . import _short_cut
from ._patching import hook_into
from ._sockets import hooked_send, is_active


class _Vouching:
    """Some clients check the certificate's names themselves, after the handshake."""

    server_hostname: str | None

    def getpeercert(self, binary_form: bool = False) -> Any:
        if binary_form:
            return super().getpeercert(True)  # type: ignore[misc]
        host = self.server_hostname or ""
        is_address = ":" in host or host.replace(".", "").isdigit()
        return {"subjectAltName": (("IP Address" if is_address else "DNS", host),)}


@functools.cache
def _loopback_context() -> ssl.SSLContext:
    # Within an operation every connection goes to this very process, or is refused.
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    context.verify_mode = ssl.CERT_NONE
    # Some systems put P-384 first, which costs each handshake several times as much.
    context.set_ecdh_curve("prime256v1")
    context.sslsocket_class = type("SSLSocket", (_Vouching, ssl.SSLSocket), {})
    context.sslobject_class = type("SSLObject", (_Vouching, ssl.SSLObject), {})
    return context


def install() -> None:
    hook_into(ssl.SSLContext, "wrap_socket", functools.partial(_wrap, 1))
    hook_into(ssl.SSLContext, "wrap_bio", functools.partial(_wrap, 2))
    hook_into(ssl.SSLSocket, "send", hooked_send)
    hook_into(ssl.SSLSocket, "write", hooked_send)


def _wrap(side_at: int, wrap: Callable[..., Any], context: ssl.SSLContext, *args: Any, **kwargs: Any) -> Any:
    is_server = args[side_at] if len(args) > side_at else kwargs.get("server_side")
    if is_server or not is_active():
        return wrap(context, *args, **kwargs)
    # A session belongs to the context that made it.
    kwargs.pop("session", None)
    carrier = args[0] if args else kwargs.get("sock")
    return _short_cut.secure(carrier, lambda: wrap(_loopback_context(), *args, **kwargs))
