"""Bytes in, a document out: hands each kind of body to its reader.

Readers are imported on first use, because their libraries are slow to load and many sessions never meet a PDF.
"""

from collections.abc import Callable

from internet_search.core.document import Document, Source
from internet_search.readers.html.limits import MAX_BYTES
from internet_search.readers.media import HEAD_BYTES, Kind, kind_of


def useful_bytes(media_type: str, head: bytes, view: str) -> int | None:
    """How much of a body `read` needs, if not all. A byte past the HTML reader's limit shows that there was more."""
    return MAX_BYTES + 1 if kind_of(media_type, head) is Kind.HTML and view != "raw" else None


def needs_worker(media_type: str, head: bytes) -> bool:
    """Whether reading the body can take far more time or memory than its size suggests, as with a PDF."""
    return kind_of(media_type, head) is Kind.PDF


def read(
    source: Source,
    *,
    view: str,
    format: str,
    wanted_chars: int | None = None,
    earlier: Document | None = None,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Document:
    """Read `source` in the view "main", "full" or "raw", as "markdown" or "text".

    A long PDF is read only until it has more than `wanted_chars` characters or time is out. Its `resume_at` is then
    set, and passing it back as `earlier` appends to its text. Everything else is read whole.
    """
    kind = kind_of(source.media_type, source.body[:HEAD_BYTES])
    if kind is Kind.PDF:
        from internet_search.readers.pdf.reader import read_pdf

        return read_pdf(source, wanted_chars=wanted_chars, earlier=earlier, out_of_time=out_of_time)
    if kind is Kind.HTML and view != "raw":
        from internet_search.readers.html.reader import read_html

        return read_html(source, view=view, format=format)
    if kind is Kind.FEED and view != "raw":
        from internet_search.readers.feeds import read_feed

        return read_feed(source, view=view, format=format)

    from internet_search.readers.plaintext import read_text

    return read_text(source)
