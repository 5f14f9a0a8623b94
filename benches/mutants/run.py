"""Runs the unit tests against every mutant that cargo-mutants lists, and prints those that survive.

It needs cargo-mutants and what `.ci/run` installs. One build holds all the mutants, where `cargo mutants`
builds once for each, and each meets only the tests that run its code, the quickest first.
"""

import argparse
import os
import random
import signal
import subprocess
import tempfile
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from building import TREE, build, listed
from weaving import Mutant


class Test(NamedTuple):
    seconds: float
    name: str
    places: frozenset[int]


def outcome(program: str, test: str, limit: float, **environment: str) -> str:
    command = [program, "--include-ignored", "--exact", test]
    with subprocess.Popen(
        command,
        cwd=TREE,
        env=os.environ | environment,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        start_new_session=True,
    ) as process:
        try:
            return "caught" if process.wait(limit) else "missed"
        except subprocess.TimeoutExpired:
            os.killpg(process.pid, signal.SIGKILL)
            return "timeout"


def quick_tests(program: str, slowest: float) -> list[Test]:
    tests = []
    for line in subprocess.check_output([program, "--list", "--format=terse"], text=True).splitlines():
        name, start = line.removesuffix(": test"), time.monotonic()
        with tempfile.NamedTemporaryFile("r") as reached:
            result = outcome(program, name, slowest, REACHED=reached.name)
            if result == "caught":
                raise SystemExit(f"{name} fails without a mutant")
            if result == "timeout":
                print(f"too slow to take part: {name}", flush=True)
            else:
                tests.append(Test(time.monotonic() - start, name, frozenset(map(int, reached))))
    return sorted(tests)


def fate(program: str, tests: list[Test], mutant: Mutant) -> str:
    outcomes = (
        outcome(program, test.name, 2 + 4 * test.seconds, MUTANT=str(mutant.number))
        for test in tests
        if mutant.place in test.places
    )
    return next((result for result in outcomes if result != "missed"), "missed")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slowest", type=float, default=2, help="tests of more seconds are left out")
    parser.add_argument("--jobs", type=int, default=os.cpu_count())
    parser.add_argument("--sample", type=int, help="so many mutants, drawn with a fixed seed")
    arguments = parser.parse_args()
    every = listed()
    if arguments.sample:
        print(f"a sample of {len(every)} mutants", flush=True)
        drawn = set(random.Random(1).sample(range(len(every)), arguments.sample))
        every = [mutant for mutant in every if mutant.number in drawn]
    program, mutants = build(every)
    tests = quick_tests(program, arguments.slowest)
    counts = Counter({"do not compile": len(every) - len(mutants)})
    with ThreadPoolExecutor(arguments.jobs) as pool:
        for mutant, result in zip(mutants, pool.map(lambda mutant: fate(program, tests, mutant), mutants)):
            counts[result] += 1
            if result == "missed":
                print(mutant.listed["name"], flush=True)
    print(f"{len(every)} mutants: " + ", ".join(f"{count} {result}" for result, count in counts.items()))


if __name__ == "__main__":
    main()
