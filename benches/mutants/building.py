"""Builds the unit tests of a copy of the crate that holds every mutant of cargo-mutants' list."""

import json
import shutil
import subprocess
from pathlib import Path
from typing import Any

from weaving import Mutant, mutant_at, weave

ROOT = Path(__file__).resolve().parents[2]
TREE = ROOT / "target/mutants"


def listed() -> list[Mutant]:
    text = subprocess.check_output(["cargo", "mutants", "--list", "--json"], cwd=ROOT)
    return [Mutant(number, entry) for number, entry in enumerate(json.loads(text))]


def copy_the_tree() -> None:
    names = subprocess.check_output(["git", "ls-files", "-co", "--exclude-standard"], cwd=ROOT, text=True)
    for name in names.splitlines():
        (TREE / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy2(ROOT / name, TREE / name)
    shutil.copy(Path(__file__).with_name("switch.rs"), TREE / "src")
    # The tests look for a newer PHP there.
    (TREE / "target").mkdir(exist_ok=True)
    if not (TREE / "target/ci").exists():
        (TREE / "target/ci").symlink_to(ROOT / "target/ci")
    (TREE / "src/lib.rs").write_text((ROOT / "src/lib.rs").read_text() + "mod switch;\n")


def as_written(span: dict[str, Any]) -> dict[str, Any]:
    """For an error inside a macro, the place of its call."""
    return as_written(span["expansion"]["span"]) if span["expansion"] else span


def build(mutants: list[Mutant]) -> tuple[str, list[Mutant]]:
    """The test program and its mutants. Those that the compiler refuses are taken out, round by round."""
    copy_the_tree()
    files = {mutant.listed["file"] for mutant in mutants}
    command = ["cargo", "test", "--lib", "--no-run", "--message-format=json"]
    command.append("--config=profile.dev.package.urldiff.debug=0")
    while True:
        woven = {
            file: weave((ROOT / file).read_bytes(), [it for it in mutants if it.listed["file"] == file])
            for file in files
        }
        for file, text in woven.items():
            (TREE / file).write_bytes(text)
        run = subprocess.run(command, cwd=TREE, capture_output=True, text=True, check=False)
        messages = [json.loads(line) for line in run.stdout.splitlines()]
        if run.returncode == 0:
            program = next(message["executable"] for message in messages if message.get("executable"))
            return program, [mutant for mutant in mutants if mutant.place is not None]
        errors = [it["message"] for it in messages if it.get("message", {}).get("level") == "error"]
        spans = [as_written(span) for error in errors for span in error["spans"] if span["is_primary"]]
        refused = {mutant_at(woven.get(span["file_name"], b""), span["byte_start"]) for span in spans}
        if refused <= {None}:
            raise SystemExit("".join(error["rendered"] for error in errors) + run.stderr)
        mutants = [mutant for mutant in mutants if mutant.number not in refused]
