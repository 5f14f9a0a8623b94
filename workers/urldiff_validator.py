"""Runs a function of the user's as a check. The arguments are a module or a file, and the function."""

from __future__ import annotations

import asyncio
import functools
import importlib
import inspect
import os
import platform
import sys
from pathlib import Path
from typing import Any

from urldiff_offline import block_sockets, resolve_by_table
from urldiff_protocol import Fields, Library, serve


def load() -> Library:
    block_sockets()
    resolve_by_table()
    sys.dont_write_bytecode = True
    _, module, name = sys.argv
    sys.path[0] = os.getcwd()
    if module.endswith(".py"):
        sys.path.insert(0, str(Path(module).resolve().parent))
        module = Path(module).stem
    function: Any = functools.reduce(getattr, name.split("."), importlib.import_module(module))

    def decide(url: str) -> Fields:
        try:
            result = function(url)
            result = asyncio.run(result) if inspect.iscoroutine(result) else result
        except (Exception, SystemExit) as error:
            raise ValueError(f"it raises {type(error).__name__}: {error}") from error
        # `(False, reason)` is true as well.
        if type(result) in (tuple, list, dict):
            raise ValueError(f"it returns {result!r}, which could mean either; wrap it to return a bool")
        if not result:
            raise ValueError(f"it returns {result!r}")
        return {"serialized": result if isinstance(result, (str, bytes)) else None}

    return Library(platform.python_version(), {"decide": decide}, "serialized")


if __name__ == "__main__":
    serve(load)
