"""The ratios of the harness, each side by side. Usage: speed.py URLDIFF [loop|workers|jobs|cataloguing]...

It needs Linux and an idle machine.
"""

import json
import os
import re
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT, search

PYTHON_WORKERS = "python-urllib,python-urllib3,python-yarl,python-rfc3986"
ROUNDS = 3


def loop(_: str, folder: str) -> str:
    build = ["cargo", "build", "--release", "--bench=whole", "--bench=bare", "--message-format=json"]
    messages = map(json.loads, subprocess.check_output(build, cwd=ROOT, text=True).splitlines())
    programs = {
        message["target"]["name"]: message["executable"] for message in messages if message.get("executable")
    }
    environment = {**os.environ, "URLDIFF_DIR": folder, "INPUTS": f"{folder}/inputs"}

    def rate(name: str, seed: int) -> float:
        command = [programs[name], f"-seed={seed}", "-max_len=4096", "-entropic=0", "-verbosity=0"]
        return float(subprocess.check_output(command, env=environment, cwd=folder, stderr=subprocess.DEVNULL))

    rates = [(rate("whole", seed), rate("bare", seed)) for seed in range(1, ROUNDS + 1)]
    whole, bare = (statistics.median(side) for side in zip(*rates))
    return f"{whole:,.0f} inputs per CPU second against {bare:,.0f}: {whole / bare:.2f}x"


def start(urldiff: str, folder: str, *options: str) -> subprocess.Popen[str]:
    command = [urldiff, "fuzz", "--no-seeds", "--seed=1", "--op=parse", "--dir", folder, *options]
    return subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True)


def inputs_of(run: subprocess.Popen[str]) -> int:
    """Ends the run when its search is over."""
    assert run.stderr
    count = next(found[1] for line in run.stderr if (found := re.match(r"([\d,]+) inputs in", line)))
    run.kill()
    run.wait()
    return int(count.replace(",", ""))


def workers(urldiff: str, folder: str) -> str:
    run = start(urldiff, folder, "--jobs=1", "--time=20s", f"--parsers={PYTHON_WORKERS}")

    def ticks() -> tuple[int, int]:
        table = {}
        for path in Path("/proc").glob("[0-9]*/stat"):
            fields = path.read_text().rpartition(") ")[2].split()
            table[int(path.parent.name)] = (int(fields[1]), int(fields[11]) + int(fields[12]))
        return table[run.pid][1], sum(used for parent, used in table.values() if parent == run.pid)

    time.sleep(6)
    before = ticks()
    time.sleep(12)
    own, theirs = (after - before for after, before in zip(ticks(), before))
    return f"the harness has {own / (own + theirs):.0%} of the CPU time, over {inputs_of(run):,} inputs"


def jobs(urldiff: str, folder: str) -> str:
    def inputs(runs: int, jobs: int) -> int:
        return sum(
            map(
                inputs_of,
                [start(urldiff, f"{folder}/{run}", f"--jobs={jobs}", "--time=10s") for run in range(runs)],
            )
        )

    rounds = [(inputs(1, 1), inputs(1, 2), inputs(2, 1)) for _ in range(ROUNDS)]
    one, two, apart = map(sum, zip(*rounds))
    return f"two jobs do {two / one:.2f}x the inputs of one; two separate runs do {apart / one:.2f}x"


def cataloguing(urldiff: str, _: str) -> str:
    found = search(urldiff, "--time=60s", "--seed=1")
    assert len(found.findings) > 300
    return f"{found.seconds - 60:.1f} s beside the search, for {len(found.findings)} findings: {found.seconds / 60 - 1:.1%}"


def main(urldiff: str, *names: str) -> None:
    for measure in (loop, workers, jobs, cataloguing):
        if not names or measure.__name__ in names:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                print(f"{measure.__name__}: {measure(urldiff, folder)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
