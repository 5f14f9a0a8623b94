"""Serves a planted Python parser in version 1 of the protocol, which older releases of urldiff speak.

urldiff fuzz --parsers mine --worker mine='python3 released_worker.py SUBJECT.py' --op parse
"""

import runpy
import sys
from collections.abc import Callable

FIELDS = "scheme,userinfo,host,port,path,query,fragment"


def answer(parse: Callable[[str], dict[str, str | None]], data: bytes) -> str:
    try:
        text = data.decode()
    except UnicodeDecodeError:
        return "skip"
    try:
        fields = parse(text)
    except ValueError as error:
        return "reject " + str(error).encode().hex()
    return "ok" + "".join(
        f" {name}={value.encode().hex()}" for name, value in fields.items() if value is not None
    )


def main() -> None:
    parse = runpy.run_path(sys.argv[1])["parse"]
    print(f"urldiff-worker 1 version=0.1 standard=rfc3986 ops=parse fields={FIELDS}", flush=True)
    for line in sys.stdin:
        if line == "\n":
            sys.stdout.flush()
        else:
            print(answer(parse, bytes.fromhex(line.removeprefix("parse "))))


if __name__ == "__main__":
    main()
