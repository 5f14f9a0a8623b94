"""The RFC 3986 worker with one planted fault. Usage: faulty.py FAULT | --list | --examples"""

from __future__ import annotations

import json
import re
import sys
from collections.abc import Callable
from typing import NamedTuple

# Importing the sibling would otherwise leave a __pycache__ in the source tree.
sys.dont_write_bytecode = True

from rfc3986 import Parser, Url, merge, parse, remove_dot_segments, resolve, serve

AUTHORITY = re.compile(rb"(?:[^:/?#]+:)?//([^/?#]*)")


def before(edit: Callable[[bytes], bytes]) -> Parser:
    """A parser that edits the text and then reads it correctly."""
    return Parser(parse=lambda text: parse(edit(text)))


def after(edit: Callable[[Url], Url | None]) -> Parser:
    """A parser that reads the text correctly and then edits or rejects the result."""
    return Parser(parse=lambda text: None if (url := parse(text)) is None else edit(url))


def wrapped(digits: bytes | None, bits: int) -> int | None:
    """What is left of a decimal number that overflows this many bits, or None if it is no such number."""
    if digits is None or not digits.isdigit():
        return None
    # int() refuses thousands of digits, and 2**bits divides 10**bits, so the last ones are enough.
    digits = digits.lstrip(b"0")
    low = int(digits[-bits:] or b"0")
    return low % (1 << bits) if len(digits) > bits or low >> bits else None


def scheme_rejects_plus(url: Url) -> Url | None:
    """The table of scheme characters lacks the plus sign."""
    return None if b"+" in (url.scheme or b"") else url


def scheme_lost_before_digits(url: Url) -> Url:
    """A scheme followed only by digits looks like host:port, and is left in the path."""
    if url.scheme is not None and url.path.isdigit():
        return url._replace(scheme=None, path=url.scheme + b":" + url.path)
    return url


def splits_at_first_at(text: bytes) -> Url | None:
    """The userinfo ends at the first @, and any others stay in the host."""
    match = AUTHORITY.match(text)
    if match is None or match[1].count(b"@") < 2:
        return parse(text)
    start, end = text.index(b"@") + 1, match.end()
    url = parse(text[:start] + text[start:end].replace(b"@", b"x") + text[end:])
    if url is None or url.host is None:
        return None
    return url._replace(host=text[start : start + len(url.host)])


def userinfo_runs_past_hash(text: bytes) -> Url | None:
    """The search for the @ does not stop at a #, so a fragment can supply the host."""
    match = AUTHORITY.match(text)
    if match is None or not text.startswith(b"#", match.end()):
        return parse(text)
    url = parse(text.replace(b"#", b"x", 1))
    if url is None or url.userinfo is None or b"@" in match[1]:
        return parse(text)
    return url._replace(userinfo=text[match.start(1) : text.index(b"@", match.end())])


def userinfo_escape_loses_port(url: Url) -> Url:
    """The slow path for escaped userinfo forgets to copy the port."""
    return url._replace(port=None) if b"%" in (url.userinfo or b"") else url


def host_cut_at_255(url: Url) -> Url:
    """The host is copied into a buffer the size of a DNS name."""
    return url._replace(host=url.host and url.host[:255])


def host_wraps_at_32_bits(url: Url) -> Url:
    """A decimal host too large for an IPv4 address wraps around into one."""
    address = wrapped(url.host, 32)
    return url if address is None else url._replace(host=b"%d.%d.%d.%d" % tuple(address.to_bytes(4, "big")))


def literal_after_userinfo_keeps_port(url: Url) -> Url:
    """The bracket is sought only at the start of the authority, so after userinfo the port joins the host."""
    if url.userinfo is not None and url.port is not None and url.host and url.host.startswith(b"["):
        return url._replace(host=url.host + b":" + url.port, port=None)
    return url


def rejects_ipv4_in_ipv6(url: Url) -> Url | None:
    """An IPv6 address may not end in a dotted quad."""
    return None if re.match(rb"\[[0-9A-Fa-f:]+\.", url.host or b"") else url


def port_wraps_at_16_bits(url: Url) -> Url:
    """The port is stored in 16 bits without a range check."""
    port = wrapped(url.port, 16)
    return url if port is None else url._replace(port=b"%d" % port)


def path_drops_parameters(url: Url) -> Url:
    """The last segment loses everything from its semicolon on, as if that were a component."""
    semicolon = url.path.find(b";", url.path.rfind(b"/") + 1)
    return url if semicolon < 0 else url._replace(path=url.path[:semicolon])


def query_ends_at_second_mark(url: Url) -> Url:
    """The text is split at every ?, and only the second piece is kept as the query."""
    return url._replace(query=url.query and url.query.partition(b"?")[0])


def fragment_yields_query(url: Url) -> Url:
    """The ? is sought before the #, so the end of a fragment becomes the query."""
    if url.query is None and url.fragment is not None and b"?" in url.fragment:
        fragment, _, query = url.fragment.partition(b"?")
        return url._replace(query=query, fragment=fragment)
    return url


def input_cut_at_1024(text: bytes) -> bytes:
    """The input is copied into a fixed buffer."""
    return text[:1024]


