"""Keeps Python code off the network. On Linux the kernel refuses its sockets as well."""

from __future__ import annotations

import socket
import sys
from typing import Any, Callable

PRIVATE_NAMES = {"localhost": "127.0.0.1", "intranet.example": "10.0.0.1"}
PRIVATE_DOMAINS = (
    ".internal",
    ".local",
    ".home.arpa",
    ".metadata",
    ".metadata.goog",
    ".metadata.tencentyun.com",
    ".instance-data",
)
PUBLIC_ADDRESS = "1.2.3.4"


def block_sockets(note: Callable[[str], None] = lambda _: None) -> None:
    """`note` hears of each refusal, which the code itself may swallow."""

    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        # An event loop needs a pair of local sockets, which can still not connect.
        is_local = event == "socket.__new__" and arguments[1] == getattr(socket, "AF_UNIX", None)
        if event.startswith("socket.") and event != "socket.gethostname" and not is_local:
            note("opens a socket of its own" if event == "socket.__new__" else f"calls {event}")
            raise PermissionError("urldiff blocks sockets and look-ups")

    sys.addaudithook(refuse)


def looked_up(host: str | bytes | None) -> str:
    """The name that the C library would be asked for."""
    name = host.encode("idna") if isinstance(host, str) else host or b""
    return name.partition(b"\0")[0].decode("latin-1")


def address_in_table(host: str) -> str | None:
    name = host.lower()
    # Unlike a resolver, `inet_aton` stops at a space.
    if name.split() != [name]:
        return None
    for family in (socket.AF_INET6, socket.AF_INET):
        try:
            packed = socket.inet_pton(family, name) if family == socket.AF_INET6 else socket.inet_aton(name)
            return socket.inet_ntop(family, packed)
        except OSError:
            continue
    labels = name[:-1].split(".") if name.endswith(".") else name.split(".")
    if (
        not all(label.replace("-", "a").replace("_", "a").isalnum() for label in labels)
        or labels[-1].isdigit()
    ):
        return None
    if labels[-1] in ("localhost", "localdomain", "ip6-localhost", "ip6-loopback"):
        return PRIVATE_NAMES["localhost"]
    if ("." + ".".join(labels)).endswith(PRIVATE_DOMAINS):
        return PRIVATE_NAMES["intranet.example"]
    return PRIVATE_NAMES.get(".".join(labels), PUBLIC_ADDRESS)


def by_table(host: str | bytes | None) -> list[str]:
    address = address_in_table(looked_up(host))
    return [address] if address else []


def port_number(service: Any) -> int:
    """The C library keeps the low 16 bits."""
    text = service.decode() if isinstance(service, bytes) else str(service or 0)
    if text.isdigit() and int(text) < 2**31:
        return int(text) % 65536
    if text in ("http", "https"):
        return 80 if text == "http" else 443
    raise socket.gaierror(socket.EAI_SERVICE, "Servname not supported for ai_socktype")


def family_of(address: str) -> socket.AddressFamily:
    return socket.AF_INET6 if ":" in address else socket.AF_INET


def resolve_with(look_up: Callable[[str | bytes | None], list[str]]) -> None:
    def addresses(host: str | bytes | None, family: int) -> list[str]:
        found = [address for address in look_up(host) if family in (socket.AF_UNSPEC, family_of(address))]
        if not found:
            raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
        return found

    def getaddrinfo(host: str | bytes | None, port: Any, family: int = 0, *_: Any, **__: Any) -> list[Any]:
        number = port_number(port)
        places = [(it, number, 0, 0) if ":" in it else (it, number) for it in addresses(host, family)]
        return [(family_of(place[0]), socket.SOCK_STREAM, socket.IPPROTO_TCP, "", place) for place in places]

    vars(socket).update(
        getaddrinfo=getaddrinfo,
        gethostbyname=lambda host: addresses(host, socket.AF_INET)[0],
        gethostbyname_ex=lambda host: (host, [], addresses(host, socket.AF_INET)),
    )
