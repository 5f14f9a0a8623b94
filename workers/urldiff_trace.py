"""Says which lines and branches of the subject a request runs."""

from __future__ import annotations

import dis
import functools
import gc
import linecache
import os
import sys
import sysconfig
from types import CodeType, FrameType
from typing import Any, Callable

STANDARD_LIBRARY = sysconfig.get_path("stdlib") + os.sep
# The rest of the standard library is plumbing.
URL_MODULES = (os.path.join("urllib", "parse.py"),)
WORKER = os.path.dirname(os.path.abspath(__file__)) + os.sep
JUMPS = frozenset(dis.hasjrel + dis.hasjabs)


def is_installed(path: str) -> bool:
    return "site-packages" in path or "dist-packages" in path


def is_subject(path: str) -> bool:
    if not path.endswith(".py") or path.startswith(WORKER):
        return False
    return is_installed(path) or not path.startswith(STANDARD_LIBRARY) or path.endswith(URL_MODULES)


def is_own(path: str) -> bool:
    return is_subject(path) and not is_installed(path) and not path.startswith(STANDARD_LIBRARY)


def name_in_hex(path: str) -> str:
    """The user's own files get a relative name, which tells them from libraries."""
    return os.fsencode(os.path.relpath(path) if is_own(path) else path).hex()


def points_of(code: CodeType) -> dict[int, int]:
    """The line of each instruction that starts a line, or to which a branch can lead."""
    starts = dict(dis.findlinestarts(code))
    points: dict[int, int] = {}
    line, follows_jump, has_begun = None, False, "RESUME" not in dis.opmap
    for instruction in dis.get_instructions(code):
        line = starts.get(instruction.offset, line)
        if (
            has_begun
            and line
            and (follows_jump or instruction.is_jump_target or instruction.offset in starts)
        ):
            points[instruction.offset] = line
        # The body of a function may be on the line of its `def`.
        follows_jump = instruction.opcode in JUMPS or not has_begun
        has_begun = has_begun or instruction.opname == "RESUME"
    return points


class Function:
    """Traces one function, for as long as it has points that have not been reported."""

    def __init__(self, code: CodeType, news: list[tuple[str, int, int]]) -> None:
        self.code = code
        is_traced = is_subject(code.co_filename) and code.co_name != "<module>"
        self.points = points_of(code) if is_traced else {}
        self.left = left = set(self.points)

        def step(frame: FrameType, _event: str, _argument: Any) -> Any:
            if frame.f_lasti in left:
                left.remove(frame.f_lasti)
                news.append((code.co_filename, self.points[frame.f_lasti], frame.f_lasti))
            return step

        self.step = step


class Tracer:
    def __init__(self) -> None:
        self.functions: dict[int, Function] = {}
        self.news: list[tuple[str, int, int]] = []
        # An answer from a cache would run no line. `urlsplit` has one.
        kind = type(functools.lru_cache(maxsize=1)(len))
        caches: list[Any] = [thing for thing in gc.get_objects() if type(thing) is kind]
        self.caches = [
            cache
            for cache in caches
            if hasattr(cache.__wrapped__, "__code__") and is_subject(cache.__wrapped__.__code__.co_filename)
        ]

    def answer(self, request: str, run: Callable[[str], object]) -> str:
        verb, _, rest = request.partition(" ")
        if verb == "trace":
            return self.trace(lambda: run(rest))
        if verb == "source":
            return self.source(rest)
        if verb == "files":
            paths = {vars(module).get("__file__") or "" for module in sys.modules.values() if module}
            return " ".join(["ok", *sorted(name_in_hex(path) for path in paths if is_own(path))])
        for function in self.functions.values():
            function.left.update(function.points)
        return "ok"

    def enter(self, frame: FrameType, _event: str, _argument: Any) -> Any:
        function = self.functions.get(id(frame.f_code))
        if function is None:
            function = self.functions[id(frame.f_code)] = Function(frame.f_code, self.news)
        if not function.left:
            return None
        # Python 3.13 sends single instructions only to a frame that has its tracer already.
        frame.f_trace = function.step
        frame.f_trace_lines, frame.f_trace_opcodes = False, True
        return function.step

    def trace(self, run: Callable[[], object]) -> str:
        for cache in self.caches:
            cache.cache_clear()
        # Python 3.12 sends them only if some frame has asked before.
        sys._getframe().f_trace_opcodes = True
        sys.settrace(self.enter)
        try:
            run()
        finally:
            sys.settrace(None)
        reply = "ok" + "".join(f" {name_in_hex(path)}:{line}.{offset}" for path, line, offset in self.news)
        self.news.clear()
        return reply

    def source(self, name: str) -> str:
        path = os.path.abspath(os.fsdecode(bytes.fromhex(name)))
        own = [it for it in self.functions.values() if os.path.abspath(it.code.co_filename) == path]
        lines = sorted({line for function in own for line in function.points.values()})
        text = "".join(linecache.getlines(path))
        return f"ok {text.encode().hex()} {','.join(map(str, lines))}"