def strips_tabs_and_newlines(text: bytes) -> bytes:
    """Tabs and line ends vanish, as they do in a browser."""
    return text.translate(None, b"\t\r\n")


def backslash_is_slash(text: bytes) -> bytes:
    """A backslash before the query or fragment counts as a slash."""
    return re.sub(rb"\A[^?#]*", lambda match: match[0].replace(b"\\", b"/"), text)


def accepts_short_final_escape(text: bytes) -> Url | None:
    """An off-by-one lets an escape with one digit through at the end of the input."""
    if not re.fullmatch(rb"%[0-9A-Fa-f]", text[-2:]):
        return parse(text)
    url = parse(text + b"0")
    if url is None:
        return None
    fields = list(url)
    last = max(i for i, value in enumerate(fields) if value)
    fields[last] = (fields[last] or b"")[:-1]
    return Url._make(fields)


def resolve_ignores_empty_query(reference: Url, base: Url) -> Url:
    """An empty query with no path counts as absent, so the query of the base survives it."""
    target = resolve(reference, base)
    if reference[:6] == (None, None, None, None, b"", b"") and base.query:
        return target._replace(query=base.query)
    return target


def resolve_inherits_userinfo(reference: Url, base: Url) -> Url:
    """A network-path reference without userinfo takes the credentials of the base to its own host."""
    target = resolve(reference, base)
    if reference.scheme is None and reference.userinfo is None:
        return target._replace(userinfo=base.userinfo)
    return target


def resolve_collapses_slashes(reference: Url, base: Url) -> Url:
    """Merging goes through a file path routine, which drops empty segments."""
    target = resolve(reference, base)
    if reference.scheme is None and reference.host is None and reference.path[:1] not in (b"", b"/"):
        return target._replace(path=remove_dot_segments(re.sub(rb"//+", b"/", merge(reference.path, base))))
    return target


class Fault(NamedTuple):
    """A faulty parser, and an input that it reads otherwise than the correct one."""

    parser: Parser
    example: str
    base: str | None = None


FAULTS = {
    "scheme-rejects-plus": Fault(after(scheme_rejects_plus), "git+ssh://a.example/"),
    "scheme-lost-before-digits": Fault(after(scheme_lost_before_digits), "tel:5550100"),
    "splits-at-first-at": Fault(Parser(splits_at_first_at), "http://u@a.example@b.example/"),
    # One character in all of Unicode sets it off.
    "small-at-is-a-delimiter": Fault(
        before(lambda text: text.replace("\ufe6b".encode(), b"@")), "http://a.example\ufe6bb.example/"
    ),
    "userinfo-runs-past-hash": Fault(Parser(userinfo_runs_past_hash), "http://a.example#@b.example/"),
    "userinfo-escape-loses-port": Fault(after(userinfo_escape_loses_port), "http://u%40v@a.example:81/"),
    "host-cut-at-255": Fault(after(host_cut_at_255), f"http://{'a' * 250}.example/"),
    "host-wraps-at-32-bits": Fault(after(host_wraps_at_32_bits), "http://7516193281/"),
    "literal-after-userinfo-keeps-port": Fault(after(literal_after_userinfo_keeps_port), "ftp://u@[::1]:81/"),
    "rejects-ipv4-in-ipv6": Fault(after(rejects_ipv4_in_ipv6), "http://[::ffff:192.0.2.1]/"),
    "port-wraps-at-16-bits": Fault(after(port_wraps_at_16_bits), "http://a.example:65617/"),
    "path-drops-parameters": Fault(after(path_drops_parameters), "http://a.example/b;c"),
    "query-ends-at-second-mark": Fault(after(query_ends_at_second_mark), "http://a.example/?b?c"),
    "fragment-yields-query": Fault(after(fragment_yields_query), "http://a.example/#b?c"),
    "input-cut-at-1024": Fault(before(input_cut_at_1024), f"http://a.example/{'b' * 1024}"),
    "strips-tabs-and-newlines": Fault(before(strips_tabs_and_newlines), "http://a.exa\tmple/\n"),
    "backslash-is-slash": Fault(before(backslash_is_slash), "http://a.example\\@b.example/"),
    "accepts-short-final-escape": Fault(Parser(accepts_short_final_escape), "http://a.example/%4"),
    "resolve-ignores-empty-query": Fault(Parser(parse, resolve_ignores_empty_query), "?", "http://a/b?c"),
    "resolve-inherits-userinfo": Fault(Parser(parse, resolve_inherits_userinfo), "//b/", "http://u@a/"),
    "resolve-collapses-slashes": Fault(Parser(parse, resolve_collapses_slashes), "d", "http://a/b//c"),
}


def main(arguments: list[str]) -> None:
    if arguments == ["--list"]:
        print("\n".join(FAULTS))
    elif arguments == ["--examples"]:
        for name, fault in FAULTS.items():
            print(json.dumps({"fault": name, "input": fault.example, "base": fault.base}))
    elif len(arguments) == 1 and arguments[0] in FAULTS:
        serve(FAULTS[arguments[0]].parser)
    else:
        sys.exit("usage: faulty.py FAULT | --list | --examples")


if __name__ == "__main__":
    main(sys.argv[1:])
