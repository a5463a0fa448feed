"""Reading a PDF page by page, as far as it is needed."""

import threading
from collections.abc import Callable

import pypdfium2

from internet_search.errors import UnsupportedContentError
from internet_search.pages.document import Document, Heading, Source
from internet_search.text import printable

_LOCK = threading.Lock()


def read_pdf(
    source: Source, *, wanted_chars: int | None, earlier: Document | None, out_of_time: Callable[[], bool]
) -> Document:
    if earlier and earlier.resume_at is None:
        return earlier
    text, headings = (earlier.text, list(earlier.headings)) if earlier else ("", [])
    with _LOCK:
        try:
            with pypdfium2.PdfDocument(source.body) as pdf:
                for index in range((earlier and earlier.resume_at) or 0, len(pdf)):
                    text += "\n\n" if text else ""
                    headings.append(Heading(1, f"Page {index + 1}", len(text)))
                    text += f"[Page {index + 1}]\n\n" + printable(pdf[index].get_textpage().get_text_bounded())
                    enough = wanted_chars is not None and len(text) > wanted_chars and len(pdf) - index > 20
                    if index + 1 < len(pdf) and (enough or out_of_time()):
                        return Document(text, headings=tuple(headings), resume_at=index + 1)
        except pypdfium2.PdfiumError as error:
            raise UnsupportedContentError("This PDF is damaged or encrypted. Try another source.") from error
    return Document(text, headings=tuple(headings))
