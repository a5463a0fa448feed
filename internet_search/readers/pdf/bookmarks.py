"""A PDF's bookmarks, as headings placed in the text of their pages."""

import re
from collections import defaultdict
from contextlib import suppress
from itertools import islice

import pypdfium2

from internet_search.core.document import Heading
from internet_search.core.text import one_line
from internet_search.readers.headings import MAX_HEADINGS, MAX_TITLE_CHARS

_MAX_LEVEL = 6
_MAX_SOUGHT_ON_A_PAGE = 50
_LETTERS_COMPARED = 40
_LINE = re.compile(r"^.{1,100}", re.MULTILINE)
_NOT_LETTERS = re.compile(r"[\W_]+")
_NUMBERING = re.compile(r"^(?:\w{1,12} )?[\dA-Z][\d.]{0,12}\W{1,3}")


def bookmarks_by_page(pdf: pypdfium2.PdfDocument) -> dict[int, list[Heading]]:
    """The bookmarks that lead to each page, by its index. Their positions are not known yet."""
    pages = defaultdict(list)
    # PDFium would search the tree of pages for each bookmark, unless it has once walked to the last page.
    with suppress(pypdfium2.PdfiumError):
        pdf.get_page_size(len(pdf) - 1)
    for bookmark in islice(pdf.get_toc(), MAX_HEADINGS):
        destination = bookmark.get_dest()
        index = destination.get_index() if destination else None
        try:
            title = one_line(bookmark.get_title(), MAX_TITLE_CHARS)
        except UnicodeDecodeError:
            continue
        if index is not None and title:
            pages[index].append(Heading(min(bookmark.level + 1, _MAX_LEVEL), title, 0))
    return dict(pages)


def listed(bookmarks: dict[int, list[Heading]]) -> str:
    """An outline that names each bookmark's page, for which no page has to be read."""
    pages = sorted(bookmarks.items())
    return "\n".join(f"{'#' * level} {title} (#page={at + 1})" for at, marks in pages for level, title, _ in marks)


def placed(bookmarks: list[Heading], text: str, offset: int) -> list[Heading]:
    """Each bookmark of a page at the line that prints its title, or else where the one before it is."""
    lines = [(line.start(), _spellings(line[0])) for line in _LINE.finditer(text)] if bookmarks else []
    headings, position = [], 0
    for number, bookmark in enumerate(bookmarks):
        if number < _MAX_SOUGHT_ON_A_PAGE and (title := _letters(bookmark.title)):
            found = [
                # A title that is a line of its own is likelier to be the heading than one that begins a line.
                (spelling != title, start)
                for start, spellings in lines
                for spelling in spellings
                if start > position and spelling.startswith(title)
            ]
            position = min(found)[1] if found else position
        # A section that opens the page starts at the page's mark.
        opens_page = "\n" not in text[:position].strip()
        headings.append(bookmark._replace(start=offset + (0 if opens_page else position)))
    return headings


def _spellings(line: str) -> tuple[str, str]:
    """The printed title may have a number, or a word such as "Chapter", that its bookmark lacks."""
    return _letters(line), _letters(_NUMBERING.sub("", line.lstrip("# ")))


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", text).lower()[:_LETTERS_COMPARED]
