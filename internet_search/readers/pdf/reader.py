"""Reading a PDF page by page, as far as it is needed."""

from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from internet_search.core.document import Document, Heading, Source
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.pdf.bookmarks import placed
from internet_search.readers.pdf.file import PdfFile
from internet_search.readers.pdf.order import Block, blocks_in_order
from internet_search.readers.pdf.paragraphs import running_text

MAX_PDF_CHARS = 20_000_000
# So few pages cost little, and reading them lets the reply give the text's length.
_PAGES_WORTH_FINISHING = 20
_TITLE_SIZE_RATIO = 1.15

_NO_TEXT = "This PDF has no text to read: its pages are only images, as in a scan, or are blank. Try another source."
_SOME_UNREADABLE = "Some pages of this PDF are only images, or are damaged, and were left out."
_TOO_LONG = f"This PDF has more than {MAX_PDF_CHARS:,} characters. The pages after those were left out."


def read_pdf(
    source: Source,
    *,
    view: str = "main",
    format: str = "markdown",
    wanted_chars: int | None = None,
    earlier: Document | None = None,
    out_of_time: Callable[[], bool] = lambda: False,
) -> Document:
    """A page's text depends on no other page, so positions hold however the reading was divided."""
    if earlier and earlier.resume_at is None:
        return earlier
    with closing(PdfFile(source)) as pdf:
        draft = _Draft(earlier or pdf.metadata())
        for index in range((earlier and earlier.resume_at) or 0, pdf.page_count):
            draft.add_page(pdf, index)
            unread = pdf.page_count - index - 1
            if unread and draft.length > MAX_PDF_CHARS:
                draft.warnings.add(_TOO_LONG)
                break
            enough = wanted_chars is not None and draft.length > wanted_chars and unread > _PAGES_WORTH_FINISHING
            if unread and (enough or out_of_time()):
                return draft.document(resume_at=index + 1)
    if not draft.length:
        raise UnsupportedContentError(_NO_TEXT)
    return draft.document(resume_at=None)


class _Draft:
    """A document that is growing by pages."""

    def __init__(self, start: Document) -> None:
        self.length = len(start.text)
        self.warnings = set(start.warnings)
        self._start = start
        self._title = start.title
        self._parts = [start.text]
        self._headings = list(start.headings)

    def add_page(self, pdf: PdfFile, index: int) -> None:
        page = pdf.page(index)
        if page.is_unreadable:
            self.warnings.add(_SOME_UNREADABLE)
        blocks = blocks_in_order(page.lines)
        gap = "\n\n" if self.length and blocks else ""
        text = f"[Page {index + 1}]\n\n{running_text(blocks)}" if blocks else ""
        if pdf.bookmarks:
            self._headings += placed(pdf.bookmarks.get(index, []), text, self.length + len(gap))
        elif text:
            self._headings.append(Heading(1, f"Page {index + 1}", self.length + len(gap)))
        if text and not self.length and not self._title:
            self._title = _printed_title(blocks)
        self._parts += (gap, text)
        self.length += len(gap) + len(text)

    def document(self, resume_at: int | None) -> Document:
        return replace(
            self._start,
            text="".join(self._parts),
            title=self._title,
            headings=tuple(self._headings),
            warnings=tuple(sorted(self.warnings)),
            resume_at=resume_at,
        )


def _printed_title(blocks: list[Block]) -> str:
    """The largest upright print of the first page, if it stands out."""
    lines = [line for block in blocks for line in block.lines if not line.angle and len(line.text) > 2]
    sizes = sorted(round(line.size) for line in lines)
    if not lines or sizes[-1] < sizes[len(sizes) // 3] * _TITLE_SIZE_RATIO:
        return ""
    return one_line(" ".join(line.text for line in lines if round(line.size) == sizes[-1]), MAX_TITLE_CHARS)
