"""Which edits of tests/workers/edited.py are named after an acceptance. Usage: changed_parser.py URLDIFF"""

import json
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


def run(urldiff: str, folder: Path, edits: list[str], *command: str) -> None:
    options = ["--dir", str(folder), "--parsers", "mine", "--worker", f"mine={shlex.join(WORKER + edits)}"]
    done = subprocess.run([urldiff, *command, *options], capture_output=True, text=True, check=False)
    if done.returncode > 1:
        sys.exit(done.stderr)


def news(urldiff: str, accepted: Path, edits: list[str], *command: str) -> set[str]:
    """The ids that are new after a run. Each run gets a copy, so that none sees what another has found."""
    with tempfile.TemporaryDirectory() as copy:
        shutil.copytree(accepted, copy, dirs_exist_ok=True)
        run(urldiff, Path(copy), edits, *command)
        lines = subprocess.check_output([urldiff, "list", "--json", "--dir", copy], text=True).splitlines()
    return {finding["id"] for finding in map(json.loads, lines) if finding["status"] == "new"}


def main(urldiff: str) -> None:
    edits = subprocess.check_output([*WORKER, "--list"], text=True).split()
    with tempfile.TemporaryDirectory() as name:
        accepted, search = Path(name), [*SEARCH, "2", "--time", "20s"]
        run(urldiff, accepted, [], *SEARCH, "1", "--time", "1m")
        run(urldiff, accepted, [], "accept", "--all", "--reason", "known")
        alarms = sum(bool(news(urldiff, accepted, [], "replay")) for _ in range(10))
        # What a search finds in the unchanged parser says nothing of an edit.
        noise = news(urldiff, accepted, [], *search)
        print(f"unchanged: {alarms} of 10 replays are red, and a search finds {sorted(noise)}")
        for edit in edits:
            start = time.monotonic()
            if found := news(urldiff, accepted, [edit], "replay"):
                print(f"replay  {edit}: {len(found)} new, in {time.monotonic() - start:.1f} s", flush=True)
            elif found := news(urldiff, accepted, [edit], *search) - noise:
                print(f"search  {edit}: {sorted(found)}", flush=True)
            else:
                print(f"missed  {edit}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
