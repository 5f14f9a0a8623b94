"""Reads faults.toml, and plants its faults in copies of the correct parsers."""

import textwrap
import tomllib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
SUFFIXES = {"python": ".py", "node": ".cjs", "rust": ".rs"}
MARKERS = ("# A fault is planted here.", "// A fault is planted here.")
PLANTED = ("# planted", "// planted")


@dataclass(frozen=True)
class Fault:
    name: str
    kind: str
    language: str
    """The form that a worker runs: "python" or "node"."""
    witness: str
    """A valid URL that sets the fault off."""
    python: str
    node: str | None = None
    rust: str | None = None


def spell_out(witness: str | dict[str, Any]) -> str:
    if isinstance(witness, str):
        return witness
    return f"{witness['prefix']}{witness['repeat'] * witness['count']}{witness['suffix']}"


def load() -> list[Fault]:
    tables = tomllib.loads((HERE / "faults.toml").read_text())["fault"]
    return [Fault(**table | {"witness": spell_out(table["witness"])}) for table in tables]


def plant(fault: Fault, language: str, folder: Path) -> Path:
    """Writes the faulty parser into the folder, as subject.py, subject.cjs or subject.rs."""
    snippet = {"python": fault.python, "node": fault.node, "rust": fault.rust}.get(language)
    if snippet is None:
        raise ValueError(f"{fault.name} has no {language} form")
    source = (HERE / f"correct{SUFFIXES[language]}").read_text()
    (marker,) = (line for line in source.splitlines(keepends=True) if line.strip() in MARKERS)
    indentation = marker.removesuffix(marker.lstrip())
    subject = folder / f"subject{SUFFIXES[language]}"
    subject.write_text(source.replace(marker, textwrap.indent(snippet, indentation)))
    return subject


def planted_line(path: Path) -> int:
    """The number, from 1, of the subject's line that makes the result wrong."""
    lines = path.read_text().splitlines()
    (number,) = (number for number, line in enumerate(lines, 1) if line.endswith(PLANTED))
    return number
