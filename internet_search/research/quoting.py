"""Quotes a stretch of a page: its words without link targets, and a link to its place."""

import re
from functools import cached_property
from urllib.parse import quote

from internet_search.core.markdown import LINK_TARGET, Span, fenced_blocks
from internet_search.core.text import encodable, one_line
from internet_search.excerpts.blocks import quoted
from internet_search.excerpts.section_tree import SectionTree
from internet_search.models import Passage, ResearchSource
from internet_search.research.pages import Page

_INLINE = re.compile(
    rf"\\.|(?P<ticks>`++)[^\n]{{1,500}}?(?P=ticks)|(?P<opening>!?\[)|(?P<target>{LINK_TARGET.pattern})|(?P<closing>\])"
)
_MAX_TITLE_CHARS = 150
_SNIPPET_SECTION = "Search snippet"
_SAFE_IN_FRAGMENT = "!$&'*+,/:;=?@"


class QuotedPage:
    def __init__(self, page: Page) -> None:
        self.page = page
        self.text = page.document.text
        # `functools.cache` on a method would make a cycle, and keep the page in memory until a collection.
        self._passages: dict[Span, Passage] = {}

    def source(self, spans: list[Span]) -> ResearchSource:
        spans = [Span(0, len(self.text))] if self.page.is_snippet else spans
        for span in spans:
            if span not in self._passages:
                self._passages[span] = self._passage(span)
        document = self.page.document
        return ResearchSource(
            url=self.page.url,
            title=one_line(document.title, _MAX_TITLE_CHARS),
            published=document.published,
            passages=[self._passages[span] for span in spans],
        )

    def _passage(self, span: Span) -> Passage:
        return Passage(
            text=encodable(self._words(span)),
            section=_SNIPPET_SECTION if self.page.is_snippet else encodable(self._sections.path_at(span.start)),
            start_index=span.start,
            link=self._link(span),
        )

    def _words(self, span: Span) -> str:
        """Code is quoted as it is, since what looks like a link there is none."""
        parts, start = [], span.start
        for code in self._code_blocks:
            if code.start < span.end and span.start < code.end:
                code_start, code_end = max(code.start, start), min(code.end, span.end)
                parts += [without_links(self.text[start:code_start]), self.text[code_start:code_end]]
                start = code_end
        return "".join([*parts, without_links(quoted(self.text, Span(start, span.end)))])

    @cached_property
    def _sections(self) -> SectionTree:
        return SectionTree(self.page.document.headings)

    @cached_property
    def _code_blocks(self) -> list[Span]:
        return list(fenced_blocks(self.text, Span(0, len(self.text))))

    def _link(self, span: Span) -> str:
        """The narrowest named stretch around the passage, or else around its start, gives the fragment."""
        around = [anchor for anchor in self.page.document.anchors if anchor.start <= span.start < anchor.end]
        if not around or "#" in self.page.url:
            return self.page.url
        name = min(around, key=lambda anchor: (anchor.end < span.end, anchor.end - anchor.start)).name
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
