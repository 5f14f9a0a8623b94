"""Validators whose regexes take more than linear time, and one that is only slow."""

import hashlib
import re


def quadratic(url):
    return not re.search(r"\s+$", url)


def twice_quadratic(url):
    seen = []
    for character in url:
        if not character.isascii() and character not in seen:
            seen.append(character)
    return quadratic(url)


def exponential(url):
    return bool(re.match(r"https://cdn\.corp/assets/(\w+/?)+$", url))


def linear(url):
    return hashlib.sha256(url.encode() * 200).digest()[0] > 0


def limited(url):
    return len(url) < 256 and bool(re.match(r"https://([a-z0-9]+)*\.example$", url))


def hangs(url):
    while "%" in url:
        pass
