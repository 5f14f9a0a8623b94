"""Keeps Python code off the network. On Linux the kernel refuses its sockets as well."""

from __future__ import annotations

import socket
import sys
from typing import Any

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


def block_sockets() -> None:
    def refuse(event: str, arguments: tuple[Any, ...]) -> None:
        # An event loop needs a pair of local sockets, which can still not connect.
        is_local = event == "socket.__new__" and arguments[1] == getattr(socket, "AF_UNIX", None)
        if event.startswith("socket.") and event != "socket.gethostname" and not is_local:
            raise PermissionError("urldiff blocks sockets and look-ups")

    sys.addaudithook(refuse)


def looked_up(host: str | bytes | None) -> str:
    """The name that the C library would be asked for."""
    name = host.encode("idna") if isinstance(host, str) else host or b""
    return name.partition(b"\0")[0].decode("latin-1")


def address_in_table(host: str | bytes | None) -> str:
    name = looked_up(host).lower()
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
        raise socket.gaierror(socket.EAI_NONAME, "Name or service not known")
    if labels[-1] in ("localhost", "localdomain", "ip6-localhost", "ip6-loopback"):
        return PRIVATE_NAMES["localhost"]
    if ("." + ".".join(labels)).endswith(PRIVATE_DOMAINS):
        return PRIVATE_NAMES["intranet.example"]
    return PRIVATE_NAMES.get(".".join(labels), PUBLIC_ADDRESS)


def resolve_by_table() -> None:
    def getaddrinfo(host: str | bytes | None, port: Any, *_: Any, **__: Any) -> list[Any]:
        address, number = address_in_table(host), port if isinstance(port, int) else 0
        if ":" in address:
            return [(socket.AF_INET6, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, number, 0, 0))]
        return [(socket.AF_INET, socket.SOCK_STREAM, socket.IPPROTO_TCP, "", (address, number))]

    def gethostbyname(host: str) -> str:
        if ":" in (address := address_in_table(host)):
            raise socket.gaierror(socket.EAI_FAMILY, "Address family for hostname not supported")
        return address

    vars(socket).update(
        getaddrinfo=getaddrinfo,
        gethostbyname=gethostbyname,
        gethostbyname_ex=lambda host: (host, [], [gethostbyname(host)]),
    )
