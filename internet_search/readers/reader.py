"""Hands each kind of body to the reader for it.

Readers are imported on first use, because their libraries are slow to load and many sessions never meet a PDF.
"""

from collections.abc import Callable

from internet_search.core.document import Document, Source
from internet_search.readers.gzipped import unpacked
from internet_search.readers.html.limits import MAX_BYTES
from internet_search.readers.media import HEAD_BYTES, Kind, kind_of

_PACKED_KINDS = (Kind.PDF, Kind.GZIP)


def useful_bytes(media_type: str, head: bytes, view: str) -> int | None:
    """How much of a body that begins with `head` must be downloaded, or None for all. Raises if it has no text.

    For HTML it is one byte more than the reader takes, so that the reader can tell that the page was longer.
    """
    return MAX_BYTES + 1 if kind_of(media_type, head) is Kind.HTML and view != "raw" else None


def needs_worker(media_type: str, head: bytes) -> bool:
    """Whether reading the body can take far more time or memory than its size suggests, as with a PDF."""
    return kind_of(media_type, head) in _PACKED_KINDS


def read(
    source: Source,
    *,
    view: str,
    format: str,
    wanted_chars: int | None = None,
    earlier: Document | None = None,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Document:
    """Reads `source` in the view "main", "full", "raw" or "links", as "markdown" or "text".

    A long PDF is read only until it has more than `wanted_chars` characters or time is out. Its `resume_at` is then
    set, and passing it back as `earlier` appends to its text. Everything else is read whole.
    """
    kind = _kind(source)
    if kind is Kind.PDF:
        from internet_search.readers.pdf.reader import read_pdf

        return read_pdf(source, wanted_chars=wanted_chars, earlier=earlier, out_of_time=out_of_time)
    if kind is Kind.GZIP:
        source = unpacked(source)
        kind = _kind(source)
    return _read_text_format(source, Kind.TEXT if view == "raw" else kind, view, format)


def _kind(source: Source) -> Kind:
    return kind_of(source.media_type, source.body[:HEAD_BYTES])


def _read_text_format(source: Source, kind: Kind, view: str, format: str) -> Document:
    if kind is Kind.HTML:
        from internet_search.readers.html.reader import read_html

        return read_html(source, view=view, format=format)
    if kind is Kind.FEED:
        from internet_search.readers.feeds.reader import read_feed

        return read_feed(source, view=view, format=format)
    if kind is Kind.SITEMAP:
        from internet_search.readers.sitemaps import read_sitemap

        return read_sitemap(source, view=view, format=format)

    from internet_search.readers.plaintext import read_text, read_text_links

    return read_text_links(source) if view == "links" else read_text(source)
