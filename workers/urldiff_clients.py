"""Python's HTTP clients, stopped where they would connect. The one argument names the client."""

from __future__ import annotations

import asyncio
import platform
import ssl
import sys
from typing import Callable, NamedTuple, NoReturn

from urldiff_network import Network, install
from urldiff_offline import PUBLIC_ADDRESS, block_sockets, looked_up
from urldiff_protocol import Fields, Library, serve


class Dialed(BaseException):
    """No client catches it, so none tries again."""


class Client(NamedTuple):
    version: str
    get: Callable[[str], object]
    refusals: tuple[type[Exception], ...]


def requests() -> Client:
    import requests

    session = requests.Session()
    session.trust_env = False
    return Client(vars(requests)["__version__"], session.get, (requests.RequestException,))


def urlopen() -> Client:
    import http.client
    from urllib import error, request

    # Without the handlers that would open a file or use a proxy.
    opener = request.OpenerDirector()
    secure = request.HTTPSHandler(context=ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
    for handler in (request.HTTPHandler(), secure, request.UnknownHandler()):
        opener.add_handler(handler)
    return Client(platform.python_version(), opener.open, (error.URLError, http.client.InvalidURL))


def httpx() -> Client:
    import httpx

    return Client(httpx.__version__, httpx.Client(trust_env=False).get, (httpx.InvalidURL, httpx.HTTPError))


def aiohttp() -> Client:
    import aiohttp

    async def start() -> aiohttp.ClientSession:
        # Its other resolver is in C, past the hook.
        connector = aiohttp.TCPConnector(resolver=aiohttp.ThreadedResolver(), use_dns_cache=False)
        return aiohttp.ClientSession(connector=connector)

    loop = asyncio.new_event_loop()
    session = loop.run_until_complete(start())

    async def get(url: str) -> None:
        await session.get(url)

    return Client(aiohttp.__version__, lambda url: loop.run_until_complete(get(url)), (aiohttp.ClientError,))


class Stopping(Network):
    """Every name resolves, so that each is seen, and the first dial ends the fetch."""

    name: str | None = None

    def look_up(self, host: str | bytes | None) -> list[str]:
        self.name = looked_up(host)
        return [PUBLIC_ADDRESS]

    def dial(self, address: str, port: int) -> NoReturn:
        name = address if self.name is None else self.name
        raise Dialed({"host": f"[{name}]" if ":" in name else name, "port": port})


def load() -> Library:
    network = Stopping()
    block_sockets()
    install(network)
    client = {make.__name__: make for make in (requests, urlopen, httpx, aiohttp)}[sys.argv[1]]()

    def dial(url: str) -> Fields:
        network.name = None
        try:
            client.get(url)
        except Dialed as dialed:
            return dict(dialed.args[0])
        except client.refusals as refusal:
            raise ValueError(str(refusal)) from refusal
        raise ValueError("it dials nothing")

    for scheme in ("http", "https"):
        try:
            fires = dial(f"{scheme}://a.example:81/") == {"host": "a.example", "port": 81}
        except (OSError, ValueError):
            fires = False
        if not fires:
            sys.exit(f"the hook does not fire in {sys.argv[1]} {client.version}, so that release is refused")
    return Library(client.version, {"parse": dial}, "host,port")


if __name__ == "__main__":
    serve(load)
