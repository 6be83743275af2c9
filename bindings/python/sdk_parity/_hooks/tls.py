"""Lets a steered client finish its TLS handshake with the loopback's throwaway certificate.

The client's own context is never changed, so it verifies real servers as before.
"""

import _ssl
import functools
import ssl
from collections.abc import Callable
from typing import Any

from .guard import is_active
from .patching import Hooks, original_class


class _MatchingCertificate:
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
    context: ssl.SSLContext = original_class("ssl", "SSLContext")(ssl.PROTOCOL_TLS_CLIENT)
    context.check_hostname = False
    # The usual setter never returns once truststore has replaced `ssl.SSLContext`.
    vars(_ssl._SSLContext)["verify_mode"].__set__(context, ssl.CERT_NONE)
    # Some systems put P-384 first, which costs each handshake several times as much.
    context.set_ecdh_curve("prime256v1")
    context.sslsocket_class = type("SSLSocket", (_MatchingCertificate, ssl.SSLSocket), {})
    context.sslobject_class = type("SSLObject", (_MatchingCertificate, ssl.SSLObject), {})
    return context


def _wrap(name: str, wrap: Callable[..., Any], context: object, *args: Any, **kwargs: Any) -> Any:
    side_at = 1 if name == "wrap_socket" else 2
    is_server = args[side_at] if len(args) > side_at else kwargs.get("server_side")
    if is_server or not is_active() or context is _loopback_context():
        return wrap(context, *args, **kwargs)
    # A session belongs to the context that made it.
    kwargs.pop("session", None)
    return getattr(_loopback_context(), name)(*args, **kwargs)


HOOKS: Hooks = {
    place: functools.partial(_wrap, place.rpartition(".")[2])
    for place in (
        "ssl:SSLContext.wrap_socket",
        "ssl:SSLContext.wrap_bio",
        "truststore:SSLContext.wrap_socket",
        "truststore:SSLContext.wrap_bio",
        "urllib3.contrib.pyopenssl:PyOpenSSLContext.wrap_socket",
    )
}
