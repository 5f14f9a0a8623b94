"""The check of the worked audit in docs/audit.md, before and after its fix."""

from urllib.parse import urlsplit


def is_allowed(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.hostname == "a.example"


def is_allowed_now(url: str) -> bool:
    parts = urlsplit(url)
    return parts.scheme == "https" and parts.netloc == "a.example"
