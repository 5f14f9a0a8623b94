"""A correct RFC 3986 parser in a worker that misbehaves. Usage: rude.py MANNER

Most manners show only on an input with a `+` in its query.
"""

import os
import subprocess
import sys
import time

sys.dont_write_bytecode = True

from rfc3986 import parse

MANNER = sys.argv[1]
FIELDS = "scheme,userinfo,host,port,path,query,fragment"
GREETINGS = {
    "chats-first": "Loading the library...",
    "mistypes-a-field": "urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields=hots",
    "lacks-a-standard": "urldiff-worker 1 version=1 ops=parse fields=host",
}
REPLIES = {
    "warns": "Warning: deprecated",
    "forgets-hex": "ok host=a.example",
    "adds-a-field": "ok serialized=61",
    "says-it-twice": "reject\nreject",
    "raises": "crash " + b"IndexError: out of range".hex(),
}


def misbehave():
    if MANNER == "dies":
        os._exit(9)
    while MANNER == "never-ends-a-line":
        sys.stdout.write("ok " * 4096)
    if MANNER == "hangs":
        time.sleep(3600)
    return REPLIES.get(MANNER)


def answer(data):
    url = parse(data)
    if url is None:
        return "reject"
    if b"+" in (url.query or b"") or os.environ.get("ALWAYS"):
        reply = misbehave()
        if reply:
            return reply
    return "ok" + "".join(
        f" {name}={value.hex()}" for name, value in zip(FIELDS.split(","), url) if value is not None
    )


if MANNER == "has-a-child":
    child = subprocess.Popen(["sleep", "3600"])
    with open("pids", "a") as pids:
        print(os.getpid(), child.pid, file=pids)
print(
    GREETINGS.get(MANNER, f"urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields={FIELDS}"),
    flush=True,
)
with open(1, "w", buffering=1 << 16, closefd=False) as sys.stdout:
    for line in sys.stdin:
        if line != "\n":
            print(answer(bytes.fromhex(line[len("parse ") :])))
        elif MANNER != "never-flushes":
            sys.stdout.flush()
