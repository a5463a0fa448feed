"""The paragraph that is being written."""

import re
from collections.abc import Callable

from internet_search.readers.html.markup.spacing import collapse

# Line breaks that the page asked for, as opposed to white space in its source.
BREAK = "\x02"
# The place between two elements that touch. A style sheet may set them apart, as with a label and its value.
SEAM = "\x03"
# The same, where they are parts of one word or sentence.
JOIN = "\x04"

_GAP = re.compile(
    rf"{SEAM}(?:(?<=[^\sA-Z(\[/'\"“$€£¥-]{SEAM})(?=[*~\[]*[A-Z$€£])|(?<=[a-z:)]{SEAM})(?=[*\[]*\d|\[)"
    rf"|(?<=\d{SEAM})(?=[*~\[]*\d)|(?<=~~{SEAM})|(?<=`{SEAM})(?=`))|{JOIN}(?<=[^\W\dA-Z]{JOIN})(?=[*~\[]*[$€£]\d)"
)
_SAME_MARK = re.compile(rf"(?<![*\\])(\*{{1,3}}){JOIN}\1(?!\*)|(?<![`\\])`{JOIN}`(?!`)")
# Site builders put a zero-width joiner in a paragraph to keep it from collapsing. Within a word it has a meaning.
_JOINER = "\u200d"
_LONE_JOINER = re.compile(rf"(?<![^\s{BREAK}]){_JOINER}++")
_EDGES = f" \t\r\n\f\xa0{BREAK}{SEAM}{JOIN}"


class Line:
    def __init__(self) -> None:
        self.parts: list[str] = []

    def wrap(self, start: int, mark: Callable[[str], str]) -> bool:
        """Mark what was written since `start`, leaving white space outside. False if nothing was."""
        text = "".join(self.parts[start:])
        core = text.strip(_EDGES)
        if not core or core.isspace():
            return False
        self.parts[start:] = (text.replace(core, mark(core), 1),)
        return True

    def ending(self) -> str:
        """The last few characters, without marks."""
        return self.without_seams("".join([part[-8:] for part in self.parts[-3:]])).rstrip("*`")

    def ends_in_break(self) -> bool:
        return "".join(self.parts[-3:]).rstrip().rstrip(SEAM + JOIN).endswith(BREAK)

    @staticmethod
    def without_seams(text: str) -> str:
        return text.replace(SEAM, "").replace(JOIN, "")

    def finish(self) -> str:
        """The text, with white space collapsed. It is empty or has no empty line."""
        text = "".join(self.parts)
        self.parts.clear()
        # Our own marks and the joiner are not printable, so most lines need nothing more.
        if text.isprintable() and "  " not in text:
            return text.strip()
        if SEAM in text or JOIN in text:
            text = _GAP.sub(" ", text).replace(SEAM, JOIN)
            text = (_SAME_MARK.sub("", text) if f"*{JOIN}*" in text or f"`{JOIN}`" in text else text).replace(JOIN, "")
        if _JOINER in text:
            text = _LONE_JOINER.sub("", text)
        if BREAK not in text:
            return collapse(text)
        return "\n".join(filter(None, map(collapse, text.split(BREAK))))
