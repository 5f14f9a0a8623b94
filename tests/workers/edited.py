"""Python's urlsplit in a worker, with an edit that a maintainer might make. Usage: edited.py [EDIT...]

`edited.py --list` prints the edits. Those that start with `no-` remove a safety check.
"""

import ipaddress
import os
import random
import re
import sys
import time
from urllib import parse as library

EDITS = sys.argv[1:]
FIELDS = ["scheme", "userinfo", "host", "port", "path", "query", "fragment"]


def refuse(is_refused):
    if is_refused:
        raise ValueError("not allowed")


def fail(is_failing):
    if is_failing:
        raise IndexError


def as_address(host):
    return str(ipaddress.IPv4Address(int(host))) if re.fullmatch("[0-9]{1,9}", host or "") else host


# Each replaces something inside the library.
PATCHES = {
    "no-newline-stripping": ("_UNSAFE_URL_BYTES_TO_REMOVE", ["\t"]),
    "no-tab-stripping": ("_UNSAFE_URL_BYTES_TO_REMOVE", ["\r", "\n"]),
    "no-leading-control-stripping": ("_WHATWG_C0_CONTROL_OR_SPACE", ""),
    "no-bracket-check": ("_check_bracketed_host", lambda host: None),
    "no-nfkc-check": ("_checknetloc", lambda netloc: None),
    "underscore-in-scheme": ("scheme_chars", library.scheme_chars + "_"),
}
# Each gets the input, and gives what the library is to see.
BEFORE = {
    "backslash-is-slash": lambda text: text.replace("\\", "/"),
    "trailing-space-trimmed": lambda text: text.rstrip(" "),
    "cut-at-nul": lambda text: text.partition("\0")[0],
    "cut-at-2048": lambda text: text[:2048],
    "third-slash-ignored": lambda text: text.replace(":///", "://", 1),
}
# Each gets the fields and the split, and gives those fields that change.
AFTER = {
    "https-rejected": lambda it, url: refuse(it["scheme"] == "https"),
    "empty-host-rejected": lambda it, url: refuse(url.netloc and not it["host"]),
    "raises-on-https": lambda it, url: fail(it["scheme"] == "https"),
    "raises-on-nul": lambda it, url: fail("\0" in it["path"]),
    "port-8080-is-80": lambda it, url: it["port"] == 8080 and {"port": 80},
    "high-port-dropped": lambda it, url: (it["port"] or 0) > 32767 and {"port": None},
    "default-port-dropped": lambda it, url: (it["scheme"], it["port"]) == ("https", 443) and {"port": None},
    "first-at-sign": lambda it, url: url.netloc.count("@") > 1 and {"host": url.netloc.split("@")[1]},
    "final-dot-dropped": lambda it, url: it["host"] and {"host": it["host"].removesuffix(".")},
    "host-decoded": lambda it, url: it["host"] and {"host": library.unquote(it["host"])},
    "number-is-address": lambda it, url: {"host": as_address(it["host"])},
    "www-dropped": lambda it, url: it["host"] and {"host": it["host"].removeprefix("www.")},
    "escaped-slash-decoded": lambda it, url: {"path": re.sub("(?i)%2f", "/", it["path"])},
    "slashes-merged": lambda it, url: {"path": re.sub("//+", "/", it["path"])},
    "parameters-cut": lambda it, url: {"path": it["path"].partition(";")[0]},
    "password-dropped": lambda it, url: {"userinfo": url.username},
    "query-at-last-mark": lambda it, url: it["query"] and {"query": it["query"].rpartition("?")[2]},
}
# These change how the worker behaves, and not the parser.
MANNERS = [
    "slow-start",
    "skips",
    "skips-at-signs",
    "hides-the-host",
    "aborts-at-500",
    "wrong-host-at-times",
    "stalls-once",
]


def port(url):
    if "no-port-range-check" in EDITS and re.search(r":[0-9]{5,20}\Z", url.netloc):
        return int(url.netloc.rpartition(":")[2])
    if "no-port-digit-check" in EDITS and re.search(r":[+ ][0-9]{1,4}\Z", url.netloc):
        return int(url.netloc.rpartition(":")[2])
    return url.port


def read(text):
    for edit in EDITS:
        text = BEFORE.get(edit, str)(text)
    url = library.urlsplit(text)
    userinfo, at_sign, _ = url.netloc.rpartition("@")
    fields = {
        "scheme": url.scheme or None,
        "userinfo": userinfo if at_sign else None,
        "host": f"[{url.hostname}]" if ":" in (url.hostname or "") else url.hostname,
        "port": port(url),
        "path": url.path,
        "query": url.query or None,
        "fragment": url.fragment or None,
    }
    for edit in set(EDITS) & set(AFTER):
        fields.update(AFTER[edit](fields, url) or {})
    if "wrong-host-at-times" in EDITS and random.random() < 0.01:
        fields["host"] = "c.example"
    return fields


def answer(number, data):
    if "aborts-at-500" in EDITS and number == 500:
        os._exit(9)
    if "stalls-once" in EDITS and data == b"abc" and not os.path.exists("stalled"):
        open("stalled", "w").close()
        time.sleep(3600)
    is_skipped = "skips" in EDITS or ("skips-at-signs" in EDITS and b"@" in data)
    try:
        fields = None if is_skipped else read(data.decode())
    except UnicodeDecodeError:
        fields = None
    except ValueError as error:
        return "reject " + str(error).encode().hex()
    except IndexError:
        return "crash " + b"IndexError: out of range".hex()
    if fields is None:
        return "skip"
    return "ok" + "".join(
        f" {k}={str(v).encode().hex()}" for k, v in fields.items() if v is not None and k in FIELDS
    )


CHANGES = [*PATCHES, "no-port-range-check", "no-port-digit-check", *BEFORE, *AFTER]
if EDITS == ["--list"]:
    print(*CHANGES, sep="\n")
    sys.exit()
assert set(EDITS) <= {*CHANGES, *MANNERS}
for name in set(EDITS) & set(PATCHES):
    setattr(library, *PATCHES[name])
if "slow-start" in EDITS:
    time.sleep(2)
if "hides-the-host" in EDITS:
    FIELDS.remove("host")
random.seed(1)
print(f"urldiff-worker 1 version=1 standard=rfc3986 ops=parse fields={','.join(FIELDS)}", flush=True)
with open(1, "w", buffering=1 << 16, closefd=False) as sys.stdout:
    for count, line in enumerate(sys.stdin):
        if line == "\n":
            sys.stdout.flush()
        else:
            print(answer(count, bytes.fromhex(line.removeprefix("parse "))))
