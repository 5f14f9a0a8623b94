"""Fails if a module of src/ imports one that lib.rs lists after it, or if files import each other in a circle."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

SOURCE = Path(__file__).parent.parent / "src"

Module = tuple[str, ...]


def module_of(file: Path) -> Module:
    parts = file.relative_to(SOURCE).with_suffix("").parts
    return parts[:-1] if parts[-1] in ("mod", "lib") else parts


def code_of(file: Path) -> str:
    """Without comments, and without the unit tests at its end, which may use anything."""
    text = re.split(r"#\[cfg\((?:all\()?test.*\]\nmod tests \{", file.read_text())[0]
    return re.sub(r"(?m)^\s*//.*|pub\(in [\w:]+\)", "", text)


def is_test(file: Path) -> bool:
    return not {"tests", "test_support"}.isdisjoint(module_of(file))


CODE = {module_of(file): code_of(file) for file in SOURCE.rglob("*.rs") if not is_test(file)}


def flattened(tree: str) -> Iterator[str]:
    """`a::{b, c::{d, e}}` gives `a::b`, `a::c::d` and `a::c::e`."""
    innermost = re.search(r"([\w:]*)\{([^{}]*)\}", tree)
    if not innermost:
        yield from (path.split(" as ")[0].strip() for path in tree.split(",") if path.strip())
        return
    paths = ",".join(innermost[1] + item.strip() for item in innermost[2].split(",") if item.strip())
    yield from flattened(tree[: innermost.start()] + paths + tree[innermost.end() :])


def imports(module: Module) -> Iterator[Module]:
    code = CODE[module]
    used = [path for tree in re.findall(r"\buse ([^;]*);", code) for path in flattened(tree)]
    inline = re.findall(r"(?<![\w:$])((?:crate|super)(?:::\w+)+)", re.sub(r"\buse [^;]*;", "", code))
    for path in used + inline:
        parts, start = [part for part in path.split("::") if part != "self"], module
        if parts[0] == "crate":
            parts, start = parts[1:], ()
        elif parts[0] != "super" and (*module, parts[0]) not in CODE:
            continue
        while parts and parts[0] == "super":
            parts, start = parts[1:], start[:-1]
        yield (*start, *parts)


def home_of(path: Module) -> Module:
    """The file that defines an item, through any re-exports."""
    length = max(length for length in range(len(path) + 1) if path[:length] in CODE)
    module, rest = path[:length], path[length:]
    origins = [origin for origin in imports(module) if rest and origin[-1] == rest[0] and origin != path]
    return home_of(origins[0]) if origins else module


def main() -> None:
    order = re.findall(r"(?m)^(?:pub )?mod (\w+);", CODE[()])
    graph = {module: {home_of(path) for path in imports(module)} - {module} for module in CODE if module}
    for module, others in graph.items():
        for other in others:
            if module[0] in order and other and order.index(other[0]) > order.index(module[0]):
                sys.exit(f"{'::'.join(module)} imports {'::'.join(other)}, which lib.rs lists after it")
    try:
        TopologicalSorter(graph).prepare()
    except CycleError as error:
        sys.exit("These import each other in a circle: " + ", ".join("::".join(it) for it in error.args[1]))


if __name__ == "__main__":
    main()
