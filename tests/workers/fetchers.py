"""Fetchers on three libraries. `twice` looks the name up again, `first_hop` trusts redirects, `pinned` is right."""

import socket
from ipaddress import IPv4Network, ip_address
from urllib.parse import urljoin, urlsplit

NOT_PUBLIC = [IPv4Network(it) for it in ("224.0.0.0/4", "192.88.99.0/24", "192.0.0.0/24")]


def checked(url):
    parts = urlsplit(url)
    if parts.scheme not in ("http", "https") or parts.netloc != parts.hostname or "\\" in url:
        raise ValueError("not a plain web address")
    addresses = [ip_address(it) for it in socket.gethostbyname_ex(parts.hostname)[2]]
    if any(not it.is_global or it in network for it in addresses for network in NOT_PUBLIC):
        raise ValueError("not public")
    return parts._replace(netloc=str(addresses[0])).geturl(), {"Host": parts.netloc}


def requests_get(url, headers, follows):
    import requests

    return requests.get(url, headers=headers, allow_redirects=follows).headers.get("Location")


def httpx_get(url, headers, follows):
    import httpx

    return httpx.get(url, headers=headers, follow_redirects=follows).headers.get("Location")


def aiohttp_get(url, headers, follows):
    import asyncio

    import aiohttp

    async def get():
        async with aiohttp.ClientSession() as session:
            response = await session.get(url, headers=headers, allow_redirects=follows)
            return response.headers.get("Location")

    return asyncio.run(get())


class Fetchers:
    def __init__(self, get):
        self.get = get

    def twice(self, url):
        checked(url)
        self.get(url, {}, False)

    def first_hop(self, url):
        self.get(*checked(url), True)

    def pinned(self, url):
        for _ in range(6):
            location = self.get(*checked(url), False)
            if not location:
                return
            url = urljoin(url, location)


requests, httpx, aiohttp = Fetchers(requests_get), Fetchers(httpx_get), Fetchers(aiohttp_get)
