"""Searches for each fault of faults.toml in a Python or Node function, each search on one core.

python3 benches/deep/functions.py URLDIFF [--release OLD_URLDIFF] [--atheris PYTHON]
"""

import argparse
import json
import os
import queue
import re
import subprocess
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from planting import HERE, SUFFIXES, Fault, load, plant, planted_line

DICTIONARY = HERE.parent.parent / "src/operations/generator/url.dict"
ATHERIS_FOUND = 77
FREE_CORES: queue.Queue[int] = queue.Queue()


def run(command: list[str], folder: Path) -> subprocess.CompletedProcess[str]:
    core = FREE_CORES.get()
    try:
        pinned = ["taskset", "-c", str(core), *command]
        return subprocess.run(
            pinned, cwd=folder, capture_output=True, text=True, errors="replace", check=False
        )
    finally:
        FREE_CORES.put(core)


def search(options: argparse.Namespace, urldiff: str, folder: Path, name: str, *more: str) -> float | None:
    """The seconds until the first input that blames the subject. The parser without a fault has none."""
    fixed = ["--op", "parse", "--jobs", "1", "--seed", str(options.seed), "--time", f"{options.limit}s"]
    result = run([urldiff, "fuzz", *fixed, "--parsers", name, "--until", name, *more], folder)
    if result.returncode not in (0, 1):
        raise SystemExit(result.stderr)
    met = re.search(r"Met \S+ after ([0-9.]+)s", result.stderr)
    return float(met[1]) if met else None


def rank_of_line(urldiff: str, folder: Path, name: str, subject: Path) -> int | None:
    """The place of the planted line among those that `show` names, for the first finding that has no cause."""
    listed = run([urldiff, "list", "--json"], folder).stdout.splitlines()
    ids = [it["id"] for it in map(json.loads, listed) if it["at_fault"] == name and it["cause"] is None]
    shown = run([urldiff, "show", ids[0], "--parsers", name], folder).stdout if ids else ""
    lines = [
        int(number) for number in re.findall(rf"^ +{re.escape(subject.name)}:(\d+)  ", shown, re.MULTILINE)
    ]
    return lines.index(planted_line(subject)) + 1 if planted_line(subject) in lines else None


def with_atheris(options: argparse.Namespace, fault: Fault, folder: Path) -> float | None:
    flags = [
        f"-dict={DICTIONARY}",
        "-max_len=100000",
        f"-max_total_time={options.limit}",
        f"-seed={options.seed}",
    ]
    (folder / "corpus").mkdir()
    for number, seed in enumerate((HERE.parent.parent / "corpus/seeds/parse.txt").read_text().splitlines()):
        (folder / "corpus" / str(number)).write_text(seed)
    target = [options.atheris, str(HERE / "atheris_target.py"), str(plant(fault, "python", folder))]
    start, result = time.monotonic(), run([*target, *flags, "corpus"], folder)
    if result.returncode not in (0, ATHERIS_FOUND):
        raise SystemExit(result.stderr)
    return time.monotonic() - start if result.returncode == ATHERIS_FOUND else None


def measure(options: argparse.Namespace, fault: Fault) -> dict[str, float | None]:
    row: dict[str, float | None] = {}
    with tempfile.TemporaryDirectory() as scratch:
        ours, old, theirs = folders = [Path(scratch, name) for name in ("ours", "release", "atheris")]
        for folder in folders:
            folder.mkdir()
        subject = plant(fault, fault.language, ours)
        name = f"{fault.language}:{subject.name}:parse"
        # Its built-in words are left out, so that none of them can be what a fault needs.
        row["urldiff"] = search(options, options.urldiff, ours, name, "--without", "trade-words")
        row["line"] = rank_of_line(options.urldiff, ours, name, subject)
        if options.release:
            runtime = {"python": "python3", "node": "node"}[fault.language]
            worker = HERE / f"released_worker{SUFFIXES[fault.language]}"
            command = f"mine={runtime} '{worker}' {plant(fault, fault.language, old).name}"
            row["release"] = search(options, options.release, old, "mine", "--worker", command)
        if options.atheris:
            row["atheris"] = with_atheris(options, fault, theirs)
    cells = [f"{key} {'-' if value is None else format(value, '.3g')}" for key, value in row.items()]
    print(
        f"{fault.name:32}{fault.kind:8}{fault.language:8}" + "".join(f"{cell:16}" for cell in cells),
        flush=True,
    )
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urldiff", type=os.path.abspath)
    parser.add_argument("--release", type=os.path.abspath, help="an older urldiff")
    parser.add_argument("--atheris", help="a Python that has Atheris")
    parser.add_argument("--limit", type=int, default=20, help="seconds")
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--at-once", type=int, default=1)
    options = parser.parse_args()
    for core in sorted(os.sched_getaffinity(0))[: options.at_once]:
        FREE_CORES.put(core)
    with ThreadPoolExecutor(options.at_once) as pool:
        rows = list(pool.map(lambda fault: measure(options, fault), load()))
    for key in rows[0]:
        hits = [value for row in rows if (value := row[key]) is not None and (key != "line" or value <= 3)]
        print(f"{'line among the first three' if key == 'line' else key}: {len(hits)} of {len(rows)}")


if __name__ == "__main__":
    main()
