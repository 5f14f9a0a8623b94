"""A parser for urldiff to test. Put your own in place of `urlsplit`, and hand its answer on unchanged."""

from __future__ import annotations

from urllib.parse import urlsplit


def parse(text: str) -> dict[str, str | int | None]:
    """Leave out a key that your parser does not have. None is an absent component, and a ValueError a rejection."""
    url = urlsplit(text)
    host = f"[{url.hostname}]" if url.hostname and ":" in url.hostname else url.hostname
    return {"scheme": url.scheme or None, "host": host, "port": url.port, "path": url.path}
