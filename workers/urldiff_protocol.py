"""The worker protocol, for the Python workers. Its name must not hide a module of the user's."""

from __future__ import annotations

import os
import sys
import traceback
import warnings
from typing import Callable, Dict, NamedTuple, Optional, Union

Fields = Dict[str, Optional[Union[str, bytes, int, "list[str]"]]]


class Library(NamedTuple):
    version: str
    operations: dict[str, Callable[..., Fields]]
    fields: str
    # What it is documented to raise.
    refusal: type[Exception] = ValueError


def in_hex(value: str | bytes | int | list[str]) -> str:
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
    except library.refusal as error:
        return "reject " + in_hex(str(error))
    except Exception as error:  # noqa: BLE001 - any other exception is the finding
        place = traceback.extract_tb(error.__traceback__)[-1]
        site = f"{type(error).__name__}@{os.path.basename(place.filename)}:{place.name}".replace(" ", "-")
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
            f"urldiff-worker 1 version={library.version} standard=rfc3986",
            f"ops={','.join(library.operations)} fields={library.fields}",
            file=output,
            flush=True,
        )
        replies: list[str] = []
        for line in sys.stdin:
            if line != "\n":
                replies.append(answer(library, line.rstrip("\n")) + "\n")
            else:
                print("".join(replies), end="", file=output, flush=True)
                replies.clear()
        print("".join(replies), end="", file=output)
