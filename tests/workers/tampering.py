"""Relays another worker, and plants a fault in its path on one input. Usage: tampering.py INPUT PATH COMMAND..."""

import re
import subprocess
import sys

text, path, *command = sys.argv[1:]
inner = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
print(inner.stdout.readline(), end="", flush=True)
for request in sys.stdin:
    if request != "\n":
        print(request, file=inner.stdin, flush=True)
        reply = inner.stdout.readline()
        if request.split() == ["parse", text.encode().hex()]:
            reply = re.sub(r" path=\w*", " path=" + path.encode().hex(), reply)
        print(reply, end="", flush=True)
