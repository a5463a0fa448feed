"""Joins several documents into one, so that their passages can be ranked against each other."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate
from typing import NamedTuple

from internet_search.core.document import Document, Heading
from internet_search.core.markdown import Span
from internet_search.excerpts.section_tree import SEPARATOR, SectionTree


class RankedPassage(NamedTuple):
    """`document` is a position in the list that was ranked, and `span` a stretch of that document's text.

    `section` is the path of headings above the passage. `header` is the header of its table, if that lies before it.
    """

    document: int
    span: Span
    section: str
    score: float
    has_query_word: bool
    header: Span | None = None


class RankedPassages(NamedTuple):
    passages: list[RankedPassage]
    warnings: tuple[str, ...] = ()


class JoinedDocuments:
    """Each document's title becomes a heading above all of its own."""

    def __init__(self, documents: Sequence[Document]) -> None:
        self._starts = list(accumulate((len(each.text) + len(SEPARATOR) for each in documents[:-1]), initial=0))
        self._sections = [SectionTree(each.headings) for each in documents]
        headings = []
        for start, document in zip(self._starts, documents, strict=False):
            headings.append(Heading(0, document.title, start))
            headings += [heading._replace(start=start + heading.start) for heading in document.headings]
        self.document = Document(SEPARATOR.join(each.text for each in documents), headings=tuple(headings))

    def passage(self, span: Span, header: Span | None, score: float, has_query_word: bool) -> RankedPassage:
        """The passage at `span` of the joined text, in the positions of its own document."""
        number = bisect_right(self._starts, span.start) - 1
        offset = self._starts[number]
        own_span = Span(span.start - offset, span.end - offset)
        own_header = Span(header.start - offset, header.end - offset) if header and header.start < span.start else None
        section = self._sections[number].path_at(own_span.start)
        return RankedPassage(number, own_span, section, score, has_query_word, own_header)
