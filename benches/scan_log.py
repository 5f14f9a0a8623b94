"""Time and memory of `scan` on an access log. Usage: scan_log.py URLDIFF [LINES...]

At the first size it also compares one scan on two cores with two separate scans. The log is seeded. One line in a hundred has a backslash, which the scan must count exactly.
"""

import json
import os
import random
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ODDITIES = ["/%2e%2e", "//", "/a%2Fb", "/%FF", "/..", ";v=1", "/%", "/caf\\xC3\\xA9"]
BACKSLASH = "target.segments.backslash"


def write_log(path: Path, lines: int) -> None:
    rng = random.Random(1)
    with path.open("w") as log:
        for number in range(lines):
            odd = rng.choice(ODDITIES) if number % 100 > 94 else "/a\\x5Cb" if number % 100 == 0 else ""
            target = f"/api/v2/items/{rng.getrandbits(32):x}{odd}?page={number % 50}&q=red+shoes%20{number}"
            log.write(
                f'192.0.2.1 - - [01/Jan/2026:00:00:00 +0000] "GET {target} HTTP/1.1" 200 512 "-" "agent"\n'
            )


def scan(urldiff: str, log: Path, lines: int, *commands: list[str]) -> tuple[float, float]:
    """Runs a scan behind each of these commands, all at once. Gives the seconds, and the MiB of the largest."""
    start, megabytes = time.monotonic(), 0.0
    folders = [tempfile.mkdtemp(dir=log.parent) for _ in commands]
    scans = [
        subprocess.Popen([*before, urldiff, "scan", "--json", "--dir", folder, log], stdout=subprocess.PIPE)
        for before, folder in zip(commands, folders)
    ]
    for running in scans:
        assert running.stdout
        counts = {found["id"]: found["lines"] for found in map(json.loads, running.stdout)}
        megabytes = max(megabytes, os.wait4(running.pid, 0)[2].ru_maxrss / 1024)
        assert counts[BACKSLASH] == lines // 100, counts
    return time.monotonic() - start, megabytes


def main(urldiff: str, *sizes: str) -> None:
    for place, lines in enumerate(map(int, sizes or ["1000000", "10000000"])):
        with tempfile.TemporaryDirectory() as folder:
            write_log(log := Path(folder, "access.log"), lines)
            seconds, megabytes = scan(urldiff, log, lines, [])
            print(f"{lines:,} lines: {seconds:.1f} s, {megabytes:.1f} MiB")
            if place == 0:
                cores = [["taskset", "--cpu-list", core] for core in "01"]
                (one, _), (apart, _) = scan(urldiff, log, lines, cores[0]), scan(urldiff, log, lines, *cores)
                print(
                    f"one core: {one:.1f} s. Two gain {one / seconds:.2f}x, and two separate scans {2 * one / apart:.2f}x"
                )


if __name__ == "__main__":
    main(*sys.argv[1:])
