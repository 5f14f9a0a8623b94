"""Memory and disk of one long search. Usage: soak.py URLDIFF [MINUTES] [OPTIONS OF FUZZ]"""

import os
import re
import subprocess
import sys
import tempfile
from pathlib import Path


def resident_kib(pid: int) -> int:
    """Of a process and all below it."""
    found = re.search(r"VmRSS:\s+(\d+)", Path(f"/proc/{pid}/status").read_text())
    children = [
        child for path in Path(f"/proc/{pid}/task").glob("*/children") for child in path.read_text().split()
    ]
    return (int(found[1]) if found else 0) + sum(resident_kib(int(child)) for child in children)


def files(folder: Path) -> int:
    return sum(len(names) for _, _, names in os.walk(folder))


def main(urldiff: str, minutes: str = "30", *options: str) -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [
            urldiff,
            "fuzz",
            "--op=parse",
            "--jobs=1",
            f"--time={minutes}m",
            f"--dir={folder}",
            *options,
        ]
        run = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True)
        work = Path(folder, "corpus/work")
        for minute in range(1, int(minutes)):
            try:
                raise SystemExit(f"it ended early, with status {run.wait(60)}")
            except subprocess.TimeoutExpired:
                sizes = f"{files(work / 'parse')} in the corpus, {files(work / 'spool')} in the spool"
                print(f"{minute} min: {resident_kib(run.pid) / 1024:.0f} MiB, {sizes}", flush=True)
        print(run.communicate()[0])


if __name__ == "__main__":
    main(*sys.argv[1:])
