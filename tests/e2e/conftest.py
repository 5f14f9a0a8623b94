"""These tests give urldiff's output to its real readers. URLDIFF names the binary."""

import json
import os
import shutil
import subprocess
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
BINARY = os.environ.setdefault("URLDIFF", str(ROOT / "target/debug/urldiff"))
MARKUP = "</script></code>\"'><img src=x onerror=alert(1)>]]>{0}[a](b)&amp;"
MARKED_ID = "parse.host.planted.unexplained-markup"


def urldiff(folder, *arguments, status=0):
    done = subprocess.run([BINARY, *arguments], cwd=folder, capture_output=True, text=True, check=False)
    assert done.returncode == status, done.stderr
    return done.stdout


def faulty(fault):
    return f"python3 '{ROOT}/tests/workers/faulty.py' {fault}"


def correct():
    return f"python3 '{ROOT}/tests/workers/rfc3986.py'"


@pytest.fixture(scope="session")
def catalog(tmp_path_factory):
    """The committed catalog, and one new finding with markup in each text that a user controls."""
    folder = tmp_path_factory.mktemp("catalog")
    shutil.copytree(ROOT / "reports", folder / "reports")
    witness = "=http://a.example/;=" + MARKUP
    side = {"outcome": "accepted", "value": "@" + MARKUP}
    record = {
        "format": 1,
        "id": MARKED_ID,
        "op": "parse",
        "component": "host",
        "verdict": "deviates",
        "at_fault": "+name" + MARKUP,
        "cause": None,
        "severity": "high",
        "witness": witness + "\0\uffff",
        "expected": {"parser": "strict", **side},
        "actual": {"parser": "+name" + MARKUP, **side},
        "effect": {"witness": witness, "text": "-effect\0\uffff" + MARKUP},
        "accepted": {"severity": "low", "reason": "reason" + MARKUP},
    }
    (folder / f"reports/{MARKED_ID}.json").write_text(json.dumps(record))
    return folder
