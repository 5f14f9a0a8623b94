"""How soon a search from an empty corpus finds reported bugs. Usage: old_bugs.py URLDIFF [SEED]

A bug is found when the search gives the very id that the reported input gives. The time is doubled
until it does.
"""

import itertools
import sys

from harness import compare, search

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
SECONDS = [1, 2, 4, 8, 16, 32, 64]


def main(urldiff: str, seed: str = "1") -> None:
    for release, group in itertools.groupby(BUGS, key=lambda bug: bug[0]):
        waiting = {}
        for _, name, arguments in group:
            findings = compare(urldiff, "--parsers", release, *arguments)
            waiting[name] = {finding["id"] for finding in findings if finding["at_fault"] == release}
            assert waiting[name], f"{release} does not show this: {name}"
        for seconds in SECONDS:
            options = ["--no-seeds", "--jobs", "1", "--seed", seed, "--time", f"{seconds}s"]
            found = search(urldiff, "--parsers", release, *options)
            ids = {finding["id"] for finding in found.findings}
            for name in [name for name in waiting if waiting[name] & ids]:
                print(f"{release}: {name}: {seconds} s of search, {found.seconds:.0f} s in all", flush=True)
                del waiting[name]
            if not waiting:
                break
        for name in waiting:
            print(f"{release}: {name}: not found in {SECONDS[-1]} s", flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
