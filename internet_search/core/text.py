"""Makes text from users and the web safe to show, and words a duration for a message."""

import re

# A lone surrogate cannot be encoded as UTF-8, and one in a tool result ends the stdio server.
_SURROGATES = re.compile(r"[\ud800-\udfff]")
# Control characters that are not white space, and the overrides that reorder what a terminal shows.
_CONTROLS = re.compile(r"[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f\u202a-\u202e\u2066-\u2069]")


def encodable(text: str) -> str:
    try:
        # Encoding takes a tenth of the time that the search does.
        text.encode()
    except UnicodeEncodeError:
        return _SURROGATES.sub("\ufffd", text)
    return text


def printable(text: str) -> str:
    return _CONTROLS.sub("", encodable(text))


def one_line(text: str, limit: int | None = None) -> str:
    """Printable text with white space collapsed, cut with an ellipsis to at most `limit` characters."""
    line = " ".join(printable(text).split())
    return line if limit is None or len(line) <= limit else line[: limit - 1].rstrip() + "…"


def spoken_duration(seconds: float) -> str:
    size, unit = (3600, "hours") if seconds >= 7200 else (60, "minutes") if seconds >= 120 else (1, "s")
    return f"{seconds / size:.0f} {unit}"
