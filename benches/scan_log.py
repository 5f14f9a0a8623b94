"""Time and memory of `scan` on an access log. Usage: scan_log.py URLDIFF [LINES...]

The log is seeded. One line in a hundred has a backslash, which the scan must count exactly.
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


def main(urldiff: str, *sizes: str) -> None:
    for lines in map(int, sizes or ["1000000", "10000000"]):
        with tempfile.TemporaryDirectory() as folder:
            write_log(log := Path(folder, "access.log"), lines)
            start = time.monotonic()
            scan = subprocess.Popen([urldiff, "scan", "--json", "--dir", folder, log], stdout=subprocess.PIPE)
            assert scan.stdout
            counts = {found["id"]: found["lines"] for found in map(json.loads, scan.stdout)}
            megabytes = os.wait4(scan.pid, 0)[2].ru_maxrss / 1024
            assert counts[BACKSLASH] == lines // 100, counts
            print(
                f"{lines:,} lines: {time.monotonic() - start:.1f} s, {megabytes:.1f} MiB, {len(counts)} findings"
            )


if __name__ == "__main__":
    main(*sys.argv[1:])
