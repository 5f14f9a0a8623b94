"""How soon one job finds things from an empty corpus, over five seeds.

A time is that from the start of the search until it wrote the first input that shows the finding.
"""

import argparse
import functools
import itertools
import math
import re
import shlex
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import NamedTuple

from harness import ROOT, compare

SEEDS = range(1, 6)
VARIANTS = {
    "whole": [],
    "no-mutator": ["--without=mutator"],
    "no-sweep": ["--without=sweep"],
    "no-feedback": ["--without=feedback"],
    "bytes-only": ["--without=mutator,sweep"],
    "edge-coverage": ["--engine=cargo-fuzz", f"--source={ROOT}"],
}
# The release, what is wrong with it, and the arguments of `compare` that show it.
BUGS = [
    ("url@2.2.0", "username() panics", ["x:/a/..//b"]),
    ("http@0.2.1", "host() panics", ["http://[]@["]),
    ("url@2.5.2", "Punycode of plain ASCII, RUSTSEC-2024-0421", ["http://xn--a-.example/"]),
    ("url@2.5.8", "a file URL loses its host", ["file://a.example/C:/x"]),
    ("url@2.5.8", "a caret stays raw", ["http://a.example/a^b"]),
    ("url@2.3.1", "a path turns into an authority", ["x:/.//:/"]),
    ("url@2.2.2", "a name may end in a number", ["http://a.example.09/"]),
    ("url@2.1.0", "a join loses a file URL's host", ["/y", "--base", "file://a.example/x/z"]),
    ("uriparse@0.6.3", "an empty scheme is accepted", ["://a.example/"]),
    ("url@2.2.1", "idna 0.2.2 hangs", ["http://xn--f\u034a-PTP.example/"]),
]


class Quarry(NamedTuple):
    name: str
    options: list[str]
    # Values of --until, and how many of them must be met.
    wanted: list[str]
    enough: int = 1


def old_bugs(urldiff: str) -> Iterator[Quarry]:
    """A bug is found when the search gives an id that the reported input gives."""
    for release, name, arguments in BUGS:
        findings = [
            found
            for found in compare(urldiff, "--parsers", release, *arguments)
            if found["at_fault"] == release
        ]
        assert findings, f"{release} does not show this: {name}"
        op = "resolve" if "--base" in arguments else "parse"
        yield Quarry(
            f"{release}: {name}", ["--parsers", release, "--op", op], [found["id"] for found in findings]
        )


def planted_faults(_: str) -> Iterator[Quarry]:
    """Without its fault the worker is never blamed, so any blame counts."""
    script = [sys.executable, str(ROOT / "tests/workers/faulty.py")]
    for fault in subprocess.check_output([*script, "--list"], text=True).split():
        op = "resolve" if fault.startswith("resolve-") else "parse"
        yield Quarry(
            fault, ["--parsers=mine", f"--worker=mine={shlex.join([*script, fault])}", "--op", op], ["mine"]
        )


def catalog(_: str) -> Iterator[Quarry]:
    ids = [path.stem for path in ROOT.glob("reports/parse.*.json")]
    for share in (0.9, 0.97):
        name = f"{share:.0%} of the {len(ids)} findings of parse"
        yield Quarry(name, ["--op", "parse"], ids, math.ceil(share * len(ids)))


SUITES = {"old-bugs": old_bugs, "planted-faults": planted_faults, "catalog": catalog}


def hunt(urldiff: str, quarry: Quarry, options: list[str], seed: int) -> tuple[float, int]:
    """The time, which is infinite for a miss, and how many of the wanted were met."""
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        command = [
            urldiff,
            "fuzz",
            "--no-seeds",
            "--jobs=1",
            f"--seed={seed}",
            f"--dir={folder}",
            *quarry.options,
            *options,
        ]
        command.append("--until=" + ",".join(quarry.wanted))
        with subprocess.Popen(
            command, stdout=subprocess.DEVNULL, stderr=subprocess.PIPE, text=True
        ) as search:
            assert search.stderr
            times: list[float] = []
            for line in search.stderr:
                if line.startswith("error"):
                    raise SystemExit(line + search.stderr.read())
                times += map(float, re.findall(r"^Met .* after ([\d.]+)s", line))
                if len(times) == quarry.enough or "Cataloguing" in line:
                    break
            search.kill()
    return max(times) if len(times) == quarry.enough else math.inf, len(times)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urldiff", type=Path)
    parser.add_argument("suite", choices=SUITES)
    parser.add_argument("--variants", nargs="+", choices=VARIANTS, default=["whole"])
    parser.add_argument("--limit", default="60s", help="the time after which a search has missed")
    parser.add_argument("--at-once", type=int, default=1, help="how many searches run at the same time")
    arguments = parser.parse_args()
    urldiff = str(arguments.urldiff.resolve())
    quarries = list(SUITES[arguments.suite](urldiff))
    with ThreadPoolExecutor(arguments.at_once) as pool:
        for variant in arguments.variants:
            options = [*VARIANTS[variant], f"--time={arguments.limit}"]
            every: list[float] = []
            results = pool.map(
                functools.partial(hunt, urldiff), *zip(*itertools.product(quarries, [options], SEEDS))
            )
            for quarry in quarries:
                times, met = zip(*itertools.islice(results, len(SEEDS)))
                every += times
                counts = f", {min(met)} to {max(met)} met" if quarry.enough > 1 else ""
                print(
                    f"{variant}: {quarry.name}: median {statistics.median(times):.2f} s, worst {max(times):.2f} s{counts}",
                    flush=True,
                )
            print(
                f"{variant}: {sum(map(math.isfinite, every))} of {len(every)} found, median {statistics.median(every):.2f} s",
                flush=True,
            )


if __name__ == "__main__":
    main()
