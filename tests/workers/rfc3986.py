"""A correct RFC 3986 parser that speaks version 1 of the urldiff worker protocol."""

from __future__ import annotations

import re
import sys
from collections.abc import Callable
from typing import NamedTuple


class Url(NamedTuple):
    """The raw components of a URI-reference. None is absent, which differs from empty."""

    scheme: bytes | None
    userinfo: bytes | None
    host: bytes | None
    port: bytes | None
    path: bytes
    query: bytes | None
    fragment: bytes | None


PLAIN = r"A-Za-z0-9\-._~!$&'()*+,;="  # unreserved and sub-delims
H16 = r"[0-9A-Fa-f]{1,4}"
OCTET = r"(?:25[0-5]|2[0-4][0-9]|1[0-9][0-9]|[1-9]?[0-9])"
LS32 = rf"(?:{H16}:{H16}|{OCTET}(?:\.{OCTET}){{3}})"
IPV6 = rf"""
                                        (?:{H16}:){{6}} {LS32}
    |                                :: (?:{H16}:){{5}} {LS32}
    | (?:                    {H16})? :: (?:{H16}:){{4}} {LS32}
    | (?: (?:{H16}:){{0,1}}  {H16})? :: (?:{H16}:){{3}} {LS32}
    | (?: (?:{H16}:){{0,2}}  {H16})? :: (?:{H16}:){{2}} {LS32}
    | (?: (?:{H16}:){{0,3}}  {H16})? ::    {H16}:       {LS32}
    | (?: (?:{H16}:){{0,4}}  {H16})? ::                 {LS32}
    | (?: (?:{H16}:){{0,5}}  {H16})? ::                 {H16}
    | (?: (?:{H16}:){{0,6}}  {H16})? ::
"""
IP_LITERAL = rf"\[ (?: {IPV6} | [vV][0-9A-Fa-f]+ \. [{PLAIN}:]+ ) \]"

# Escapes are checked once, up front, so every unbounded repeat is of one character class that excludes
# the delimiter after it. That keeps backtracking linear. An IPv4address also matches reg-name.
URI_REFERENCE = re.compile(
    rf"""
    (?! .* % (?![0-9A-Fa-f]{{2}}) )
    (?: ([A-Za-z][A-Za-z0-9+.\-]*) :
      | (?! [^:/?\#]* : )                   # no colon in the first segment of a relative path
    )
    (?: // (?: ([{PLAIN}%:]*) @ )? ( {IP_LITERAL} | [{PLAIN}%]* ) (?: : ([0-9]*) )? (?![^/?\#])
      | (?! // )                            # two slashes always start an authority
    )
    ([{PLAIN}%:@/]*)
    (?: \? ([{PLAIN}%:@/?]*) )?
    (?: \# ([{PLAIN}%:@/?]*) )?
    """.encode(),
    re.VERBOSE | re.DOTALL,
)


def parse(text: bytes) -> Url | None:
    """Split a URI-reference, or give None if the grammar does not produce it."""
    match = URI_REFERENCE.fullmatch(text)
    return Url._make(match.groups()) if match else None


def remove_dot_segments(path: bytes) -> bytes:
    """Section 5.2.4, a segment at a time, because slicing the input buffer would be quadratic."""
    segments = path.split(b"/")
    # Steps A and D apply only until the first other segment, which is the only one with no slash before it.
    first = next((i for i, segment in enumerate(segments) if segment not in (b".", b"..")), None)
    if first is None:
        return b""
    output = [segments[first]]
    for segment in segments[first + 1 :]:
        if segment == b"..":
            del output[-1:]
        elif segment != b".":
            output.append(b"/" + segment)
    if segments[-1] in (b".", b".."):
        output.append(b"/")
    return b"".join(output)


def merge(path: bytes, base: Url) -> bytes:
    """Section 5.2.3."""
    if base.host is not None and not base.path:
        return b"/" + path
    return base.path[: base.path.rfind(b"/") + 1] + path


def resolve(reference: Url, base: Url) -> Url:
    """Section 5.2.2, strict: a reference with the scheme of its base is still absolute."""
    path, query = reference.path, reference.query
    if reference.scheme is not None or reference.host is not None:
        return reference._replace(scheme=reference.scheme or base.scheme, path=remove_dot_segments(path))
    if path:
        path = remove_dot_segments(path if path.startswith(b"/") else merge(path, base))
    else:
        path = base.path
        if query is None:
            query = base.query
    return base._replace(path=path, query=query, fragment=reference.fragment)


def serialize(url: Url) -> bytes:
    """Section 5.3, with `/.` before a path that would otherwise be read back as an authority."""
    parts: list[bytes] = []
    if url.scheme is not None:
        parts += url.scheme, b":"
    if url.host is not None:
        parts.append(b"//")
        if url.userinfo is not None:
            parts += url.userinfo, b"@"
        parts.append(url.host)
        if url.port is not None:
            parts += b":", url.port
    elif url.path.startswith(b"//"):
        parts.append(b"/.")
    parts.append(url.path)
    if url.query is not None:
        parts += b"?", url.query
    if url.fragment is not None:
        parts += b"#", url.fragment
    return b"".join(parts)


class Parser(NamedTuple):
    """The two steps of a worker, either of which can be replaced."""

    parse: Callable[[bytes], Url | None] = parse
    resolve: Callable[[Url, Url], Url] = resolve

    def join(self, reference_text: bytes, base_text: bytes) -> Url | None:
        """Parse both texts and resolve one against the other, which must be a URI."""
        reference, base = self.parse(reference_text), self.parse(base_text)
        if reference is None or base is None or base.scheme is None:
            return None
        return self.resolve(reference, base)


FIELDS = (*Url._fields, "serialized")
GREETING = f"urldiff-worker 1 version=1.0.0 standard=rfc3986 ops=parse,resolve fields={','.join(FIELDS)}"


def answer(parser: Parser, request: str) -> str:
    """The reply to one request, both without their line ends."""
    # Single spaces, because the hex of an empty text is empty.
    operation, *arguments = request.split(" ")
    texts = map(bytes.fromhex, arguments)
    if operation == "parse":
        url = parser.parse(next(texts, b""))
    elif operation == "resolve":
        url = parser.join(next(texts, b""), next(texts, b""))
    else:
        raise ValueError(f"unknown operation {operation!r}")
    if url is None:
        return "reject"
    fields = zip(FIELDS, (*url, serialize(url)), strict=True)
    return "ok " + " ".join([f"{name}={value.hex()}" for name, value in fields if value is not None])


def serve(parser: Parser) -> None:
    """Answer requests until the input ends."""
    # A stream of its own stays buffered even under PYTHONUNBUFFERED.
    with open(sys.stdout.fileno(), "w", 1 << 16, encoding="ascii", newline="\n", closefd=False) as output:
        print(GREETING, file=output, flush=True)
        for line in sys.stdin:
            if request := line.rstrip("\r\n"):
                output.write(answer(parser, request) + "\n")
            else:
                output.flush()


if __name__ == "__main__":
    serve(Parser())
