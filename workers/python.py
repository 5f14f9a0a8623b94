"""The Python workers of urldiff. The one argument names the library."""

from __future__ import annotations

import platform
import re
import sys
from typing import Any

from urldiff_protocol import Fields, Library, Skipped, serve

URL_FIELDS = "scheme,userinfo,host,port,path,query,fragment,serialized"


def userinfo(user: str | None, password: str | None) -> str | None:
    return user if password is None else f"{user or ''}:{password}"


def bracketed(host: str | None) -> str | None:
    """An API that drops the brackets tells an IPv6 address by its colons."""
    return f"[{host}]" if host and ":" in host else host


def urllib() -> Library:
    from urllib.parse import parse_qsl, quote, unquote_to_bytes, urljoin, urlsplit

    def parse(text: str) -> Fields:
        url = urlsplit(text)
        return {
            "scheme": url.scheme or None,
            "userinfo": userinfo(url.username, url.password),
            "host": bracketed(url.hostname),
            "port": url.port,
            "path": url.path,
            "query": url.query or None,
            "fragment": url.fragment or None,
            "serialized": url.geturl(),
        }

    def query(text: str) -> Fields:
        return {"pairs": [half for pair in parse_qsl(text, keep_blank_values=True) for half in pair]}

    def percent(text: str) -> Fields:
        decoded = unquote_to_bytes(text)
        return {"decoded": decoded, "encoded": quote(decoded, safe="")}

    return Library(
        platform.python_version(),
        {
            "parse": parse,
            "resolve": lambda reference, base: parse(urljoin(base, reference)),
            "query": query,
            "percent": percent,
        },
        URL_FIELDS + ",pairs,decoded,encoded",
    )


def urllib3() -> Library:
    import urllib3

    def parse(text: str) -> Fields:
        url = urllib3.util.parse_url(text)
        return {
            "scheme": url.scheme,
            "userinfo": url.auth,
            "host": url.host,
            "port": url.port,
            "path": url.path or "",
            "query": url.query,
            "fragment": url.fragment,
            "serialized": url.url,
        }

    return Library(vars(urllib3)["__version__"], {"parse": parse}, URL_FIELDS)


def yarl() -> Library:
    import yarl

    def translate(url: yarl.URL) -> Fields:
        return {
            "scheme": url.scheme or None,
            "userinfo": userinfo(url.raw_user, url.raw_password),
            "host": bracketed(url.raw_host),
            "port": url.explicit_port,
            "path": url.raw_path,
            "query": url.raw_query_string or None,
            "fragment": url.raw_fragment or None,
            "serialized": str(url),
        }

    def changed(setting: str, base: str) -> Fields:
        name, equals, value = setting.partition("=")
        url = yarl.URL(base)
        methods = {
            "protocol": url.with_scheme,
            "username": url.with_user,
            "password": url.with_password,
            "hostname": url.with_host,
            "pathname": url.with_path,
            "search": url.with_query,
            "hash": url.with_fragment,
        }
        # It takes the port apart and as a number, and an IPv6 address without its brackets.
        if name in ("host", "hostname") and re.fullmatch(r"\[[^\[\]]*:[^\[\]]*\]", value):
            return translate(url.with_host(value[1:-1]))
        if name == "host" and equals and ":" not in value:
            return translate(url.with_host(value))
        if re.fullmatch("port=[0-9]{0,9}", setting):
            return translate(url.with_port(int(value) if value else None))
        if name not in methods or not equals:
            raise Skipped
        return translate(methods[name](value))

    return Library(
        yarl.__version__,
        {
            "parse": lambda text: translate(yarl.URL(text)),
            "resolve": lambda reference, base: translate(yarl.URL(base).join(yarl.URL(reference))),
            "set": changed,
        },
        URL_FIELDS,
    )


def rfc3986() -> Library:
    import rfc3986
    import rfc3986.exceptions
    import rfc3986.validators

    components = URL_FIELDS.split(",")[:-1]
    validator = rfc3986.validators.Validator().check_validity_of(*components)

    def valid(text: str) -> Any:
        url = rfc3986.uri_reference(text)
        validator.validate(url)
        return url

    def translate(url: Any) -> Fields:
        fields = {name: getattr(url, name) for name in components}
        return {**fields, "path": url.path or "", "serialized": url.unsplit()}

    def resolve(reference: str, base: str) -> Fields:
        # The API leaves it to the caller to take the base's fragment off.
        return translate(valid(reference).resolve_with(valid(base).copy_with(fragment=None), strict=True))

    return Library(
        rfc3986.__version__,
        {"parse": lambda text: translate(valid(text)), "resolve": resolve},
        URL_FIELDS,
        refusal=rfc3986.exceptions.RFC3986Exception,
    )


if __name__ == "__main__":
    serve({load.__name__: load for load in (urllib, urllib3, yarl, rfc3986)}[sys.argv[1]])
