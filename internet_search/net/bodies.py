"""Reads a response's body up to a limit. Left to themselves, requests and requests-cache inflate all of it."""

from collections.abc import Callable

import requests

from internet_search.concurrency.calls import current_call
from internet_search.core.body import Body
from internet_search.core.wire import Ending, media_type_of
from internet_search.errors import UnsupportedContentError

# From a body's media type and first bytes, how much of it is of use, if not all. It raises if none is.
UsefulBytes = Callable[[str, bytes], int | None]

_FIRST_CHUNK_BYTES = 4096
_CHUNK_BYTES = 262_144
# An error page is read only to name its cause.
_ERROR_PAGE_BYTES = 256_000


def read_body(response: requests.Response, max_bytes: int, useful_bytes: UsefulBytes | None) -> tuple[Body, Ending]:
    body = Body()
    if response.is_redirect:
        return body, Ending.WHOLE
    is_success = 200 <= response.status_code < 300
    wanted = cap = max_bytes if is_success else min(max_bytes, _ERROR_PAGE_BYTES)
    chunk = response.raw.read(_FIRST_CHUNK_BYTES, decode_content=True)
    if is_success and useful_bytes:
        wanted = min(cap, useful_bytes(media_type_of(response.headers.get("content-type", "")), chunk) or cap)
    while chunk:
        if call := current_call.get():
            call.received(len(chunk))
        room = wanted - body.size
        try:
            body.append(chunk[:room])
        except OSError as error:
            raise UnsupportedContentError(
                f"The download could not be written to this machine's temporary folder ({error.strerror}). "
                "Free some disk space there."
            ) from None
        if len(chunk) > room:
            return body, Ending.BYTE_CAP if wanted == cap else Ending.ENOUGH
        chunk = response.raw.read(min(_CHUNK_BYTES, wanted + 1 - body.size), decode_content=True)
    return body, Ending.BROKEN if _stops_early(response.raw) else Ending.WHOLE


def _stops_early(raw: object) -> bool:
    """urllib3 takes half of a gzip, deflate or Brotli stream for the whole, so this asks its private decoders."""
    outermost = getattr(raw, "_decoder", None)
    if outermost is None or not raw.tell():  # type: ignore[attr-defined]
        return False
    for decoder in getattr(outermost, "_decoders", [outermost]):
        ignores_trailing_bytes = getattr(decoder, "_state", None) == 2
        finished = decoder._obj.is_finished() if hasattr(decoder._obj, "is_finished") else decoder._obj.eof
        if not (finished or ignores_trailing_bytes):
            return True
    return False
