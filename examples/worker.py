"""A worker for a home-made URL splitter. Put your own parser in place of `split`.

urldiff worker check python3 examples/worker.py
urldiff fuzz --parsers mine --worker mine='python3 examples/worker.py'
"""

import re
import sys

URL = re.compile(r"(?P<scheme>https?)://(?:[^@/]*@)?(?P<host>[^:/?#]*)(?::(?P<port>[0-9]+))?(?:[/?#]|\Z)")


def split(text: str) -> dict[str, str]:
    """The parser under test. It looks for the `@` past a `?` or `#`, which urldiff finds."""
    match = URL.match(text)
    if match is None:
        raise ValueError("not a web address")
    return {name: value for name, value in match.groupdict().items() if value is not None}


def answer(data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return "skip"
    try:
        fields = split(text)
    except ValueError as error:
        return "reject " + str(error).encode().hex()
    return "ok" + "".join(f" {name}={value.encode().hex()}" for name, value in fields.items())


print("urldiff-worker 1 version=0.1 standard=rfc3986 ops=parse fields=scheme,host,port", flush=True)
for line in sys.stdin:
    if line == "\n":
        sys.stdout.flush()
    else:
        print(answer(bytes.fromhex(line.removeprefix("parse "))))
