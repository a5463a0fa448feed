"""Every place where a literal text occurs, with its surroundings."""

import re
from dataclasses import replace

from internet_search.core.document import Document, Excerpt
from internet_search.core.markdown import Span
from internet_search.excerpts.folded_text import FoldedText
from internet_search.excerpts.literal import LiteralSearch
from internet_search.excerpts.no_match import TEXT_NOT_FOUND
from internet_search.excerpts.section_tree import SEPARATOR, SectionTree
from internet_search.excerpts.window import past_the_end, whole_words

_CHARS_BEFORE = 100
_CHARS_AFTER = 200
_ADDRESS = re.compile(r"/|\.(?:com|org|net|io|pdf|html?|zip)\b", re.IGNORECASE)


def find(document: Document, needle: str, *, start_index: int, max_chars: int) -> Excerpt:
    """The places from `start_index` on. `matches` counts those in the whole text."""
    text = FoldedText(document.text)
    search = LiteralSearch(needle, text.text)
    # A link often repeats its own words in its target, which would count each of them twice.
    in_link_targets = bool(_ADDRESS.search(needle)) or not any(search.matches(in_link_targets=False))
    first = text.from_original(start_index)
    total = 0
    places: list[Span] = []
    for place in search.matches(in_link_targets=in_link_targets):
        total += 1
        if place.start >= first and len(places) <= max_chars:
            places.append(place)
    if start_index and start_index >= len(document.text):
        return replace(past_the_end(document, start_index), matches=total)
    shown, following = _show(document, text, places, max_chars)
    if following is None and document.resume_at is not None:
        following = len(document.text)
    warning = f"Every match lies before start_index={start_index}." if total else TEXT_NOT_FOUND
    warnings = () if places or following else (warning,)
    return Excerpt(shown, following is not None, next_start_index=following, matches=total, warnings=warnings)


def _show(document: Document, folded: FoldedText, places: list[Span], max_chars: int) -> tuple[str, int | None]:
    """The entries that fit, and the position of the first place left out. Places near each other share an entry."""
    text, sections = document.text, SectionTree(document.headings)
    parts: list[str] = []
    used, shown_to, folded_shown_to = 0, -1, -1
    for folded_place in places:
        if folded_place.end <= folded_shown_to:
            continue
        place = folded.to_original(folded_place)
        room = max_chars - len(sections.label(place.start, max_chars))
        start, end = _surroundings(text, place, sections.start_of(place.start), room)
        if start <= shown_to:
            part = text[shown_to:end]
        else:
            part = (SEPARATOR if parts else "") + sections.label(start, max_chars) + text[start:end]
        used += len(part)
        if used > max_chars:
            return "".join(parts), place.start
        parts.append(part)
        shown_to = max(shown_to, end)
        folded_shown_to = folded.from_original(shown_to)
    return "".join(parts), None


def _surroundings(text: str, place: Span, section_start: int, room: int) -> Span:
    """The place and the text around it, in whole lines where they are short and as far as `room` allows."""
    spare = room - (place.end - place.start)
    if spare <= 0:
        return Span(place.start, place.start + room)
    earliest = max(place.start - min(_CHARS_BEFORE, spare // 3), section_start)
    line_start = text.find("\n", earliest, place.start) + 1 if earliest > section_start else 0
    start = max(earliest, line_start)
    latest = min(place.end + _CHARS_AFTER, start + room, len(text))
    line_end = text.rfind("\n", (place.end + latest) // 2, latest) if latest < len(text) else -1
    return whole_words(text, Span(start, line_end if line_end >= 0 else latest), keep=place)
