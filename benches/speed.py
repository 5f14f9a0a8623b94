"""The ratios of the harness, each side by side. Usage: speed.py URLDIFF [MEASURE]...

The measures are release, cargo_fuzz, workers, jobs and cataloguing. The first needs an older urldiff in OLD_URLDIFF.
They need Linux and an idle machine.
"""

import os
import re
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from harness import ROOT, lines, search

PYTHON_WORKERS = "python-urllib,python-urllib3,python-yarl,python-rfc3986"
ROUNDS = 3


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


def cpu_seconds() -> float:
    usage = resource.getrusage(resource.RUSAGE_CHILDREN)
    return usage.ru_utime + usage.ru_stime


def release(urldiff: str, folder: str) -> str:
    known = {path.stem for path in (ROOT / "reports").glob("parse.*.json")}

    def measure(program: str, seed: int) -> tuple[float, int]:
        before, results = cpu_seconds(), tempfile.mkdtemp(dir=folder)
        options = ["--no-seeds", f"--seed={seed}", "--op=parse", "--jobs=1", "--time=10s", "--dir", results]
        said = subprocess.run([program, "fuzz", *options], capture_output=True, text=True, check=False).stderr
        inputs = int(re.findall(r"([\d,]+) inputs in", said)[0].replace(",", ""))
        rate = inputs / (cpu_seconds() - before)
        return rate, len(known & {finding["id"] for finding in lines(program, results, "list", "--json")})

    rounds = [
        (measure(urldiff, seed), measure(os.environ["OLD_URLDIFF"], seed)) for seed in range(1, ROUNDS + 1)
    ]
    new, old = (statistics.median(rate for rate, _ in side) for side in zip(*rounds))
    recall = " against ".join(str([found for _, found in side]) for side in zip(*rounds))
    return f"{new:,.0f} inputs per CPU second against {old:,.0f}: {new / old:.2f}x; of {len(known)} findings, {recall}"


def cargo_fuzz(urldiff: str, folder: str) -> str:
    subprocess.run(
        ["cargo", "fuzz", "build", "-s", "none", "parse"], cwd=ROOT, check=True, capture_output=True
    )
    command = [
        "cargo",
        "fuzz",
        "run",
        "-s",
        "none",
        "parse",
        tempfile.mkdtemp(dir=folder),
        "--",
        "-max_total_time=29",
    ]
    said = subprocess.run(
        command, cwd=ROOT, env=os.environ | {"URLDIFF_DIR": folder}, capture_output=True, check=True
    )
    runs, seconds = map(int, re.findall(rb"Done (\d+) runs in (\d+) second", said.stderr)[0])
    embedded = inputs_of(start(urldiff, f"{folder}/embedded", "--jobs=1", "--time=30s")) / 30
    return f"{runs / seconds:,.0f} inputs a second against {embedded:,.0f}: {runs / seconds / embedded:.2f}x"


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
    found = search(urldiff, "--time=90s", "--seed=1", "--jobs=1", f"--parsers={PYTHON_WORKERS}")
    assert len(found.findings) > 300
    return f"{found.seconds - 90:.1f} s beside the search, for {len(found.findings)} findings: {found.seconds / 90 - 1:.1%}"


def main(urldiff: str, *names: str) -> None:
    for measure in (release, cargo_fuzz, workers, jobs, cataloguing):
        if not names or measure.__name__ in names:
            with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
                print(f"{measure.__name__}: {measure(urldiff, folder)}", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
