"""Runs a urldiff binary in an empty folder, for the measurements beside this file."""

import json
import subprocess
import tempfile
import time
from pathlib import Path
from typing import Any, NamedTuple

ROOT = Path(__file__).resolve().parent.parent

Finding = dict[str, Any]


class Search(NamedTuple):
    findings: list[Finding]
    seconds: float


def lines(urldiff: str, folder: str, *arguments: str) -> list[Any]:
    """The JSON lines of a command that may find something, but must not fail."""
    run = subprocess.run([urldiff, *arguments, "--dir", folder], capture_output=True, text=True, check=False)
    if run.returncode not in (0, 1):
        raise SystemExit(run.stderr)
    return [json.loads(line) for line in run.stdout.splitlines() if "--json" in arguments]


def compare(urldiff: str, *arguments: str) -> list[Finding]:
    with tempfile.TemporaryDirectory() as folder:
        return list(lines(urldiff, folder, "compare", "--json", *arguments)[0]["findings"])


def search(urldiff: str, *arguments: str) -> Search:
    """The time includes minimizing and cataloguing."""
    with tempfile.TemporaryDirectory() as folder:
        start = time.monotonic()
        lines(urldiff, folder, "fuzz", *arguments)
        seconds = time.monotonic() - start
        return Search(lines(urldiff, folder, "list", "--json"), seconds)
