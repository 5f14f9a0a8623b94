"""Two ways to fetch a link's preview. docs/fetchers.md audits both."""

import socket
from ipaddress import IPv4Network, ip_address
from urllib.parse import urljoin, urlsplit

import requests
import urllib3

PORTS = {"http": 80, "https": 443}
# `is_global` says yes to multicast, to the retired 6to4 relays and, before Python 3.12.4, to most of 192.0.0.0/24.
NOT_PUBLIC = [IPv4Network(it) for it in ("224.0.0.0/4", "192.88.99.0/24", "192.0.0.0/24")]


def public_address(url: str) -> str:
    """The first IPv4 address of the URL's host, if all of them are public."""
    parts = urlsplit(url)
    if parts.scheme not in PORTS or not parts.hostname or parts.netloc != parts.hostname or "\\" in url:
        raise ValueError("not a plain web address")
    addresses = [ip_address(it) for it in socket.gethostbyname_ex(parts.hostname)[2]]
    if any(not address.is_global or address in network for address in addresses for network in NOT_PUBLIC):
        raise ValueError("not public")
    return str(addresses[0])


def preview(url: str) -> bytes:
    public_address(url)
    return requests.get(url, timeout=5).content


def preview_now(url: str) -> bytes:
    for _ in range(6):
        address, parts = public_address(url), urlsplit(url)
        if parts.scheme == "https":
            pool: urllib3.HTTPConnectionPool = urllib3.HTTPSConnectionPool(
                address, server_hostname=parts.hostname
            )
        else:
            pool = urllib3.HTTPConnectionPool(address)
        target = "/" + parts.path.lstrip("/") + (f"?{parts.query}" if parts.query else "")
        response = pool.request("GET", target, headers={"Host": parts.netloc}, retries=False, timeout=5)
        location = response.get_redirect_location()
        if not location:
            return response.data
        url = urljoin(url, location)
    raise ValueError("too many redirects")
