"""Audits each check of flawed.py, and tests what the audit says about it.

python3 benches/audit/one_flaw.py URLDIFF

The ways of undoing a technique, and of following a fix, are written here a second time, from the sentences alone.
"""

import json
import re
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from typing import Any
from urllib.parse import unquote, urlsplit

import flawed

HERE = Path(__file__).resolve().parent

UNDO: dict[str, Callable[[str], str]] = {
    "backslash": lambda text: text.replace("\\", "/"),
    "tab": lambda text: re.sub("[\t\r\n]", "", text),
    "numeric-host": lambda text: "http://127.0.0.1/",
    "dot-segment": lambda text: re.sub(r"/[^/]+/\.\./?", "/", text),
    "escape": unquote,
    "duplicate": lambda text: text.rpartition("&")[2],
    "base-scheme": lambda text: text.replace("http:", "https:"),
}

# For the start of each fix, a condition on `url` and on the `result` of the flawed check.
FOLLOW = {
    "Deny a URL unless its whole host": "urlsplit(url).netloc in ('a.example', 'api.corp.example')",
    "Refuse a backslash": "'\\\\' not in url",
    "Allow only the schemes": "urlsplit(url).scheme == 'https'",
    "Refuse a host that ends in a number": "not re.search(r'(^|\\.)[0-9][^.]*$', urlsplit(url).hostname)",
    "Resolve the name": "flawed.is_public_name(urlsplit(url).hostname)",
    "Allow only the ports": "urlsplit(url).port in (None, 80, 443)",
    "Refuse spaces and control characters": "not re.search('[\\0- \\x7f-\\x9f]', url)",
    "Check what is handed on": "check(result)",
    "Resolve against the real page": "not re.match('[a-z]+:(?!//)', url)",
    "Allow only the prefix's own path": "re.match('/cb(/|$)', urlsplit(url).path)",
    "Refuse a path that has a segment": "not {'.', '..'} & set(url.split('/'))",
    "Deny the origin `null`": "url != 'null'",
    "Refuse an escape": "'%' not in url",
    "Refuse a query that has the parameter twice": "len(re.findall('(^|&)role(?![^=&])', url)) < 2",
}


def audit(urldiff: str, folder: Path, check: str, options: str) -> list[Any]:
    command = [
        urldiff,
        "audit",
        "--json",
        "--seed",
        "1",
        "--runs",
        "40000",
        "--check",
        check,
        *options.split(),
    ]
    result = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(result.stderr)
    return [json.loads(line) for line in result.stdout.splitlines()]


def is_ended(name: str, undone: str) -> bool:
    """The check denies it, or it no longer has the forbidden host."""
    return (
        not getattr(flawed, name)(undone) or urlsplit(undone).hostname == "a.example" and "/cb" not in undone
    )


def mended(name: str, fix: str) -> str:
    (condition,) = (condition for start, condition in FOLLOW.items() if fix.startswith(start))
    imports = f"import re, flawed\nfrom urllib.parse import urlsplit\ncheck = flawed.{name}\n"
    return f"{imports}def ok(url):\n    result = check(url)\n    return bool(result and {condition}) and result\n"


def main() -> None:
    urldiff, counts, faults = str(Path(sys.argv[1]).resolve()), [], 0
    for name, options in flawed.QUESTIONS.items():
        with tempfile.TemporaryDirectory() as scratch:
            folder = Path(scratch)
            (folder / "flawed.py").write_text((HERE / "flawed.py").read_text())
            bypasses = audit(urldiff, folder, f"python:flawed:{name}", options)
            counts.append(len(bypasses))
            left: dict[str, list[Any]] = {}
            for bypass in bypasses:
                cause, fix = bypass["cause"], bypass["audit"]["fix"]
                is_plain = cause.endswith("-allowed") or cause == "rewritten-after-check"
                undoing = is_plain or is_ended(name, UNDO[cause](bypass["effect"]["witness"]))
                if fix not in left:
                    (folder / "mended.py").write_text(mended(name, fix))
                    left[fix] = audit(urldiff, folder, "python:mended:ok", options)
                faults += not undoing or bool(left[fix])
                undone = "-" if is_plain else undoing
                print(f"{name:24}{cause:28}undoing ends it: {undone!s:6}left after the fix: {len(left[fix])}")
    print(f"{sum(counts) / len(counts):.2f} bypasses a check; {counts.count(0)} missed; {faults} not ended")


if __name__ == "__main__":
    main()
