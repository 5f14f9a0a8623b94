"""A parser of RFC 3986's URI-reference. It validates every component and normalizes nothing."""

import string

ALPHA = frozenset(string.ascii_letters)
DIGIT = frozenset(string.digits)
HEXDIG = frozenset(string.hexdigits)
UNRESERVED = ALPHA | DIGIT | frozenset("-._~")
SUB_DELIMS = frozenset("!$&'()*+,;=")
SCHEME = ALPHA | DIGIT | frozenset("+-.")
REG_NAME = UNRESERVED | SUB_DELIMS
USERINFO = REG_NAME | frozenset(":")
PATH = REG_NAME | frozenset(":@/")
QUERY = PATH | frozenset("?")


def cut(text: str, delimiter: str) -> tuple[str, str | None]:
    """What is before the first delimiter, and what is after it if there is one."""
    before, found, after = text.partition(delimiter)
    return before, after if found else None


def is_encoded(text: str, allowed: frozenset[str]) -> bool:
    """*( allowed / pct-encoded )"""
    plain, *escaped = text.split("%")
    if not allowed.issuperset(plain):
        return False
    return all(
        len(part) >= 2 and HEXDIG.issuperset(part[:2]) and allowed.issuperset(part) for part in escaped
    )


def is_dec_octet(text: str) -> bool:
    return 1 <= len(text) <= 3 and DIGIT.issuperset(text) and int(text) <= 255 and str(int(text)) == text


def is_ipv4_address(text: str) -> bool:
    octets = text.split(".")
    return len(octets) == 4 and all(is_dec_octet(octet) for octet in octets)


def is_h16(text: str) -> bool:
    return 1 <= len(text) <= 4 and HEXDIG.issuperset(text)


def is_ipv6_address(text: str) -> bool:
    head, colon, last = text.rpartition(":")
    if is_ipv4_address(last):
        text = head + colon + "0:0"  # It stands for two groups.
    left, right = cut(text, "::")
    groups = [group for side in (left, right) if side for group in side.split(":")]
    fits = len(groups) == 8 if right is None else len(groups) <= 7
    return fits and all(is_h16(group) for group in groups)


def is_ipv_future(text: str) -> bool:
    version, address = cut(text, ".")
    if len(version) < 2 or version[0] not in "vV" or not address:
        return False
    return HEXDIG.issuperset(version[1:]) and USERINFO.issuperset(address)


def is_host(text: str) -> bool:
    if text[:1] == "[" and text[-1:] == "]":
        return is_ipv6_address(text[1:-1]) or is_ipv_future(text[1:-1])
    return is_encoded(text, REG_NAME)


def split_authority(text: str) -> tuple[str | None, str, str | None]:
    before, at, rest = text.rpartition("@")
    userinfo = before if at else None
    colon = rest.rfind(":")
    if colon > rest.rfind("]"):
        return userinfo, rest[:colon], rest[colon + 1 :]
    return userinfo, rest, None


def parse(text: str) -> dict[str, str | None]:
    """The components, with None for an absent one. Raises ValueError if the text is invalid."""
    scheme = userinfo = host = port = None
    rest, fragment = cut(text, "#")
    path, query = cut(rest, "?")
    first, after_colon = cut(path, ":")
    if after_colon is not None and "/" not in first:
        scheme, path = first, after_colon
    if path[:2] == "//":
        authority, _ = cut(path[2:], "/")
        path = path[2 + len(authority) :]
        userinfo, host, port = split_authority(authority)

    if scheme is not None and not (scheme[:1] in ALPHA and SCHEME.issuperset(scheme)):
        raise ValueError("invalid scheme")
    if userinfo is not None and not is_encoded(userinfo, USERINFO):
        raise ValueError("invalid userinfo")
    if host is not None and not is_host(host):
        raise ValueError("invalid host")
    if port is not None and not DIGIT.issuperset(port):
        raise ValueError("invalid port")
    if not is_encoded(path, PATH):
        raise ValueError("invalid path")
    if query is not None and not is_encoded(query, QUERY):
        raise ValueError("invalid query")
    if fragment is not None and not is_encoded(fragment, QUERY):
        raise ValueError("invalid fragment")

    # A fault is planted here.

    return {
        "scheme": scheme,
        "userinfo": userinfo,
        "host": host,
        "port": port,
        "path": path,
        "query": query,
        "fragment": fragment,
    }
