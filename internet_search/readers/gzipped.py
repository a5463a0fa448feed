"""Unpacks a gzip file. Sitemaps are often published as such files, which HTTP does not unpack by itself."""

import gzip
import io
import zlib
from dataclasses import replace

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError

# The most that the sitemap protocol allows.
MAX_UNPACKED_BYTES = 50 * 1024 * 1024


def unpacked_head(head: bytes, length: int) -> bytes:
    """Up to `length` bytes of the content of a file that begins with `head`."""
    try:
        return zlib.decompressobj(wbits=31).decompress(head, length)
    except zlib.error:
        return b""


def unpacked(source: Source) -> Source:
    try:
        body = gzip.GzipFile(fileobj=io.BytesIO(source.body)).read(MAX_UNPACKED_BYTES + 1)
    except (EOFError, OSError, zlib.error):
        raise UnsupportedContentError("This gzip file is damaged or cut short. Try another source.") from None
    if len(body) > MAX_UNPACKED_BYTES:
        raise UnsupportedContentError(
            f"This gzip file unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB, so it is not read. Try another source."
        )
    return replace(source, body=body, media_type="", charset=None)
