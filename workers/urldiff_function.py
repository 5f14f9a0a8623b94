"""Runs a function of the user's. The arguments are a role, a standard, a module or file, and its name."""

from __future__ import annotations

import asyncio
import dataclasses
import functools
import importlib
import importlib.metadata
import importlib.util
import inspect
import os
import platform
import sys
import traceback
from collections.abc import Mapping
from pathlib import Path
from types import ModuleType
from typing import Any, Callable

from urldiff_offline import block_sockets, by_table, resolve_with
from urldiff_protocol import NOT_EXPOSED, BrokenWrapper, Denied, Fields, Library, serve

KEYS = ("scheme", "userinfo", "host", "port", "path", "query", "fragment", "serialized")
# They show which keys the function gives, and whether it works at all.
PROBES = ("https://a.example/", "http://u:p@a.example:81/p?q#f", "https://a.example:81/p?q#f", "/p?q")

Call = Callable[[str], Any]


def load_module(name: str) -> ModuleType:
    sys.path[0] = os.getcwd()
    if not name.endswith(".py"):
        return importlib.import_module(name)
    path = Path(name).resolve()
    if not path.is_file():
        sys.exit(f"there is no file {name}")
    sys.path.insert(0, str(path.parent))
    spec = importlib.util.spec_from_file_location("subject" if path.stem in sys.modules else path.stem, path)
    assert spec and spec.loader
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module


def own_traceback(error: BaseException) -> str:
    """Without the frames of this worker."""
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith((os.path.dirname(__file__), "<frozen"))]
    return "".join(traceback.format_list(own) + traceback.format_exception_only(type(error), error)).rstrip()


def is_programming_error(error: BaseException) -> bool:
    """`None.endswith` is how many checks deny a URL without a host, so that is none."""
    is_of_module = isinstance(error, AttributeError) and str(error).startswith("module ")
    # What it lacks here, it may well have where it is deployed, and there allow more.
    last_frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
    is_of_environment = isinstance(error, KeyError) and last_frame.f_globals.get("__name__") == "os"
    kinds = (NameError, ImportError, SyntaxError, FileNotFoundError, PermissionError)
    return is_of_module or is_of_environment or isinstance(error, kinds)


def imported_libraries() -> str:
    distributions: Any = getattr(importlib.metadata, "packages_distributions", dict)()
    modules = [module for module in sys.modules if not module.startswith("_")]
    names = sorted({name for module in modules for name in distributions.get(module, ())})
    return ",".join(f"{name}@{importlib.metadata.version(name)}" for name in names[:60]).replace(" ", "")


def first_boolean(result: Any) -> bool | None:
    """What a result such as `(False, reason)` seems to say."""
    if dataclasses.is_dataclass(result):
        result = [getattr(result, field.name, None) for field in dataclasses.fields(result)]
    values = (
        result.values() if isinstance(result, dict) else result if isinstance(result, (tuple, list)) else ()
    )
    return next((value for value in values if isinstance(value, bool)), None)


def as_check(call: Call, probe: str) -> Library:
    def decide(url: str) -> Fields:
        try:
            result = call(url)
        except SystemExit as error:
            raise RuntimeError(f"it exits with {error}") from error
        except Exception as error:
            if is_programming_error(error):
                raise BrokenWrapper(own_traceback(error)) from error
            raise
        # `(False, reason)` is true as well.
        is_plain = type(result) in (tuple, list, dict)
        if is_plain or (result and not hasattr(result, "__bool__") and first_boolean(result) is False):
            # To take a yes for a no would hide a bypass, and the reverse would make one up.
            error_type = Denied if is_plain and not first_boolean(result) else BrokenWrapper
            raise error_type(f"it returns {result!r}, which could mean either; wrap it to return a bool")
        if not result:
            raise Denied(f"it returns {result!r}")
        return {"serialized": result if isinstance(result, (str, bytes)) else None}

    # A check may import its library only when it is called.
    try:
        call(probe)
    except (Exception, SystemExit):  # noqa: BLE001, S110 - the audit meets it again
        pass
    return Library(platform.python_version(), {"decide": decide}, "serialized", Denied, imported_libraries())


def probed_keys(call: Call) -> set[str]:
    results, errors = [], []
    for url in PROBES:
        try:
            results.append(call(url))
        except ValueError:
            results.append(None)
        except Exception as error:  # noqa: BLE001 - shown below
            errors.append(error)
    if not results:
        sys.exit(f"it fails on every ordinary URL, such as {PROBES[0]}:\n{own_traceback(errors[0])}")
    keys = {key for result in results if isinstance(result, Mapping) for key in result}
    given = [result for result in results if result is not None]
    if given and keys.isdisjoint(KEYS[:-1]):
        sys.exit(f"it returns {given[0]!r}. A parser returns a dict with some of {', '.join(KEYS[:-1])}")
    return keys


def as_parser(call: Call) -> Library:
    usual = probed_keys(call)
    keys = [key for key in KEYS if key != "serialized" or key in usual]
    left_out = {key: None if key in usual else NOT_EXPOSED for key in keys}

    def parse(text: str) -> Fields:
        result = call(text)
        if type(result) is not dict and not isinstance(result, Mapping):
            raise ValueError(f"it returns {result!r}")
        fields = {key: result.get(key, otherwise) for key, otherwise in left_out.items()}
        for key, value in fields.items():
            if not (value is None or value is NOT_EXPOSED or isinstance(value, (str, bytes, int))):
                raise BrokenWrapper(f"it gives the {key} {value!r}, which is neither text nor an integer")
        return fields

    return Library(
        platform.python_version(), {"parse": parse}, ",".join(keys), libraries=imported_libraries()
    )


def load() -> Library:
    sys.dont_write_bytecode = True
    _, role, standard, module, name = sys.argv
    if role == "fetch":
        # Only here, as it loads modules that would hide the user's own of the same name.
        import urldiff_fetcher

        network = urldiff_fetcher.prepare()
    else:
        block_sockets()
        resolve_with(by_table)
    try:
        function: Any = functools.reduce(getattr, name.split("."), load_module(module))
    except Exception as error:  # noqa: BLE001 - whatever the user's module raises
        is_in_package = module.endswith(".py") and "relative import" in str(error)
        hint = (
            f"\nName a module of a package with dots: {module[:-3].replace('/', '.')}"
            if is_in_package
            else ""
        )
        sys.exit(own_traceback(error) + hint)
    # A new loop for each call would take most of the time.
    event_loop = functools.lru_cache(asyncio.new_event_loop)

    def call(url: str) -> Any:
        result = function(url)
        return event_loop().run_until_complete(result) if inspect.iscoroutine(result) else result

    if role == "fetch":
        # Its result does not count. A probe with a host could fill a cache of look-ups.
        check = as_check(lambda url: (call(url), True)[1], probe="")
        return check._replace(
            operations={"decide": urldiff_fetcher.observed(check.operations["decide"], network)}
        )
    return (as_check(call, PROBES[0]) if role == "decide" else as_parser(call))._replace(standard=standard)


if __name__ == "__main__":
    serve(load)
