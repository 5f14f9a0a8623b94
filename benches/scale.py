"""Time and memory as a URL and a catalog grow. Usage: scale.py URLDIFF"""

import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT

# A start, and a piece that is repeated. Each shape shows some finding, so the minimizer runs too.
SHAPES = {
    "path": ("http://0x7f.1/", "a/"),
    "dot segments": ("http://a.example/", "a/../"),
    "labels": ("http://", "A."),
    "escapes": ("http://a.example/?", "%41'"),
    "userinfo": ("http://", "a@"),
}


def measured(urldiff: str, folder: str, *arguments: str) -> tuple[str, str]:
    """The output, and the cost in words."""
    start = time.monotonic()
    run = subprocess.Popen(
        [urldiff, *arguments, "--dir", folder], stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    )
    assert run.stdout
    output = run.stdout.read()
    _, status, usage = os.wait4(run.pid, 0)
    assert os.waitstatus_to_exitcode(status) in (0, 1), arguments[0]
    return output, f"{time.monotonic() - start:.2f} s, {usage.ru_maxrss / 1024:.0f} MiB"


def urls(urldiff: str, folder: str) -> None:
    """A worker of its own has no known witness to fall back on."""
    worker = f"--worker=mine={sys.executable} {ROOT}/examples/worker.py"
    for name, (start, piece) in SHAPES.items():
        for length in (6_554, 65_536):
            output, cost = measured(
                urldiff, folder, "minimize", "--json", worker, (start + piece * length)[:length]
            )
            assert output, name
            print(f"minimize, {name}, {length:,} bytes: {cost}", flush=True)


def catalog(urldiff: str, folder: str, size: int) -> None:
    records = [json.loads(path.read_text()) for path in sorted(ROOT.glob("reports/*.json"))]
    Path(folder, "reports").mkdir(parents=True)
    for number in range(size):
        record = records[number % len(records)]
        record = {**record, "id": f"{record['id']}-{number}"}
        Path(folder, "reports", record["id"] + ".json").write_text(json.dumps(record))
    for command in (
        "list --all",
        "report --format sarif",
        "report --format html",
        "export --format csv",
        "merge",
        "replay",
    ):
        place, arguments = (
            (f"{folder}-merged", ["merge", folder]) if command == "merge" else (folder, command.split())
        )
        output, cost = measured(urldiff, place, *arguments)
        assert command == "merge" or record["id"] in output
        print(f"{command}, {size:,} findings: {cost}", flush=True)


def main(urldiff: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        urls(urldiff, folder)
        for size in (1_000, 10_000):
            catalog(urldiff, f"{folder}/{size}", size)


if __name__ == "__main__":
    main(*sys.argv[1:])
