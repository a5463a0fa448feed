"""Finds the names, numbers and identifiers of a question that no page has.

No score tells whether pages answer a question, but this can be checked. In doubt, a word counts as present.
"""

import re
from collections.abc import Iterable, Iterator

from internet_search.core.document import Document
from internet_search.core.folding import fold
from internet_search.core.stop_words import STOP_WORDS
from internet_search.excerpts.terms import spelt, words_of
from internet_search.excerpts.watch import Watch

_MAX_NAMES = 12
# Pages in other scripts spell a name in too many ways, so only those in Latin letters are sought.
_TOKEN = re.compile(r"(?<![A-Za-z0-9])(?:--)?[0-9A-Za-zÀ-ɏ_]+(?:(?:-|(?<=\d)[.,](?=\d))[0-9A-Za-zÀ-ɏ_]+)*")
_ADDRESS = re.compile(r"\b(?:https?://|site:)\S+")
_IDENTIFIER = re.compile(r"^--|_|\d\d|\d[.,]\d|[A-Za-z]-?\d|[A-Za-z][A-Z]")
_QUANTITY = re.compile(r"([\d.,]+)-?[A-Za-z-]*")
_SENTENCE_START = re.compile(r"(?:^|[.?!:¿¡]\s)\W*$")
# A name of this many letters is found inside longer words too, and a word of as many may have another ending.
_DISTINCT_LETTERS = 5
_ENDING_LETTERS = 3
_STEM_LETTERS = 6
_BATCH_CHARS = 100_000
_OVERLAP_CHARS = 500


def names_in(question: str, *, nouns_have_capitals: bool = False) -> list[str]:
    """The words whose digits, marks or capitals show that a page would write them in the same way."""
    question = _ADDRESS.sub(" ", question)
    tokens = list(_TOKEN.finditer(question))
    # Capitals mean nothing in a question that is written as a title, or in capitals throughout.
    has_lower_case = any(token[0].islower() and token[0] not in STOP_WORDS for token in tokens) or not any(
        token[0].lower() in STOP_WORDS and len(token[0]) > 1 and token[0][0].isupper() for token in tokens[1:]
    )
    names = []
    for token in tokens:
        word = quantity[1] if (quantity := _QUANTITY.fullmatch(token[0])) else token[0]
        is_name = has_lower_case and not nouns_have_capitals and word[0].isupper() and len(word) > 2
        is_identifier = _IDENTIFIER.search(word if has_lower_case or not word.isupper() else word.lower())
        if is_identifier or (is_name and not _SENTENCE_START.search(question, 0, token.start())):
            names += [part for part in _parts(word) if part.lower() not in STOP_WORDS]
    return list(dict.fromkeys(names))[:_MAX_NAMES]


def _parts(word: str) -> list[str]:
    """In "QUIC-based" only QUIC is a name, but "WH-1000XM9" and "--no-cache" are one each."""
    if word.startswith("--") or "_" in word or any(map(str.isdigit, word)):
        return [word]
    return [part for part in word.split("-") if len(part) > 1 and not part.islower()]


def absent(words: Iterable[str], documents: Iterable[Document], watch: Watch, *, exactly: bool = False) -> list[str]:
    """Those that no document has, whatever their case, accents, spacing and punctuation."""
    patterns = {word: _pattern(word, exactly) for word in words}
    for batch in _batches(documents) if patterns else ():
        watch()
        text = spelt(fold(batch))
        if not (patterns := {word: pattern for word, pattern in patterns.items() if not pattern.search(text)}):
            break
    return list(patterns)


def _pattern(word: str, exactly: bool) -> re.Pattern[str]:
    letters = "".join(words_of(fold(word)))
    if exactly or not letters:
        return re.compile(f" {letters} " if letters else "")
    if word.isalpha() and (word.istitle() or (word.isupper() and len(letters) > _DISTINCT_LETTERS + 1)):
        letters = letters[: max(_DISTINCT_LETTERS - 1, min(len(letters) - _ENDING_LETTERS, _STEM_LETTERS))]
        return re.compile(f" {' ?'.join(letters)}" if len(letters) < _DISTINCT_LETTERS else " ?".join(letters))
    letters = letters[:-1] if word.endswith("s") and len(letters) > 2 else letters
    kinds = ("[0-9]" if each.isdigit() else "[a-z]" for each in (letters[0], letters[-1]))
    before, after = (kind if kind == "[0-9]" or len(letters) < _DISTINCT_LETTERS else "(?!)" for kind in kinds)
    # Looking behind only after the first letter lets the regex engine skip ahead to it.
    before = "" if before == "(?!)" else f"(?<!{before}.)"
    return re.compile(f"{letters[0]}{before}{''.join(f' ?{each}' for each in letters[1:])}s?(?!{after})")


def _batches(documents: Iterable[Document]) -> Iterator[str]:
    for document in documents:
        about = f"{document.title} {document.author or ''} {document.published or ''} "
        for start in range(0, len(document.text) + 1, _BATCH_CHARS):
            yield about + document.text[start : start + _BATCH_CHARS + _OVERLAP_CHARS]
