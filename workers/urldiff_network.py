"""A network in memory. One hook at the socket serves every HTTP library, and notes each look-up, dial and reply."""

from __future__ import annotations

import errno
import ipaddress
import socket
from typing import Any

from urldiff_offline import PUBLIC_ADDRESS, address_in_table, looked_up, resolve_with
from urldiff_plain_tls import leave_tls_out

RealSocket = socket.socket
socket_pair = vars(socket)["_socket"].socketpair


class Network:
    def __init__(self) -> None:
        # Each public name has an address of its own, so that a dial tells the name even from a cache.
        self.addresses: dict[str, str] = {}
        self.names: dict[str, str] = {}
        self.begin({})

    def begin(self, script: dict[str, Any]) -> None:
        """The script says what is unusual in one fetch: the answers for a name, and the redirects."""
        self.script = script
        self.answers: list[list[str]] = list(script.get("answers", []))
        self.redirects: list[str] = list(script.get("redirects", []))
        self.steps: list[dict[str, Any]] = []

    def look_up(self, host: str | bytes | None) -> list[str]:
        name = looked_up(host)
        if self.answers and name.lower().rstrip(".") == self.script["name"]:
            addresses = self.answers.pop(0) if len(self.answers) > 1 else self.answers[0]
        else:
            addresses = self.usual_answer(name)
        if addresses != [name]:
            self.steps.append({"step": "look-up", "name": name, "addresses": addresses})
        return addresses

    def usual_answer(self, name: str) -> list[str]:
        address = address_in_table(name)
        if address != PUBLIC_ADDRESS or name == address:
            return [address] if address else []
        address = str(ipaddress.ip_address(PUBLIC_ADDRESS) + len(self.addresses))
        address = self.addresses.setdefault(name, address)
        self.names[address] = name
        return [address]

    def dial(self, address: str, port: int) -> None:
        names = [step["name"] for step in self.steps if address in step.get("addresses", ())]
        name = names[-1] if names else self.names.get(address)
        is_refused = address == self.script.get("refusing")
        self.steps.append(
            {"step": "dial", "address": address, "port": port, "name": name, "refused": is_refused}
        )
        if is_refused:
            raise ConnectionRefusedError(errno.ECONNREFUSED, "Connection refused")

    def reply(self, request: bytes) -> bytes:
        location = self.redirects.pop(0) if self.redirects else ""
        status = self.script["status"] if location else 200
        self.steps.append({"step": "reply", "status": status, "location": location})
        header = f"Location: {location}" if location else "Content-Type: text/html"
        body = "" if request.startswith(b"HEAD ") else "{}"
        return f"HTTP/1.1 {status} -\r\n{header}\r\nContent-Length: 2\r\nConnection: close\r\n\r\n{body}".encode()

    def note_escape(self, what: str) -> None:
        self.steps.append({"step": "escape", "what": what})


def is_address(host: str) -> bool:
    try:
        ipaddress.ip_address(host)
    except ValueError:
        return False
    return True


class Socket(RealSocket):
    """Passes for a TCP socket, and is one end of a local pair, so that an event loop can wait on it."""

    network: Network

    def __init__(self, family: int = -1, type: int = -1, proto: int = -1, fileno: int | None = None) -> None:
        self.seeming_family = socket.AddressFamily(socket.AF_INET if family == -1 else family)
        self.peer: tuple[Any, ...] = ()
        self.server: Any = None
        is_stream = type == -1 or type & 0xF == socket.SOCK_STREAM
        if fileno is None and is_stream and self.family in (socket.AF_INET, socket.AF_INET6):
            ours, self.server = socket_pair()
            family, type, proto, fileno = socket.AF_UNIX, socket.SOCK_STREAM, 0, ours.detach()
        # Any other kind meets the block.
        super().__init__(family, type, proto, fileno)

    @property
    def family(self) -> socket.AddressFamily:
        return self.seeming_family

    def connect(self, address: Any) -> None:
        if not self.server:
            return super().connect(address)
        host, port = address[:2]
        if not 0 <= port <= 65535:
            raise OverflowError("connect(): port must be 0-65535.")
        if not is_address(host):
            host = socket.getaddrinfo(host or "0.0.0.0", port, self.family)[0][4][0]
        self.network.dial(host, port)
        self.peer = (host, *address[1:])
        # A client of FTP would wait for a greeting for ever.
        if port == 21:
            self.server.close()

    def connect_ex(self, address: Any) -> int:
        try:
            self.connect(address)
        except ConnectionRefusedError:
            return errno.ECONNREFUSED
        return 0

    def getpeername(self) -> Any:
        return self.peer

    def getsockname(self) -> Any:
        return ("192.0.2.1", 49152)

    def setsockopt(self, *_: Any) -> None:
        pass

    bind = setsockopt

    def send(self, data: Any, *_: Any) -> int:
        if not self.server:
            return super().send(data)
        if self.server.fileno() >= 0:
            self.server.sendall(self.network.reply(bytes(data)))
            self.server.close()
        return len(data)

    def sendall(self, data: Any, *_: Any) -> None:
        self.send(data)

    def sendmsg(self, buffers: Any, *_: Any) -> int:
        return self.send(b"".join(buffers))


def install(network: Network) -> None:
    Socket.network = network
    vars(socket).update(socket=Socket)
    resolve_with(network.look_up)
    leave_tls_out()
