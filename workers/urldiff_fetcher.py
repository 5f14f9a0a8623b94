"""Runs a function that checks a URL and fetches it, and tells what it did on the network in memory."""

from __future__ import annotations

import json
import os
import sys
import urllib.request
from typing import Any, Callable, NoReturn

from urldiff_network import Network, install
from urldiff_offline import block_sockets
from urldiff_protocol import BrokenWrapper, Denied, Fields

STARTS_A_PROGRAM = ("subprocess.Popen", "os.system", "os.exec", "os.posix_spawn", "os.spawn", "os.fork")


def prepare() -> Network:
    """Before the function's module is loaded, which may keep what it imports."""
    network = Network()

    def watch(event: str, _: tuple[Any, ...]) -> None:
        if event in STARTS_A_PROGRAM:
            network.note_escape("starts another program")

    def open_file(*_: Any) -> NoReturn:
        network.steps.append({"step": "file"})
        raise OSError("urldiff opens no file that a URL names")

    block_sockets(network.note_escape)
    install(network)
    sys.addaudithook(watch)
    setattr(urllib.request.FileHandler, "open_local_file", open_file)  # noqa: B010 - a method is replaced
    # This machine's proxy is not that of the deployed code.
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        del os.environ[name]
    return network


def observed(decide: Callable[[str], Fields], network: Network) -> Callable[..., Fields]:
    """What it dials counts, whatever it then returns or raises."""

    def fetch(url: str, script: str = "") -> Fields:
        network.begin(json.loads(script or "{}"))
        try:
            decide(url)
            outcome: Exception = Denied("it dials nothing")
        except Exception as error:  # noqa: BLE001 - raised again below
            outcome = error
        deeds = [step for step in network.steps if step["step"] in ("dial", "file", "escape")]
        has_escaped = any(step["step"] == "escape" for step in deeds)
        if not deeds or isinstance(outcome, BrokenWrapper) and not has_escaped:
            raise outcome
        # Without a script the look-ups are left out, as a cache would make them differ from call to call.
        return {"serialized": json.dumps(network.steps if script else deeds)}

    return fetch
