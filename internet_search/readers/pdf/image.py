"""Rendering one page of a PDF as a picture."""

from contextlib import closing
from typing import TYPE_CHECKING

from internet_search.core.document import Source
from internet_search.readers.pdf.file import PdfFile

if TYPE_CHECKING:
    from PIL.Image import Image


def render_pdf_page(source: Source, number: int, *, max_side: int) -> "Image":
    """Page `number`, counted from 1, as an RGB image whose longer side is `max_side` pixels. Form values are drawn."""
    with closing(PdfFile(source)) as pdf:
        pdf.check_page(number)
        return pdf.image(number - 1, max_side)
