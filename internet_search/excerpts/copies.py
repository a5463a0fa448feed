"""Recognises a sentence that has been quoted already, as happens with mirrors and syndicated articles."""

import re
from collections.abc import Sequence

from internet_search.core.document import Document
from internet_search.core.folding import fold
from internet_search.core.markdown import visible
from internet_search.excerpts.pieces import Piece

_WORD = re.compile(r"\w+")
_MIN_CHARS = 20


class Copies:
    """A copy has all the same words, since one "not" or one figure changes what a sentence says.

    It must also have the same subject: under another term, or in another section of its page, it says something new.
    """

    def __init__(self, documents: Sequence[Document]) -> None:
        self._documents = documents
        self._seen: dict[tuple[str, str], list[tuple[int, Piece]]] = {}

    def add(self, document: int, piece: Piece) -> None:
        self._seen.setdefault(self._wording(document, piece), []).append((document, piece))

    def is_copy(self, document: int, piece: Piece) -> bool:
        wording = self._wording(document, piece)
        return len(wording[1]) >= _MIN_CHARS and any(
            number != document or (seen.start != piece.start and seen.block.topic == piece.block.topic)
            for number, seen in self._seen.get(wording, ())
        )

    def _wording(self, document: int, piece: Piece) -> tuple[str, str]:
        text, block = self._documents[document].text, piece.block
        subject = block.header or block.topic.term
        start = block.lead_in.end if block.lead_in and piece.start < block.lead_in.end < piece.end else piece.start
        return _words(text[subject.start : subject.end]) if subject else "", _words(text[start : piece.end])


def _words(markdown: str) -> str:
    return " ".join(_WORD.findall(fold(visible(markdown))))
