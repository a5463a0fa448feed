"""Reading a PDF page by page, as far as it is needed."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from itertools import groupby

from internet_search.core.document import Anchor, Document, Heading, Source
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.headings import MAX_TITLE_CHARS
from internet_search.readers.pdf.bookmarks import placed
from internet_search.readers.pdf.file import PdfFile
from internet_search.readers.pdf.layout import PageLayout, PageLayouts
from internet_search.readers.pdf.lines import SOFT_HYPHEN, Line, by_baseline
from internet_search.readers.pdf.paragraphs import running_text

MAX_PDF_CHARS = 20_000_000
# So few pages cost little, and reading them lets the reply give the text's length.
_PAGES_WORTH_FINISHING = 20
_TITLE_SIZE_RATIO = 1.15
_MAX_PAGES_NAMED = 5
_TABLE_HEADINGS = re.compile(r"^\|.*(?=\n\|---)", re.MULTILINE)
_LISTED_URL = re.compile(r"\]\((\S+)\)$", re.MULTILINE)
_URL_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})

_NO_TEXT = (
    "This PDF has no text to read: its pages are only images, as in a scan, or are blank. "
    'To see a page, use view="image" with #page=N at the end of the URL.'
)
_SOME_UNREADABLE = (
    "Some pages of this PDF are only images, or are damaged, and were left out. The first is page {number}. "
    'To see it, use view="image" with #page={number} at the end of the URL.'
)
_UNCERTAIN_TABLE = (
    "Some tables in this PDF have unclear columns, so their rows are plain lines that skip empty cells. "
    'The first is on page {number}. To see it, use view="image" with #page={number} at the end of the URL.'
)
_UNKNOWN_CHARACTERS = (
    "Some fonts in this PDF do not say which characters they draw, so some of its text may be wrong or missing. "
    'The first is on page {number}. To see it, use view="image" with #page={number} at the end of the URL.'
)
_NO_LINKS = "This PDF has no links to web pages."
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
    """Read on from where `earlier` stopped. The text is the same however the reading was divided."""
    if earlier and earlier.resume_at is None:
        return earlier
    with closing(PdfFile(source)) as pdf:
        start = earlier or pdf.metadata()
        draft = _LinkDraft(pdf, start) if view == "links" else _TextDraft(pdf, start, view, format)
        for index in range(start.resume_at or 0, pdf.page_count):
            draft.add_page(index)
            unread = pdf.page_count - index - 1
            if unread and draft.length > MAX_PDF_CHARS:
                draft.warn(_TOO_LONG)
                break
            enough = wanted_chars is not None and draft.length > wanted_chars and unread > _PAGES_WORTH_FINISHING
            if unread and (enough or out_of_time()):
                return draft.document(resume_at=index + 1)
    if not draft.length:
        if view != "links":
            raise UnsupportedContentError(_NO_TEXT)
        draft.warn(_NO_LINKS)
    return draft.document(resume_at=None)


class _Draft:
    """A document that grows by pages."""

    def __init__(self, pdf: PdfFile, start: Document) -> None:
        self.length = len(start.text)
        self._pdf = pdf
        self._document = start
        self._parts = [start.text]
        self._headings = list(start.headings)
        self._anchors = list(start.anchors)

    def warn(self, warning: str, page_number: int = 0) -> None:
        """Add a warning, unless the same was given for an earlier page."""
        warnings = self._document.warnings
        if not any(given.startswith(warning.partition("{")[0]) for given in warnings):
            self._document = replace(self._document, warnings=(*warnings, warning.format(number=page_number)))

    def document(self, resume_at: int | None) -> Document:
        text, headings, anchors = "".join(self._parts), tuple(self._headings), tuple(self._anchors)
        return replace(self._document, text=text, headings=headings, anchors=anchors, resume_at=resume_at)

    def _append(self, text: str, gap: str, index: int) -> int:
        """Add the text of a page, and return where it starts."""
        gap = gap if self.length and text else ""
        start = self.length + len(gap)
        self._parts += (gap, text)
        self.length = start + len(text)
        self._anchors.append(Anchor(f"page={index + 1}", start, self.length))
        return start


class _LinkDraft(_Draft):
    def __init__(self, pdf: PdfFile, start: Document) -> None:
        super().__init__(pdf, start)
        self._listed = set(_LISTED_URL.findall(start.text))

    def add_page(self, index: int) -> None:
        items = []
        for link in self._pdf.links(index):
            url = link.url.translate(_URL_ESCAPES)
            if url not in self._listed:
                self._listed.add(url)
                label = re.sub(r"[][\\]", r"\\\g<0>", link.text or url)
                items.append(f"- [{label}]({url})")
        self._append("\n".join(items), "\n", index)


class _TextDraft(_Draft):
    def __init__(self, pdf: PdfFile, start: Document, view: str, format: str) -> None:
        super().__init__(pdf, start)
        self._layouts = PageLayouts(pdf)
        self._keeps_margins = view in ("full", "raw")
        self._is_markdown = format == "markdown"
        self._previous_page = start.text[start.anchors[-1].start :] if start.anchors else ""

    def add_page(self, index: int) -> None:
        layout = self._layouts.page(index)
        if layout.is_unreadable:
            self.warn(_SOME_UNREADABLE, index + 1)
        if layout.has_unknown_characters:
            self.warn(_UNKNOWN_CHARACTERS, index + 1)
        if layout.has_unclear_table:
            self.warn(_UNCERTAIN_TABLE, index + 1)
        parts = self._body(layout)
        if self._keeps_margins:
            parts = [_margin_text(layout.header), *parts, _margin_text(layout.footer)]
        elif (layout.header or layout.footer) and not self._document.omits_text:
            self._document = replace(self._document, omits_text=True)
        text = "\n\n".join([f"[Page {index + 1}]", *filter(None, parts)]) if any(parts) else ""
        if text and not self.length and not self._document.title:
            self._document = replace(self._document, title=_printed_title(layout))
        start = self._append(text, "\n\n", index)
        if self._pdf.bookmarks:
            self._headings += placed(self._pdf.bookmarks.get(index, []), text, start)
        elif text:
            self._headings.append(Heading(1, f"Page {index + 1}", start))
        self._previous_page = text

    def _body(self, layout: PageLayout) -> list[str]:
        parts: list[str] = []
        for table, blocks in groupby(layout.body, key=lambda block: block.table):
            if not table:
                parts.append(running_text(list(blocks), layout.spelling))
            elif self._is_markdown:
                headings = _TABLE_HEADINGS.findall(self._previous_page) if layout.continues_table and not parts else []
                parts.append(table.as_markdown(headings[-1] if headings else None))
            else:
                parts.append(table.as_text())
        return [part.replace(SOFT_HYPHEN, "") for part in parts]


def _margin_text(lines: list[Line]) -> str:
    return "\n".join("\t".join(line.text for line in level) for level in by_baseline(lines))


def _printed_title(layout: PageLayout) -> str:
    """The largest upright print of the first page, if it stands out."""
    lines = [line for block in layout.body for line in block.lines if not line.angle and len(line.text) > 2]
    sizes = sorted(round(line.size) for line in lines)
    if not lines or sizes[-1] < sizes[len(sizes) // 3] * _TITLE_SIZE_RATIO:
        return ""
    return one_line(" ".join(line.text for line in lines if round(line.size) == sizes[-1]), MAX_TITLE_CHARS)
