"""A worker that answers from conversation.txt, and adds each of those requests that it gets to heard.txt.

It takes nothing that version 1 of the protocol does not allow, and holds its replies until a batch ends.
"""

import re
import sys
from pathlib import Path

HEX = "(?:[0-9a-f]{2})*"
REQUEST = re.compile(f"(?:parse|normalize|target|query|percent|decide|resolve {HEX}) {HEX}\n")

greeting, *lines = Path("conversation.txt").read_text().splitlines()
replies = {request[2:] + "\n": reply[2:] for request, reply in zip(lines[::2], lines[1::2])}

print(greeting[2:], flush=True)
batch: list[str] = []
for line in sys.stdin:
    if line == "\n":
        print("".join(batch), end="", flush=True)
        batch.clear()
    elif not REQUEST.fullmatch(line):
        print(f"not a request of version 1: {line!r}", flush=True)
    else:
        batch.append(replies.get(line, "skip") + "\n")
        if line in replies:
            with open("heard.txt", "a") as heard:
                heard.write(line)
