"""Paging: successive windows join to give the whole text exactly."""

import re

from internet_search.core.document import Document, Excerpt
from internet_search.core.markdown import Span

# A window gives up at most this much of its room to end at a paragraph, line or word.
_MAX_SLACK_SHARE = 0.1
_MAX_SLACK_CHARS = 200
_MAX_WORD_CHARS = 20
_FIRST_GAP = re.compile(r"\s+")
_LAST_GAP = re.compile(r"\s+\S*\Z")


def window(document: Document, *, start_index: int, max_chars: int) -> Excerpt:
    text, unfinished = document.text, document.resume_at is not None
    if start_index and start_index >= len(text):
        return past_the_end(document, start_index)
    end = len(text) if start_index + max_chars >= len(text) else _end_at_a_break(text, start_index, max_chars)
    more = unfinished or end < len(text)
    return Excerpt(text[start_index:end], truncated=more, next_start_index=end if more else None)


def past_the_end(document: Document, start_index: int) -> Excerpt:
    length = len(document.text)
    if document.resume_at is None:
        warning = f"start_index={start_index} is past the end: the text has {length} characters."
        return Excerpt("", truncated=False, warnings=(warning,))
    warning = f"Only {length} characters have been read so far. Ask again to read further."
    return Excerpt("", truncated=True, next_start_index=start_index, warnings=(warning,))


def whole_words(text: str, span: Span, keep: Span | None = None) -> Span:
    """`span` without the broken word at either end, but still around `keep`. Unspaced text is cut anywhere."""
    start, end = span
    keep = keep or Span((start + end) // 2, (start + end) // 2)
    if start and (gap := _FIRST_GAP.search(text, start - 1, min(start + _MAX_WORD_CHARS, keep.start))):
        start = gap.end()
    if end < len(text) and (gap := _LAST_GAP.search(text, max(end - _MAX_WORD_CHARS, keep.end), end + 1)):
        end = gap.start()
    return Span(start, end)


def _end_at_a_break(text: str, start: int, room: int) -> int:
    limit = start + room
    earliest = limit - min(int(room * _MAX_SLACK_SHARE), _MAX_SLACK_CHARS)
    return last_break(text, earliest, limit, ("\n\n", "\n", " "))


def last_break(text: str, earliest: int, limit: int, gaps: tuple[str, ...]) -> int:
    """Where to cut: after the last gap of the best kind that the stretch has, or else at its limit."""
    return next((found + len(gap) for gap in gaps if (found := text.rfind(gap, earliest, limit)) >= 0), limit)
