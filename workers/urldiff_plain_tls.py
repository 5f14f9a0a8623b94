"""Takes TLS out, since the network in memory has nothing to hide. Every certificate fits."""

from __future__ import annotations

import ssl
from typing import Any


class Session:
    """What a client asks of an `SSLObject`."""

    def __init__(
        self, context: ssl.SSLContext, name: str | bytes | None, incoming: Any, outgoing: Any
    ) -> None:
        self.context, self.incoming, self.outgoing = context, incoming, outgoing
        self.server_hostname = name.decode() if isinstance(name, bytes) else name

    def getpeercert(self, binary_form: bool = False) -> Any:
        return b"" if binary_form else {"subjectAltName": (("DNS", self.server_hostname or "a.example"),)}

    def version(self) -> str:
        return "TLSv1.3"

    def nothing(self, *_: Any) -> None:
        pass

    do_handshake = unwrap = cipher = compression = shared_ciphers = get_channel_binding = nothing
    selected_alpn_protocol = nothing

    def pending(self) -> int:
        return 0

    def write(self, data: bytes) -> int:
        return int(self.outgoing.write(data))

    def read(self, length: int = 1024, buffer: Any = None) -> Any:
        data = self.incoming.read(length)
        if not data and not self.incoming.eof:
            raise ssl.SSLWantReadError(ssl.SSL_ERROR_WANT_READ, "nothing has come yet")
        if buffer is None:
            return data
        buffer[: len(data)] = data
        return len(data)


def wrap_socket(context: ssl.SSLContext, sock: Any, *_: Any, server_hostname: Any = None, **__: Any) -> Any:
    session = Session(context, server_hostname, None, None)
    names = ("getpeercert", "version", "do_handshake", "cipher", "selected_alpn_protocol", "pending")
    vars(sock).update({name: getattr(session, name) for name in names}, _sslobj=session)
    return sock


def wrap_bio(
    context: ssl.SSLContext,
    incoming: Any,
    outgoing: Any,
    server_side: bool = False,
    server_hostname: Any = None,
    session: Any = None,
) -> Session:
    return Session(context, server_hostname, incoming, outgoing)


def leave_tls_out() -> None:
    # To read the trusted certificates would take most of the time.
    unread = ("load_verify_locations", "load_default_certs", "set_default_verify_paths")
    methods: dict[str, Any] = dict.fromkeys(unread, lambda *_, **__: None)
    for name, method in dict(methods, wrap_socket=wrap_socket, wrap_bio=wrap_bio).items():
        setattr(ssl.SSLContext, name, method)
