"""Fills a response with the best passages, within a limit on their text and one on its whole size."""

import json
from collections.abc import Iterable, Sequence
from typing import NamedTuple

from internet_search.core.markdown import LINK_TARGET, Span
from internet_search.core.text import one_line
from internet_search.excerpts.across import RankedPassage
from internet_search.excerpts.window import whole_words
from internet_search.models import ResearchSource
from internet_search.research.copies import Copies
from internet_search.research.pages import Page
from internet_search.research.quoting import QuotedPage

_MAX_TITLE_CHARS = 150
# An example is worth its room only after one of the best passages.
_GIVEN_THEIR_CODE = 4
_MAX_GAP_CHARS = 20
_LIST_SEPARATOR = ", "


class _Entry(NamedTuple):
    spans: list[Span]
    source: ResearchSource
    chars: int
    size: int


def json_size(value: object) -> int:
    return len(json.dumps(value, ensure_ascii=False))


class SourceList:
    """Sources stand in the order of their best passages, and a source's passages in page order."""

    def __init__(self, pages: Sequence[Page], *, max_chars: int, max_size: int) -> None:
        self._pages = [QuotedPage(page) for page in pages]
        self._chars_left = max_chars
        self._size_left = max_size
        self._entries: dict[int, _Entry] = {}
        self._copies = Copies()

    @property
    def sources(self) -> list[ResearchSource]:
        return [entry.source for entry in self._entries.values()]

    def fill(self, ranked: Iterable[RankedPassage]) -> None:
        """Adds each passage that fits, best first. Only the best of all is shortened to fit."""
        for rank, passage in enumerate(ranked):
            number, span = passage.document, passage.span
            words = self._pages[number].words(span)
            if not words.strip() or (self._entries and len(words) > self._chars_left):
                continue
            if self._pages[number].is_only_a_heading(span) or self._copies.is_copy(words, number):
                continue
            header = [passage.header] if passage.header else []
            if (
                (rank < _GIVEN_THEIR_CODE and self._add(number, [*header, self._pages[number].with_its_code(span)]))
                or self._add(number, [*header, span])
                or (not self._entries and self._add_beginning(number, span))
            ):
                self._copies.add(words, number)

    def _add_beginning(self, number: int, span: Span) -> bool:
        text = self._pages[number].text
        while span.end > span.start and not self._add(number, [span]):
            end = whole_words(text, Span(span.start, span.start + (span.end - span.start) * 9 // 10)).end
            cut_links = [link.start() for link in LINK_TARGET.finditer(text, *span) if link.start() < end < link.end()]
            span = Span(span.start, min(end, span.end - 1, *cut_links))
        return number in self._entries

    def _add(self, number: int, spans: list[Span]) -> bool:
        page, before = self._pages[number], self._entries.get(number)
        after = _entry(page, _joined([*before.spans, *spans] if before else spans, page.text))
        chars, size = (after.chars - before.chars, after.size - before.size) if before else (after.chars, after.size)
        if chars > self._chars_left or size > self._size_left:
            return False
        self._entries[number] = after
        self._chars_left -= chars
        self._size_left -= size
        return True


def _entry(quoted: QuotedPage, spans: list[Span]) -> _Entry:
    document = quoted.page.document
    source = ResearchSource(
        url=quoted.page.url,
        title=one_line(document.title, _MAX_TITLE_CHARS),
        published=document.published,
        passages=[quoted.passage(span) for span in spans],
    )
    chars = sum(len(passage.text) for passage in source.passages)
    return _Entry(spans, source, chars, json_size(source.to_dict()) + len(_LIST_SEPARATOR))


def _joined(spans: list[Span], text: str) -> list[Span]:
    """Neighbours become one passage, unless a heading lies between them."""
    joined: list[Span] = []
    for span in sorted(spans):
        if joined and (span.start < joined[-1].end or _follows(span, joined[-1], text)):
            joined[-1] = Span(joined[-1].start, max(joined[-1].end, span.end))
        else:
            joined.append(span)
    return joined


def _follows(span: Span, earlier: Span, text: str) -> bool:
    return (
        span.start - earlier.end < _MAX_GAP_CHARS
        and not text[earlier.end : span.start].strip()
        and text[span.start] != "#"
    )
