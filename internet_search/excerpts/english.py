"""What ranking knows of English: which endings leave a word the same."""

import re
from collections.abc import Iterable

_ENDINGS = "(?:e|y|s|es|ed|ies|ied|ly|al|able|(?:ing|er|or|ion|ation|ment)s?)"
_MIN_ROOT_LETTERS = 3
# A consonant may double before an ending, as in "stopped".
_ROOT = re.compile(rf"(.{{{_MIN_ROOT_LETTERS},}}?)(?:(?<=([^aeiou]))\2)?{_ENDINGS}")


def root_of(word: str) -> str:
    return root[1] if (root := _ROOT.fullmatch(word)) else word


def forms_of(words: Iterable[str]) -> re.Pattern[str]:
    """Matches any of the words, whole and with any usual ending. They are of lower-case letters and digits."""
    roots = sorted(set(map(root_of, words)))
    forms = (f"{root}(?:{root[-1]}?{_ENDINGS}){{0,2}}" if len(root) >= _MIN_ROOT_LETTERS else root for root in roots)
    return re.compile(rf"(?<![a-z0-9])(?:{'|'.join(forms)})(?![a-z0-9])")
