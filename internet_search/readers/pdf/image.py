"""Rendering one page of a PDF as a picture."""

from contextlib import closing
from typing import TYPE_CHECKING

from internet_search.core.document import Source
from internet_search.errors import UnsupportedContentError
from internet_search.readers.pdf.file import PdfFile

if TYPE_CHECKING:
    from PIL.Image import Image

_NO_SUCH_PAGE = "This PDF has no page {number}. Ask for a page from #page=1 to #page={count}."


def render_pdf_page(source: Source, number: int, *, max_side: int) -> "Image":
    """Page `number`, counted from 1, as an RGB image whose longer side is `max_side` pixels. Form values are drawn."""
    with closing(PdfFile(source)) as pdf:
        if not 1 <= number <= pdf.page_count:
            raise UnsupportedContentError(_NO_SUCH_PAGE.format(number=number, count=pdf.page_count))
        return pdf.image(number - 1, max_side)
