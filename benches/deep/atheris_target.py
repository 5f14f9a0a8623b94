"""Fuzzes a planted Python parser with Atheris, and raises at the first answer that differs from correct.py's.

python atheris_target.py SUBJECT.py -dict=FILE -max_len=BYTES [other libFuzzer flags] [CORPUS]
"""

import importlib
import sys
from collections.abc import Callable
from pathlib import Path

import atheris  # type: ignore[import-not-found, import-untyped, unused-ignore]
import correct

Components = dict[str, str | None]
Parse = Callable[[str], Components]


class Difference(Exception):
    """The subject's answer is wrong. This tells a find from any other failure."""


def instrumented(subject: Path) -> Parse:
    atheris.enabled_hooks.add("RegEx")
    atheris.enabled_hooks.add("str")
    sys.path.insert(0, str(subject.resolve().parent))
    with atheris.instrument_imports(include=[subject.stem]):
        parse: Parse = importlib.import_module(subject.stem).parse
    return parse


def answer(parse: Parse, text: str) -> Components | None:
    try:
        return parse(text)
    except ValueError:
        return None


def main() -> None:
    if len(sys.argv) < 2:
        raise SystemExit(__doc__)
    parse = instrumented(Path(sys.argv[1]))

    def compare(data: bytes) -> None:
        # One character a byte: every input decodes, and the operands of a comparison occur in it as they are.
        text = data.decode("latin-1")
        if answer(parse, text) != answer(correct.parse, text):
            raise Difference(f"{len(data)} bytes, starting with {data[:200]!r}")

    atheris.Setup([sys.argv[0], *sys.argv[2:]], compare)
    atheris.Fuzz()


if __name__ == "__main__":
    main()
