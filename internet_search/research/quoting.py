"""Quotes a stretch of a page: its words without link targets, and a link to its place."""

import re
from functools import cached_property
from urllib.parse import quote

from internet_search.core.markdown import LINK_TARGET, Span, fenced_blocks
from internet_search.core.text import encodable
from internet_search.excerpts.section_tree import SectionTree
from internet_search.models import Passage
from internet_search.research.pages import Page

_INLINE = re.compile(
    rf"\\.|(?P<ticks>`++)[^\n]{{1,500}}?(?P=ticks)|(?P<opening>!?\[)|(?P<target>{LINK_TARGET.pattern})|(?P<closing>\])"
)
_INTRODUCTION = re.compile(r"[:：]\s*+")
_MAX_CODE_CHARS = 1200
_SAFE_IN_FRAGMENT = "!$&'*+,/:;=?@"


class QuotedPage:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.document.text
        # `functools.cache` on a method would make a cycle, and keep the page in memory until a collection.
        self._passages: dict[Span, Passage] = {}

    def passage(self, span: Span) -> Passage:
        if span not in self._passages:
            self._passages[span] = self._passage(span)
        return self._passages[span]

    def _passage(self, span: Span) -> Passage:
        return Passage(
            text=encodable(self.words(span)),
            section=encodable(self._sections.path_at(span.start)),
            start_index=span.start,
            link=self._link(span.start),
        )

    def words(self, span: Span) -> str:
        """Code is quoted as it is, since what looks like a link there is none."""
        parts, start = [], span.start
        for code in self._code_blocks:
            if code.start < span.end and span.start < code.end:
                code_start, code_end = max(code.start, start), min(code.end, span.end)
                parts += [without_links(self.text[start:code_start]), self.text[code_start:code_end]]
                start = code_end
        return "".join([*parts, without_links(self.text[start : span.end])])

    def is_only_a_heading(self, span: Span) -> bool:
        """Such a passage says no more than `section` does. One that ends the page may be all that the page has."""
        is_one_line = self.text.find("\n", *span) < 0 and self.text.startswith("#", span.start)
        return is_one_line and span.start in self._sections.starts[1:] and span.end < len(self.text.rstrip())

    def with_its_code(self, span: Span) -> Span:
        """The span with the whole of a short code block that it cuts, or that it introduces with a colon."""
        start, end = span
        for code in self._code_blocks:
            is_cut = code.start < span.end and span.start < code.end
            is_introduced = code.start >= span.end and _INTRODUCTION.fullmatch(self.text, span.end - 1, code.start)
            if (is_cut or is_introduced) and code.end - code.start <= _MAX_CODE_CHARS:
                start, end = min(start, code.start), max(end, code.end)
        return Span(start, end)

    @cached_property
    def _sections(self) -> SectionTree:
        return SectionTree(self.page.document.headings)

    @cached_property
    def _code_blocks(self) -> list[Span]:
        return list(fenced_blocks(self.text, Span(0, len(self.text))))

    def _link(self, position: int) -> str:
        """The narrowest named stretch around the position gives the fragment."""
        around = [anchor for anchor in self.page.document.anchors if anchor.start <= position < anchor.end]
        if not around or "#" in self.page.url:
            return self.page.url
        name = min(around, key=lambda anchor: anchor.end - anchor.start).name
        return f"{self.page.url}#{quote(encodable(name), safe=_SAFE_IN_FRAGMENT)}"


def without_links(markdown: str) -> str:
    """Each link and image becomes its text."""
    openings: list[tuple[int, int]] = []
    cuts = []
    for mark in _INLINE.finditer(markdown):
        if mark["opening"]:
            openings.append(mark.span())
        elif mark["target"]:
            cuts += [*openings[-1:], mark.span()]
        if mark["target"] or mark["closing"]:
            del openings[-1:]
    bounds = [0, *(bound for cut in sorted(cuts) for bound in cut), len(markdown)]
    return "".join(markdown[start:end] for start, end in zip(bounds[::2], bounds[1::2], strict=True))
