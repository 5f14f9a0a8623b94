"""How many findings each fault of tests/workers/faulty.py gives. Usage: planted_faults.py URLDIFF [TIME]"""

import shlex
import statistics
import subprocess
import sys

from harness import ROOT, search

WORKERS = ROOT / "tests/workers"


def blamed(urldiff: str, time: str, script: str, *arguments: str) -> int:
    command = shlex.join([sys.executable, str(WORKERS / script), *arguments])
    options = ["--jobs", "1", "--seed", "1", "--time", time]
    found = search(urldiff, "--parsers", "mine", "--worker", f"mine={command}", *options)
    count = sum(finding["at_fault"] == "mine" for finding in found.findings)
    print(
        f"{count:3} findings, {found.seconds:3.0f} s in all: {' '.join(arguments) or 'no fault'}", flush=True
    )
    return count


def main(urldiff: str, time: str = "20s") -> None:
    faults = subprocess.check_output([sys.executable, WORKERS / "faulty.py", "--list"], text=True).split()
    wrongly = blamed(urldiff, time, "rfc3986.py")
    counts = [blamed(urldiff, time, "faulty.py", fault) for fault in faults]
    print(
        f"{sum(map(bool, counts))} of {len(faults)} found, {statistics.mean(counts):.2f} findings on average"
    )
    sys.exit(bool(wrongly) or not all(counts))


if __name__ == "__main__":
    main(*sys.argv[1:])
