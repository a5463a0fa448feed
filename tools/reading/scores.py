"""Each set's own measure, applied to Markdown."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from statistics import fmean

from tools.reading.samples import Sample

SHINGLE_WORDS = 4

_TARGET = r"\((?:[^()\n]|\([^()\n]*\))*\)"
_IMAGE = re.compile(rf"!\[(?:\\.|[^\]\\])*\]{_TARGET}")
_LINK_END = re.compile(rf"\]{_TARGET}")
_MARKS = re.compile(r"\[|`|\*\*|\\(?=[^\w\s]|_)")
_STRESS = re.compile(r"(?<!\w)([*_])(\S(?:[^\n]*?\S)??)\1(?!\w)")


def prose(markdown: str) -> str:
    """Markdown without images, link targets and inline marks."""
    return _STRESS.sub(r"\2", _MARKS.sub("", _LINK_END.sub("", _IMAGE.sub("", markdown))))


def words(text: str) -> list[str]:
    return re.findall(r"\w+", text)


def shingles(tokens: list[str]) -> list[tuple[str, ...]]:
    return [tuple(tokens[at : at + SHINGLE_WORDS]) for at in range(max(1, len(tokens) - SHINGLE_WORDS + 1)) if tokens]


def f1(precision: float, recall: float) -> float:
    return 2 * precision * recall / (precision + recall) if precision + recall else 0.0


def word_f1(sample: Sample, text: str) -> float:
    found, true = Counter(words(text.lower())), Counter(words(sample.truth.lower()))
    return 2 * (found & true).total() / (found.total() + true.total()) if found or true else 1.0


def shingle_precision_and_recall(sample: Sample, text: str) -> tuple[float, float]:
    found, true = Counter(shingles(words(text))), Counter(shingles(words(sample.truth)))
    shared = (found & true).total()
    return shared / (found.total() or 1), shared / (true.total() or 1)


def phrases_found(phrases: list[str], text: str) -> int:
    line = " ".join(text.split())
    return sum(" ".join(phrase.split()) in line for phrase in phrases)


def score(readings: Iterable[tuple[Sample, str]]) -> dict[str, float]:
    """The F1 of each set, and of each kind of page in wcxb, given the Markdown of each sample."""
    by_words, by_shingles, phrases = defaultdict(list), [], Counter[str]()
    for sample, markdown in readings:
        text = prose(markdown)
        if sample.set == "wcxb":
            by_words["wcxb"].append(page_f1 := word_f1(sample, text))
            by_words[f"wcxb {sample.kind}"].append(page_f1)
        elif sample.set == "zyte":
            by_shingles.append(shingle_precision_and_recall(sample, text))
        else:
            phrases["wanted"] += len(sample.wanted)
            phrases["right"] += phrases_found(sample.wanted, text)
            phrases["wrong"] += phrases_found(sample.unwanted, text)
    scores = {name: fmean(values) for name, values in sorted(by_words.items())}
    if by_shingles:
        scores["zyte"] = f1(*map(fmean, zip(*by_shingles, strict=True)))
    if phrases:
        scores["snippets"] = 2 * phrases["right"] / (phrases["wanted"] + phrases["right"] + phrases["wrong"])
    return scores
