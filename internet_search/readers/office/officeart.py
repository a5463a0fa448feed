"""The options of shapes, which the binary formats (.doc, .xls and .ppt) all write as OfficeArt."""

import re
import struct

from internet_search.readers.office.compound import number_at, utf16

_WORD_ART = 0xC0
# The end of the header of a record of options, which are never longer than 64 kB without a picture.
_OPTIONS_RECORD = re.compile(rb"\x0b\xf0..\0\0", re.DOTALL)


def options(data: bytes, count: int) -> dict[int, bytes]:
    """They are listed first, and the values of those that are not numbers follow."""
    found, at = {}, 6 * count
    for code, value in struct.iter_unpack("<HI", data[: min(at, len(data) // 6 * 6)]):
        size = value if code & 0x8000 else 0
        found[code & 0x3FFF], at = data[at : at + size], at + size
    return found


def word_art(data: bytes, count: int) -> str:
    return utf16(options(data, count).get(_WORD_ART, b"")).strip("\0")


def all_word_art(drawings: bytes) -> list[str]:
    """Finds the records by their headers, since Excel cuts their tree into pieces."""
    texts = (
        word_art(drawings[at.end() : at.end() + number_at(at[0], 2)], number_at(drawings, at.start() - 2, 2) >> 4)
        for at in _OPTIONS_RECORD.finditer(drawings)
    )
    return [text for text in texts if text]
