"""Reading the text of a picture, or of the pages of a TIFF file."""

from collections.abc import Callable
from dataclasses import replace

from internet_search.core.document import Anchor, Document, Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.images import grey_page, page_count
from internet_search.readers.ocr.recogniser import Recogniser, best_scale
from internet_search.readers.ocr.tesseract import OutOfTimeError, Tesseract
from internet_search.readers.pdf.drawing import Drawing
from internet_search.readers.pdf.file import PdfPage
from internet_search.readers.pdf.layout import arranged
from internet_search.readers.pdf.rules import Box
from internet_search.readers.pdf.writer import write_page

# The letters of a screenshot are too small for Tesseract.
_ENLARGEMENT = 3
_PIXELS_TO_THE_POINT = 300 / 72
_RECOGNISED = 'This text was recognised from a picture (OCR), and may have errors or gaps. view="image" shows it.'
_NO_TEXT = 'This is an image, and no text was found in it. Use view="image" to look at it.'
_NO_LINKS = "This is an image, which has no links."


def read_scan(
    source: Source,
    *,
    view: str = "main",
    format: str = "markdown",
    wanted_chars: int | None = None,
    earlier: Document | None = None,
    out_of_time: Callable[[], bool] = lambda: False,
    page: int | None = None,
    ocr: Tesseract = Tesseract(),  # noqa: B008 - it is frozen.
) -> Document:
    """Takes the same arguments as `read_pdf`."""
    if view == "links":
        return Document("", warnings=(_NO_LINKS,))
    document, count = earlier or Document("", warnings=(_RECOGNISED,), resume_at=0), page_count(source)
    if document.resume_at is None:
        return document
    pages = range(document.resume_at, count) if page is None or not 1 <= page <= count else range(page - 1, page)
    recogniser = Recogniser(ocr, lambda: index > pages.start and out_of_time())
    for index in pages:
        if index > pages.start and wanted_chars is not None and len(document.text) > wanted_chars:
            return replace(document, resume_at=index)
        image = grey_page(source, index + 1, lambda width, height: best_scale(width, height, _ENLARGEMENT))
        box = Box(0, image.height / _PIXELS_TO_THE_POINT, image.width / _PIXELS_TO_THE_POINT, 0)
        try:
            lines, rules, _ = recogniser.read(image, box)
        except OutOfTimeError:
            return replace(document, resume_at=index)
        mark = f"[Page {index + 1}]" if count > 1 else ""
        text, headings = write_page(
            arranged(PdfPage(lines, Drawing(rules), box)), mark, is_markdown=format == "markdown"
        )
        before = document.text + "\n\n" * bool(document.text and text)
        document = replace(
            document,
            text=before + text,
            headings=(*document.headings, *(each._replace(start=len(before) + each.start) for each in headings)),
            anchors=(*document.anchors, Anchor(f"page={index + 1}", len(before), len(before + text))),
        )
    if not document.text:
        raise UnsupportedContentError(_NO_TEXT)
    return replace(document, resume_at=None)
