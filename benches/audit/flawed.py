"""Twenty checks with one flaw each. `QUESTIONS` says how each is audited."""

import ipaddress
import posixpath
import re
import socket
from urllib.parse import parse_qs, unquote, urljoin, urlsplit

HOSTS = "--use whatwg"
PUBLIC = "--use whatwg --policy public-address"
REDIRECT = "--use whatwg --policy local-redirect"
CALLBACK = "--use whatwg --policy url-prefix --allow https://a.example/cb"
ORIGIN = "--policy origin --allow https://a.example"

QUESTIONS = {
    "starts_with": HOSTS,
    "ends_with": HOSTS,
    "contains": HOSTS,
    "unescaped_dots": f"{HOSTS} --allow api.corp.example",
    "forgotten_entry": HOSTS,
    "trusts_urlsplit": HOSTS,
    "any_scheme": HOSTS,
    "numbers_as_names": PUBLIC,
    "no_look_up": PUBLIC,
    "any_port": PUBLIC,
    "forgets_backslash": REDIRECT,
    "forgets_tab": REDIRECT,
    "normalizes_afterwards": REDIRECT,
    "resolves_against_http": REDIRECT,
    "prefix_without_slash": CALLBACK,
    "prefix_with_dots": CALLBACK,
    "null_origin": ORIGIN,
    "dollar_takes_newline": "--policy clean-url",
    "raw_path": "--use decode --policy path-prefix",
    "first_duplicate": "--use serde-qs --policy query-parameter",
}

NAME = r"[a-z0-9-]+(\.[a-z0-9-]+)*"
PLAIN_PATH = r"(/[a-z0-9]*)*"


def starts_with(url: str) -> bool:
    return url.startswith("https://a.example")


def ends_with(url: str) -> bool:
    found = re.fullmatch(f"https://({NAME}){PLAIN_PATH}", url)
    return bool(found and found[1].endswith("a.example"))


def contains(url: str) -> bool:
    return url.startswith("https://") and "a.example" in url


def unescaped_dots(url: str) -> bool:
    return bool(re.match("^https://api.corp.example/", url))


def forgotten_entry(url: str) -> bool:
    parts = urlsplit(url)
    return url.startswith("https://") and parts.netloc in {"a.example", "staging.old-vendor.example"}


def trusts_urlsplit(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.hostname == "a.example"


def any_scheme(url: str) -> bool:
    return urlsplit(url).netloc == "a.example"


def is_public_name(host: str) -> bool:
    return ipaddress.ip_address(socket.gethostbyname(host)) == ipaddress.ip_address("1.2.3.4")


def numbers_as_names(url: str) -> bool:
    found = re.fullmatch(f"https?://({NAME}){PLAIN_PATH}", url)
    if not found or re.fullmatch(r"((0|[1-9][0-9]{0,2})\.){3}(0|[1-9][0-9]{0,2})", found[1]):
        return False
    return found[1].split(".")[-1][0].isdigit() or is_public_name(found[1])


def no_look_up(url: str) -> bool:
    return bool(re.fullmatch(rf"https?://[a-z]+\.example{PLAIN_PATH}", url))


def any_port(url: str) -> bool:
    found = re.fullmatch(f"https?://({NAME})(:[0-9]+)?{PLAIN_PATH}", url)
    return bool(found and is_public_name(found[1]))


def forgets_backslash(url: str) -> bool:
    return bool(re.fullmatch("/(?!/)[!-~]*", url))


def forgets_tab(url: str) -> bool:
    return url.startswith("/") and not url.startswith("//") and "\\" not in url


def normalizes_afterwards(url: str) -> str | bool:
    return bool(re.fullmatch(r"/(?!/)[a-z./]*", url)) and re.sub(r"/\./", "/", url)


def resolves_against_http(url: str) -> bool:
    is_plain = re.fullmatch(r"(https?:)?(//[a-z.]+/|/|)([a-z.][a-z./]*)?", url)
    target = urlsplit(urljoin("http://a.example/", url))
    return bool(is_plain and target.netloc == "a.example")


def prefix_without_slash(url: str) -> bool:
    return bool(re.fullmatch(r"https://a\.example/cb[a-z/]*", url))


def prefix_with_dots(url: str) -> bool:
    return bool(re.fullmatch(r"https://a\.example/cb(/[a-z./]*)?", url))


def null_origin(origin: str) -> bool:
    return origin in ("https://a.example", "null")


def dollar_takes_newline(url: str) -> bool:
    return bool(re.match(r"^https://[!-~]+$", url))


def raw_path(target: str) -> bool:
    path = target.split("?")[0]
    is_normal = posixpath.normpath(unquote(path)) == unquote(path) and "%2f" not in path.lower()
    return is_normal and not path.startswith("/admin")


def first_duplicate(query: str) -> bool:
    return bool(re.fullmatch("[a-z=&]*", query)) and parse_qs(query, True).get("role", ["user"])[0] == "user"
