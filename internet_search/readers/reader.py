"""Hands each kind of body to the reader for it.

Readers are imported on first use, because their libraries are slow to load and many programs never meet a PDF.
"""

from collections.abc import Callable
from dataclasses import replace

from internet_search.core.document import Document, Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers import search_indexes
from internet_search.readers.gzipped import unpacked
from internet_search.readers.html.limits import MAX_BYTES
from internet_search.readers.media import HEAD_BYTES, Kind, kind_of
from internet_search.readers.ocr.tesseract import Tesseract
from internet_search.readers.picture import Picture

_WORKER_KINDS = (Kind.PDF, Kind.GZIP, Kind.OFFICE, Kind.NOTEBOOK, Kind.PICTURE)
_NO_OCR = Tesseract()
_NO_TEXT = 'This is an image, which has no text to read. Use view="image" to look at it.'
_NO_PICTURE = 'view="image" shows a picture (such as PNG, JPEG, GIF or WebP) or a page of a PDF, and this is {}.'


def useful_bytes(media_type: str, head: bytes, view: str, ocr: Tesseract = _NO_OCR) -> int | None:
    """How much of a body that begins with `head` must be downloaded, or None for all.

    Raises if the body cannot be given in `view`. HTML needs one byte more than its reader takes, which shows the
    reader that the page was longer.
    """
    if view == "index":
        return search_indexes.MAX_BYTES + 1
    kind = _picture_kind(media_type, head) if view == "image" else _text_kind(media_type, head, ocr)
    return MAX_BYTES + 1 if kind is Kind.HTML and view != "raw" else None


def needs_worker(media_type: str, head: bytes) -> bool:
    """Whether reading the body can take far more time or memory than its size suggests, as with a PDF."""
    return kind_of(media_type, head) in _WORKER_KINDS


def read(
    source: Source,
    *,
    view: str,
    format: str,
    wanted_chars: int | None = None,
    earlier: Document | None = None,
    out_of_time: Callable[[], bool] = lambda: False,
    page: int | None = None,
    ocr: Tesseract = _NO_OCR,
    with_links: bool = False,
) -> Document:
    """Reads `source` in the view "main", "full", "raw", "links" or "outline", as "markdown" or "text".

    A long PDF is read only until it has more than `wanted_chars` characters or time is out. Its `resume_at` is then
    set, and passing it back as `earlier` appends to its text. So is a TIFF file of several pages. Everything else is
    read whole. With `page`, only that page of such a file is read. "outline" is the main view, except that a PDF that
    has `contents` is not read at all. `with_links` concerns only HTML. The view "index" is for a site's search index.
    """
    if view == "index":
        return search_indexes.read_search_index(source)
    kind = _text_kind(source.media_type, source.body[:HEAD_BYTES], ocr)
    if kind in (Kind.PDF, Kind.PICTURE):
        if kind is Kind.PDF:
            from internet_search.readers.pdf.reader import read_pdf as read_pages
        else:
            from internet_search.readers.ocr.reader import read_scan as read_pages

        return read_pages(
            source,
            view=view,
            format=format,
            wanted_chars=wanted_chars,
            earlier=earlier,
            out_of_time=out_of_time,
            page=page,
            ocr=ocr,
        )
    view = "main" if view == "outline" else view
    if kind is Kind.GZIP:
        source = unpacked(source)
        kind = _text_kind(source.media_type, source.body[:HEAD_BYTES], _NO_OCR)
    if kind in (Kind.OFFICE, Kind.NOTEBOOK) and view == "links":
        from internet_search.readers.links import link_list, links_in_markdown

        document = read(source, view="full", format="markdown", out_of_time=out_of_time)
        links = link_list(links_in_markdown(document.text), source.url, title=document.title)
        return replace(links, warnings=(*document.warnings, *links.warnings))
    if kind is Kind.OFFICE:
        from internet_search.readers.office.reader import read_office

        return read_office(source, view=view, format=format, out_of_time=out_of_time)
    if kind is Kind.HTML and view == "raw":
        from internet_search.readers.html.walls import refuse_bot_wall

        refuse_bot_wall(source)
    return _read_text_format(source, Kind.TEXT if view == "raw" else kind, view, format, with_links=with_links)


def read_picture(source: Source, *, page: int = 1) -> Picture:
    """The picture in `source`, or a page of a PDF or TIFF file, counted from 1."""
    kind = _picture_kind(source.media_type, source.body[:HEAD_BYTES])

    from internet_search.readers.images import MAX_SIDE, decode_picture, encoded

    if kind is Kind.PDF:
        from internet_search.readers.pdf.image import render_pdf_page

        return encoded(render_pdf_page(source, page, max_side=MAX_SIDE))
    return decode_picture(source, page)


def _text_kind(media_type: str, head: bytes, ocr: Tesseract) -> Kind:
    kind = kind_of(media_type, head)
    if kind is Kind.PICTURE and not ocr.path:
        raise UnsupportedContentError(f"{_NO_TEXT} {ocr.advice}")
    return kind


def _picture_kind(media_type: str, head: bytes) -> Kind:
    try:
        kind = kind_of(media_type, head)
    except UnsupportedContentError:
        raise UnsupportedContentError(_NO_PICTURE.format("neither. Try another source")) from None
    if kind in (Kind.PICTURE, Kind.PDF):
        return kind
    if kind is Kind.HTML:
        raise UnsupportedContentError(_NO_PICTURE.format("a web page. Read it to find the URLs of its pictures"))
    is_svg = media_type == "image/svg+xml" or b"<svg" in head
    raise UnsupportedContentError(
        _NO_PICTURE.format(f"{'an SVG drawing' if is_svg else 'a document'}. Read it as text")
    )


def _read_text_format(source: Source, kind: Kind, view: str, format: str, *, with_links: bool) -> Document:
    if kind is Kind.HTML:
        from internet_search.readers.html.reader import read_html

        return read_html(source, view=view, format=format, with_links=with_links)
    if kind is Kind.FEED:
        from internet_search.readers.feeds.reader import read_feed

        return read_feed(source, view=view, format=format)
    if kind is Kind.NOTEBOOK:
        from internet_search.readers.notebooks import read_notebook

        return read_notebook(source, format=format)
    if kind is Kind.SITEMAP:
        from internet_search.readers.sitemaps import read_sitemap

        return read_sitemap(source, view=view, format=format)

    from internet_search.readers.plaintext import read_text, read_text_links

    return read_text_links(source) if view == "links" else read_text(source)
