"""The route that a Python framework takes. The arguments are its name and the protected path."""

from __future__ import annotations

import asyncio
import importlib.metadata
import io
import re
import sys
from types import SimpleNamespace
from typing import Any, Callable
from urllib.parse import unquote

from urldiff_protocol import Fields, Library, serve

# Told whether the protected route was taken, and the path that the framework saw.
Note = Callable[[bool, str], None]


def flask(protected: str, note: Note) -> Callable[[str], object]:
    """Behind Werkzeug's own server, which reads the request from memory."""
    from flask import Flask, request
    from werkzeug.serving import WSGIRequestHandler

    def view(**_: str) -> str:
        note(True, request.path)
        return ""

    def not_found(_: Exception) -> str:
        note(False, request.path)
        return ""

    app = Flask("app", static_folder=None)
    for rule in (protected, f"{protected}/", f"{protected}/<path:rest>"):
        app.add_url_rule(rule, view_func=view)
    app.register_error_handler(404, not_found)

    class Handler(WSGIRequestHandler):
        def setup(self) -> None:
            self.connection, self.rfile, self.wfile = sys.stdout, io.BytesIO(self.request), io.BytesIO()

        def run_wsgi(self) -> None:
            list(app(self.make_environ(), lambda *_: lambda _: None))

        def log(self, *_: Any) -> None:
            pass

    address = ("a.example", 80)
    server: Any = SimpleNamespace(
        server_address=address, ssl_context=None, multithread=False, multiprocess=False, _server_version=""
    )

    def get(target: str) -> object:
        message: Any = f"GET {target} HTTP/1.1\r\nHost: a.example\r\n\r\n".encode()
        return Handler(message, address, server)

    return get


def starlette(protected: str, note: Note) -> Callable[[str], object]:
    """It has no server of its own, so it gets the scope that ASGI prescribes: the path is decoded once."""
    from starlette.responses import Response
    from starlette.routing import Route, Router

    async def view(request: Any) -> Response:
        note(True, request.scope["path"])
        return Response()

    async def not_found(scope: Any, *_: Any) -> None:
        note(False, scope["path"])

    async def nothing(*_: Any) -> Any:
        pass

    router = Router([Route(protected, view), Route(protected + "/{rest:path}", view)], default=not_found)
    loop = asyncio.new_event_loop()

    def get(target: str) -> None:
        if not re.fullmatch("[!-~]+", target):
            raise ValueError("a server takes only visible ASCII")
        path, _, query = re.sub("^https?://[^/?]*", "", target, flags=re.IGNORECASE).partition("?")
        scope = {
            "type": "http",
            "method": "GET",
            "headers": [],
            "path": unquote(path),
            "raw_path": path.encode(),
        }
        loop.run_until_complete(router(dict(scope, query_string=query.encode()), nothing, nothing))

    return get


def load() -> Library:
    _, name, protected = sys.argv
    reached: list[str] = []

    def note(is_protected: bool, path: str) -> None:
        # A path that only looks protected must not pass for one that is.
        if is_protected or not f"{path}/".startswith(f"{protected}/"):
            reached.append(protected if is_protected else path)

    get = {"flask": flask, "starlette": starlette}[name](protected, note)

    def route(target: str) -> Fields:
        reached.clear()
        if "\r" not in target and "\n" not in target:
            get(target)
        if not reached:
            raise ValueError("it takes no route")
        return {"path": reached[0]}

    return Library(importlib.metadata.version(name), {"parse": route}, "path", standard="request-target")


if __name__ == "__main__":
    serve(load)
