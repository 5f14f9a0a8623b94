"""Which edits of tests/workers/edited.py are named after an acceptance. Usage: changed_parser.py URLDIFF"""

import shlex
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT

WORKER = [sys.executable, str(ROOT / "tests/workers/edited.py")]
SEARCH = ["fuzz", "--jobs", "1", "--seed"]


def run(urldiff: str, folder: Path, edits: list[str], *command: str) -> int:
    options = ["--dir", str(folder), "--parsers", "mine", "--worker", f"mine={shlex.join(WORKER + edits)}"]
    done = subprocess.run([urldiff, *command, *options], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)
    return done.returncode


def is_red(urldiff: str, accepted: Path, edits: list[str], *command: str) -> bool:
    """Each run gets a copy, so that none sees what another has found."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(accepted, copy, dirs_exist_ok=True)
        return run(urldiff, Path(copy), edits, *command) == 1


def main(urldiff: str) -> None:
    edits = subprocess.check_output([*WORKER, "--list"], text=True).split()
    with tempfile.TemporaryDirectory() as name:
        accepted = Path(name)
        run(urldiff, accepted, [], *SEARCH, "1", "--time", "1m")
        run(urldiff, accepted, [], "accept", "--all", "--reason", "known")
        alarms = sum(is_red(urldiff, accepted, [], "replay") for _ in range(10))
        is_noisy = is_red(urldiff, accepted, [], *SEARCH, "2", "--time", "20s")
        print(
            f"unchanged: {alarms} of 10 replays are red, and the search is {'red' if is_noisy else 'green'}"
        )
        for edit in edits:
            start = time.monotonic()
            if is_red(urldiff, accepted, [edit], "replay"):
                print(f"replay  {edit}, in {time.monotonic() - start:.1f} s", flush=True)
            elif is_red(urldiff, accepted, [edit], *SEARCH, "2", "--time", "20s"):
                print(f"search  {edit}", flush=True)
            else:
                print(f"missed  {edit}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
