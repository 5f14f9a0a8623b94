"""The worker protocol, for the Python workers. Its name must not hide a module of the user's."""

from __future__ import annotations

import functools
import os
import sys
import traceback
import warnings
from typing import Callable, Dict, NamedTuple, Optional, Union

from urldiff_trace import Tracer

Fields = Dict[str, Optional[Union[str, bytes, int, "list[str]"]]]

# As the value of a field: this reply does not tell.
NOT_EXPOSED: list[str] = []


class Denied(Exception):
    """A check has said no."""


class Skipped(Exception):
    """The API cannot be asked this."""


class BrokenWrapper(Exception):
    """The code around the subject is wrong, so that the run cannot go on."""


class Library(NamedTuple):
    version: str
    operations: dict[str, Callable[..., Fields]]
    fields: str
    # What it is documented to raise.
    refusal: type[Exception] = ValueError
    libraries: str = ""
    standard: str = "rfc3986"


def in_hex(value: str | bytes | int | list[str]) -> str:
    if type(value) is str:
        return value.encode("utf-8", "surrogatepass").hex()
    if value is NOT_EXPOSED:
        return "?"
    if isinstance(value, list):
        return "".join(in_hex(item) + "," for item in value)
    return (value if isinstance(value, bytes) else str(value).encode(errors="surrogatepass")).hex()


def answer(library: Library, request: str) -> str:
    operation, *words = request.split(" ")
    try:
        texts = [bytes.fromhex(word).decode() for word in words]
    except UnicodeDecodeError:
        return "skip"
    try:
        fields = library.operations[operation](*texts)
    except Skipped:
        return "skip"
    except library.refusal as error:
        return "reject " + in_hex(str(error))
    except BrokenWrapper as error:
        return "fail " + in_hex(str(error))
    except Exception as error:  # noqa: BLE001 - any other exception is the finding
        frame, _ = list(traceback.walk_tb(error.__traceback__))[-1]
        place = f"{os.path.basename(frame.f_code.co_filename)}:{frame.f_code.co_name}"
        site = f"{type(error).__name__}@{place}".replace(" ", "-")
        return "crash " + in_hex(f"{site}: {error}")
    return "ok" + "".join([f" {name}={in_hex(value)}" for name, value in fields.items() if value is not None])


def serve(load: Callable[[], Library]) -> None:
    """What the library prints goes to standard error, where it cannot pass for a reply."""
    warnings.simplefilter("ignore")
    # It stays open to the end, so that urldiff waits for the text of an exception.
    with os.fdopen(os.dup(1), "w", closefd=False) as output:
        os.dup2(2, 1)
        library = load()
        print(
            f"urldiff-worker 1 version={library.version} standard={library.standard}",
            f"ops={','.join(library.operations)} fields={library.fields} extras=trace",
            f"libraries={library.libraries}",
            file=output,
            flush=True,
        )
        reply: Callable[[str], str] = functools.partial(answer, library)
        if os.environ.get("URLDIFF_TRACE"):
            reply = functools.partial(Tracer().answer, run=reply)
        replies: list[str] = []
        for line in sys.stdin:
            if line != "\n":
                replies.append(reply(line.rstrip("\n")) + "\n")
            else:
                print("".join(replies), end="", file=output, flush=True)
                replies.clear()
        print("".join(replies), end="", file=output)
