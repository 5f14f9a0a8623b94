"""The RFC 3986 worker, broken throughout: it drops a byte of each field, at a place that the input decides."""

import sys
import zlib

# Importing the sibling would otherwise leave a __pycache__ in the source tree.
sys.dont_write_bytecode = True

from rfc3986 import Parser, Url, parse, serve


def scrambled(text):
    def damaged(field):
        at = zlib.crc32(text) % len(field) if field else 0
        return field and field[:at] + field[at + 1 :]

    url = parse(text)
    return url and Url(*map(damaged, url))


serve(Parser(parse=scrambled))
