"""Audits each validator of published.toml for ten seconds, in its faulty release and in its fixed one.

python3 benches/audit/published.py URLDIFF FOLDER [REPORT...]

The packages are installed in FOLDER. Each bypass is then confirmed without urldiff: the
library allows it, and the use's own runtime reads it as the audit said.
"""

import json
import os
import subprocess
import sys
import tempfile
import tomllib
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

Case = dict[str, Any]

CALLS = {
    "pypi": [sys.executable, "-c", "import check, json; assert check.ok(json.loads(input()))"],
    "npm": ["node", "-e", "process.exit(+!require('./check.cjs').ok(JSON.parse(fs.readFileSync(0))))"],
}
READINGS = {
    "whatwg": [
        "node",
        "-p",
        "u = new URL(JSON.parse(fs.readFileSync(0)), process.argv[1] || undefined), `${u.protocol} ${u.hostname}`",
    ],
    "python-urllib": [
        sys.executable,
        "-c",
        "import json, sys, urllib.parse as p; u = p.urlsplit(p.urljoin(sys.argv[1], json.loads(input()))); print(u.scheme + ':', u.hostname)",
    ],
}


def install(case: Case, release: str, root: Path) -> Path:
    name = case.get("pypi") or case["npm"]
    folder = root / f"{name}-{release}"
    if "pypi" in case:
        command = [
            sys.executable,
            "-m",
            "pip",
            "install",
            "-q",
            "--only-binary",
            ":all:",
            "--target",
            str(folder),
        ]
        # That dependency has no wheel.
        command += ["--no-binary", "flask-principal", f"{name}=={release}", *case.get("beside", [])]
    else:
        command = [
            "npm",
            "install",
            "--silent",
            "--ignore-scripts",
            "--prefix",
            str(folder),
            f"{name}@{release}",
        ]
    if not folder.exists():
        subprocess.run(command, check=True, capture_output=True)
    (folder / ("check.py" if "pypi" in case else "check.cjs")).write_text(case["check"])
    return folder


def is_confirmed(case: Case, folder: Path, bypass: Any) -> bool:
    def run(command: list[str]) -> subprocess.CompletedProcess[str]:
        witness = json.dumps(bypass["effect"]["witness"])
        return subprocess.run(command, cwd=folder, input=witness, capture_output=True, text=True, check=False)

    if run(CALLS["pypi" if "pypi" in case else "npm"]).returncode != 0:
        return False
    if bypass["audit"]["use"] not in READINGS:
        return True
    reading = run([*READINGS[bypass["audit"]["use"]], bypass["effect"].get("base", "")]).stdout
    scheme, _, host = reading.strip().partition(": ")
    said = bypass["effect"]["text"].replace(",", "").split()
    return host in said if "goes" in said else scheme.rstrip(":") in said


def audit(urldiff: str, case: Case, folder: Path) -> list[Any]:
    check = "python:check.py:ok" if "pypi" in case else "node:check.cjs:ok"
    options = case.get("options", "").split() + [f"--example={url}" for url in case.get("examples", [])]
    if not {"origin", "clean-url"} & set(options):
        options += ["--use", case.get("use", "whatwg")]
    with tempfile.TemporaryDirectory() as results:
        command = [
            urldiff,
            "audit",
            "--json",
            "--seed",
            "1",
            "--time",
            "10s",
            "--dir",
            results,
            "--check",
            check,
        ]
        result = subprocess.run(command + options, cwd=folder, capture_output=True, text=True, check=False)
    if result.returncode not in (0, 1):
        raise SystemExit(f"{folder}: {result.stderr}")
    return [json.loads(line) for line in result.stdout.splitlines()]


def main() -> None:
    urldiff, root = os.path.abspath(sys.argv[1]), Path(sys.argv[2]).resolve()
    cases = tomllib.loads(Path(__file__).with_suffix(".toml").read_text())["case"]
    for case in (case for case in cases if case["report"] in sys.argv[3:] or not sys.argv[3:]):
        folders = [install(case, release, root) for release in case["releases"]]
        with ThreadPoolExecutor() as pool:
            old, new = pool.map(audit, [urldiff] * 2, [case] * 2, folders)
        found, stays = (any(case["cause"] == bypass["cause"] for bypass in side) for side in (old, new))
        print(
            f"{case['report']}: {case['cause']} is {'found' if found else 'MISSED'}, and {'STAYS' if stays else 'gone'}"
        )
        for folder, bypasses in zip(folders, (old, new)):
            for bypass in bypasses:
                verdict = "confirmed" if is_confirmed(case, folder, bypass) else "NOT CONFIRMED"
                print(
                    f"  {folder.name}  {bypass['id'].split('.')[-1]}  {bypass['effect']['witness']!r}  {verdict}",
                    flush=True,
                )


if __name__ == "__main__":
    main()
