"""Paging: successive windows join to give the whole text exactly."""

from internet_search.pages.document import Document, Excerpt

# A window gives up at most this much of its room to end neatly.
_MAX_SLACK_SHARE = 0.1
_MAX_SLACK_CHARS = 200


def window(document: Document, *, start_index: int, max_chars: int) -> Excerpt:
    text, unfinished = document.text, document.resume_at is not None
    if start_index and start_index >= len(text):
        return past_the_end(document, start_index)
    end = len(text) if start_index + max_chars >= len(text) else _neat_end(text, start_index, max_chars)
    more = unfinished or end < len(text)
    return Excerpt(text[start_index:end], truncated=more, next_start_index=end if more else None)


def past_the_end(document: Document, start_index: int) -> Excerpt:
    length = len(document.text)
    if document.resume_at is None:
        warning = f"start_index={start_index} is past the end: the text has {length} characters."
        return Excerpt("", truncated=False, warnings=(warning,))
    warning = f"Only {length} characters have been read so far. Ask again to read further."
    return Excerpt("", truncated=True, next_start_index=start_index, warnings=(warning,))


def _neat_end(text: str, start: int, room: int) -> int:
    limit = start + room
    earliest = limit - min(int(room * _MAX_SLACK_SHARE), _MAX_SLACK_CHARS)
    for boundary in ("\n\n", "\n", " "):
        if (found := text.rfind(boundary, earliest, limit)) >= 0:
            return found + len(boundary)
    return limit
