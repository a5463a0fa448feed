"""Reading a PDF page by page, as far as it is needed."""

import re
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace

from internet_search.core.document import Anchor, Document, Heading, Source
from internet_search.core.text import one_line
from internet_search.errors import UnsupportedContentError
from internet_search.readers.headings import MAX_HEADINGS, MAX_TITLE_CHARS
from internet_search.readers.ocr.tesseract import OutOfTimeError, Tesseract
from internet_search.readers.pdf.bookmarks import listed, placed
from internet_search.readers.pdf.file import PdfFile
from internet_search.readers.pdf.flaws import Flaw
from internet_search.readers.pdf.layout import PageLayout, PageLayouts, arranged
from internet_search.readers.pdf.pictures import PICTURE_MARK
from internet_search.readers.pdf.scans import Scans
from internet_search.readers.pdf.writer import write_page

MAX_PDF_CHARS = 20_000_000
# So few pages cost little, and reading them lets the reply give the text's length.
_PAGES_WORTH_FINISHING = 20
# A longer file takes several seconds to read, so its outline gives pages in place of positions.
_MAX_PAGES_TO_WAIT_FOR = 300
# In a longer file, looking into every picture would keep `find` and `query` from reaching the end.
_MAX_PAGES_WITH_PICTURES_READ = 50
# How far back the headings of a table are sought for a page that is read alone.
_MAX_TABLE_PAGES = 30
_TITLE_SIZE_RATIO = 1.15
_PAGE = re.compile(r"Page \d+")
_LISTED_URL = re.compile(r"\]\((\S+)\)$", re.MULTILINE)
_URL_ESCAPES = str.maketrans({" ": "%20", "(": "%28", ")": "%29"})

_NO_TEXT = (
    "This PDF has no text to read: its pages are only images, as in a scan, or are blank. "
    'To see a page, use view="image" with #page=N at the end of the URL.'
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
    page: int | None = None,
    ocr: Tesseract = Tesseract(),  # noqa: B008 - it is frozen.
) -> Document:
    """Read on from where `earlier` stopped, or read `page` alone. The text is the same however it was divided."""
    if earlier and earlier.resume_at is None:
        return earlier
    with closing(PdfFile(source)) as pdf:
        if page is not None and 1 <= page <= pdf.page_count:
            return _TextDraft(pdf, pdf.metadata(), view, format, Scans(pdf, ocr, all_pictures=True)).alone(page - 1)
        if page is not None and page > 0 and pdf.page_count > _MAX_PAGES_TO_WAIT_FOR:
            pdf.check_page(page)
        start = earlier or replace(pdf.metadata(), contents=_contents(pdf))
        if view == "outline" and start.contents:
            return replace(start, resume_at=start.resume_at or 0)
        first = start.resume_at or 0
        # Each call gives at least one page, however long that takes.
        scans = Scans(
            pdf,
            ocr,
            all_pictures=pdf.page_count <= _MAX_PAGES_WITH_PICTURES_READ,
            out_of_time=lambda: draft.pages_read > first and out_of_time(),
        )
        draft: _Draft = _LinkDraft(pdf, start) if view == "links" else _TextDraft(pdf, start, view, format, scans)
        if not _read_on(draft, pdf.page_count, wanted_chars, out_of_time, scans):
            return draft.document(resume_at=draft.pages_read)
    if not draft.length:
        if view != "links":
            raise UnsupportedContentError(f"{_NO_TEXT} {scans.advice}".strip())
        draft.warn(_NO_LINKS)
    return draft.document(resume_at=None)


def _read_on(draft: "_Draft", pages: int, wanted: int | None, out_of_time: Callable[[], bool], scans: Scans) -> bool:
    """Add pages until there are enough, and return whether the end was reached."""
    while draft.pages_read < pages:
        try:
            draft.add_page(draft.pages_read)
        except OutOfTimeError:
            return False
        unread = pages - draft.pages_read
        if unread and draft.length > MAX_PDF_CHARS:
            draft.warn(_TOO_LONG)
            break
        is_worth_finishing = unread <= _PAGES_WORTH_FINISHING and not scans.has_recognised
        if unread and ((wanted is not None and draft.length > wanted and not is_worth_finishing) or out_of_time()):
            return False
    return True


