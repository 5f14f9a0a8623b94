"""The RFC 3986 worker, broken throughout: it damages each field, in a way that the input decides."""

import sys
import zlib

# Importing the sibling would otherwise leave a __pycache__ in the source tree.
sys.dont_write_bytecode = True

from rfc3986 import Parser, Url, parse, serve


def scrambled(text):
    def damaged(field):
        way, at = divmod(zlib.crc32(text), len(field) + 1) if field else (0, 0)
        return field and field[:at] + [b"", b"z", b"zz", b"%00"][way % 4] + field[at + 1 :]

    url = parse(text)
    return url and Url(*map(damaged, url))


serve(Parser(parse=scrambled))
