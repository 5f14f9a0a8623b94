"""A user's worker for version 1 of the protocol, with faults. Its arguments switch more of them on."""

import re
import sys

URL = re.compile(rb"(https?)://([a-z_.]+)(/[a-z!]*)?")


def parse(data: bytes) -> str:
    match = URL.fullmatch(data)
    if match is None:
        return "skip"
    scheme, host, path = match.groups(b"")
    if b"!" in path:
        return "crash " + b"KeyError: '!'".hex()
    if "cuts-scheme" in sys.argv:
        scheme = scheme[:4]
    if "cuts-path" in sys.argv:
        path = path[:2]
    return f"ok scheme={scheme.hex()} host={host.replace(b'_', b'-').hex()} path={path.hex()}"


def decide(data: bytes) -> str:
    return "ok" if data.startswith(b"https://a.example") else "reject"


print("urldiff-worker 1 version=1.0 standard=rfc3986 ops=parse,decide fields=scheme,host,path", flush=True)
for line in sys.stdin:
    if line == "\n":
        sys.stdout.flush()
    else:
        op, data = line.removesuffix("\n").split(" ")
        print({"parse": parse, "decide": decide}[op](bytes.fromhex(data)))
