"""A check for urldiff to audit. Put your own in its place."""

from urllib.parse import urlsplit


def check(url: str) -> bool:
    """False or an exception denies the URL. To hand on another URL, return that."""
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.hostname == "a.example"