def _contents(pdf: PdfFile) -> str:
    """The bookmarks of a file that is too long, or as a scan too slow, to be read for the sake of its outline."""
    if not pdf.bookmarks:
        return ""
    is_slow = pdf.page_count > _MAX_PAGES_TO_WAIT_FOR or Flaw.UNREADABLE in pdf.page(pdf.page_count // 2).flaws
    return listed(pdf.bookmarks) if is_slow else ""


class _Draft:
    """A document that grows by pages."""

    def __init__(self, pdf: PdfFile, start: Document) -> None:
        self.length = len(start.text)
        self.pages_read = start.resume_at or 0
        self._pdf = pdf
        self._document = start
        self._parts = [start.text]
        self._headings = list(start.headings)
        self._anchors = list(start.anchors)

    def add_page(self, index: int) -> None:
        raise NotImplementedError

    def warn(self, warning: str, page_number: int = 0, advice: str = "") -> None:
        """Add a warning, unless the same was given for an earlier page."""
        warnings = self._document.warnings
        if not any(given.startswith(warning.partition("{")[0]) for given in warnings):
            warning = f"{warning.format(number=page_number)} {advice}".strip()
            self._document = replace(self._document, warnings=(*warnings, warning))

    def document(self, resume_at: int | None) -> Document:
        text, headings, anchors = "".join(self._parts), tuple(self._headings), tuple(self._anchors)
        return replace(self._document, text=text, headings=headings, anchors=anchors, resume_at=resume_at)

    def _append(self, text: str, gap: str, index: int) -> int:
        """Add the text of a page, and return where it starts."""
        gap = gap if self.length and text else ""
        start = self.length + len(gap)
        self._parts += (gap, text)
        self.length, self.pages_read = start + len(text), index + 1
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
    def __init__(self, pdf: PdfFile, start: Document, view: str, format: str, scans: Scans) -> None:
        super().__init__(pdf, start)
        self._scans = scans
        self._layouts = PageLayouts(pdf, scans)
        self._keeps_margins = view in ("full", "raw")
        self._format = format
        self._previous_page = start.text[start.anchors[-1].start :] if start.anchors else ""

    def alone(self, index: int) -> Document:
        if index and not self._document.title:
            self._document = replace(self._document, title=_printed_title(arranged(self._pdf.page(0))))
        first = index
        while first > index - _MAX_TABLE_PAGES and self._layouts.continues_table(first):
            first -= 1
        for earlier in range(first, index):
            self._write(earlier, self._layouts.page(earlier))
        self.add_page(index)
        return self.document(resume_at=None)

    def add_page(self, index: int) -> None:
        layout = self._layouts.page(index)
        for flaw in sorted(layout.flaws, key=list(Flaw).index):
            self.warn(flaw, index + 1, self._scans.advice if flaw in (Flaw.UNREADABLE, Flaw.MOSTLY_PICTURE) else "")
        if (layout.header or layout.footer) and not (self._keeps_margins or self._document.omits_text):
            self._document = replace(self._document, omits_text=True)
        text, headings = self._write(index, layout)
        opens_file = not self.length and self.pages_read == index
        if text and opens_file and not self._document.title:
            self._document = replace(self._document, title=_printed_title(layout))
        start = self._append(text, "\n\n", index)
        if self._pdf.bookmarks:
            self._headings += placed(self._pdf.bookmarks.get(index, []), text, start)
        elif len(self._headings) < MAX_HEADINGS:
            self._headings += (heading._replace(start=start + heading.start) for heading in headings)

    def document(self, resume_at: int | None) -> Document:
        """With no headings at all, the pages stand in for them."""
        document = super().document(resume_at)
        headings = tuple(each for each in document.headings if self._pdf.bookmarks or not _PAGE.fullmatch(each.title))
        pages = (Heading(1, f"Page {name[5:]}", start) for name, start, end in document.anchors if start < end)
        return replace(document, headings=headings if headings or self._pdf.bookmarks else tuple(pages))

    def _write(self, index: int, layout: PageLayout) -> tuple[str, list[Heading]]:
        options = {"keeps_margins": self._keeps_margins, "is_markdown": self._format == "markdown"}
        self._previous_page, headings = write_page(layout, f"[Page {index + 1}]", self._previous_page, **options)
        return self._previous_page, headings


def _printed_title(layout: PageLayout) -> str:
    """The largest upright print of the first page, if it stands out."""
    lines = [line for block in layout.body for line in block.lines if not line.angle and len(line.text) > 2]
    lines = [line for line in lines if line.text != PICTURE_MARK]
    sizes = sorted(round(line.size) for line in lines)
    if not lines or sizes[-1] < sizes[len(sizes) // 3] * _TITLE_SIZE_RATIO:
        return ""
    return one_line(" ".join(line.text for line in lines if round(line.size) == sizes[-1]), MAX_TITLE_CHARS)
