"""Searches for each fault of faults.toml that has a Rust form, under plain `cargo fuzz run` and with `urldiff fuzz`.

python3 benches/deep/crate.py URLDIFF FOLDER

The crate is made in FOLDER by `urldiff worker new rust`. Its first build takes some minutes.
"""

import argparse
import os
import re
import shutil
import subprocess
import time
from pathlib import Path

from planting import load, plant

READ = """match deep::parse(text) {
            Some(url) => Reading::accepted()
                .with(Component::Scheme, url.scheme)
                .with(Component::Userinfo, url.userinfo)
                .with(Component::Host, url.host)
                .with(Component::Port, url.port)
                .with(Component::Path, Some(url.path))
                .with(Component::Query, url.query)
                .with(Component::Fragment, url.fragment),
            None => Reading::rejected(request, "invalid"),
        }"""
ON_ONE_CORE = ["taskset", "-c", str(min(os.sched_getaffinity(0)))]


def make_crate(urldiff: str, folder: Path) -> None:
    (folder / "src").mkdir(parents=True)
    manifest = (
        '[package]\nname = "deep"\nversion = "0.1.0"\nedition = "2024"\n[lib]\npath = "src/subject.rs"\n'
    )
    (folder / "Cargo.toml").write_text(manifest)
    subprocess.run([urldiff, "worker", "new", "rust"], cwd=folder, check=True)
    adapter = folder / "urldiff_adapter.rs"
    adapter.write_text(re.sub(r"match text.*?\n        }", READ, adapter.read_text(), flags=re.DOTALL))


def under_cargo_fuzz(folder: Path, limit: int) -> float | None:
    subprocess.run(["cargo", "fuzz", "build", "-s", "none"], cwd=folder, check=True, capture_output=True)
    command = [
        "cargo",
        "fuzz",
        "run",
        "-s",
        "none",
        "differential",
        "--",
        f"-max_total_time={limit}",
        "-seed=1",
    ]
    # The variable only ends the search at its first new finding.
    environment, start = os.environ | {"URLDIFF_ABORT_ON_NEW": "1"}, time.monotonic()
    with subprocess.Popen(
        ON_ONE_CORE + command, cwd=folder, env=environment, stderr=subprocess.STDOUT, stdout=subprocess.PIPE
    ) as search:
        assert search.stdout
        times = [
            time.monotonic() - start for line in search.stdout if re.search(rb"new finding \S+\.deep\.", line)
        ]
    if search.returncode != 0 and not times:
        raise SystemExit(f"{' '.join(command)} failed")
    return times[0] if times else None


def embedded(urldiff: str, folder: Path, limit: int) -> float | None:
    command = [
        urldiff,
        "fuzz",
        "--op",
        "parse",
        "--jobs",
        "1",
        "--seed",
        "1",
        "--time",
        f"{limit}s",
        "--until",
        "deep",
    ]
    result = subprocess.run(ON_ONE_CORE + command, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(result.stderr)
    met = re.search(r"Met \S+ after ([0-9.]+)s", result.stderr)
    return float(met[1]) if met else None


def forget(folder: Path) -> None:
    for name in ("corpus", "reports", "fuzz/corpus", "fuzz/artifacts"):
        shutil.rmtree(folder / name, ignore_errors=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("urldiff", type=os.path.abspath)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--limit", type=int, default=60, help="seconds")
    options = parser.parse_args()
    if not options.folder.exists():
        make_crate(options.urldiff, options.folder)
    for fault in (fault for fault in load() if fault.rust):
        plant(fault, "rust", options.folder / "src")
        forget(options.folder)
        plain = under_cargo_fuzz(options.folder, options.limit)
        forget(options.folder)
        times = plain, embedded(options.urldiff, options.folder, options.limit)
        shown = ["missed" if seconds is None else f"{seconds:.1f} s" for seconds in times]
        print(f"{fault.name:32}{fault.kind:8}cargo fuzz {shown[0]:10}embedded {shown[1]}", flush=True)


if __name__ == "__main__":
    main()
