"""Tells a page of results for the query from a decoy: one for another query, or for the first word alone.

The page is judged, not each result, since a good page can have many results that share no word with the query.
There is no list of stop words, which would serve one language; short words simply weigh little.
"""

import re
from collections.abc import Sequence
from difflib import SequenceMatcher
from urllib.parse import unquote

from internet_search.engines.hits import Hit
from internet_search.engines.terms import RUN, UNSPACED, folded, terms_of

_OPERATORS = re.compile(r"(?<!\S)(-\w\S*|(filetype|ext|lang|language|loc|before|after):\S+|(all)?in\w+:|OR\b|AND\b)")

_MOST_TERMS = 40
_TOPIC_WEIGHT = 2
_TOPIC_SHARE = 0.4
_ONE_WORD_SHARE = 0.2


def answers_query(words: str, hits: Sequence[Hit]) -> bool:
    terms = list(dict.fromkeys(terms_of(_OPERATORS.sub(" ", words))))[:_MOST_TERMS]
    if not terms or not hits:
        return True
    in_headline = [_terms_found(terms, f"{hit.title} {unquote(hit.url)}") for hit in hits]
    in_result = [found | _terms_found(terms, hit.snippet) for found, hit in zip(in_headline, hits, strict=True)]
    first, *rest = terms
    results_with_first = sum(first in found for found in in_result)
    if not rest:
        return results_with_first >= _ONE_WORD_SHARE * min(len(hits), 10)

    # However a question is worded, its subject is in many of the titles.
    has_topic = any(
        _weight(term) >= _TOPIC_WEIGHT and sum(term in found for found in in_headline) >= _TOPIC_SHARE * len(hits)
        for term in rest
    )
    if not results_with_first:
        return has_topic or _share_covered(terms, in_result) > 0.8
    return has_topic or _share_covered(rest, in_result) > 0.5


def _share_covered(terms: list[str], in_result: list[set[str]]) -> float:
    """How much of the terms' weight the best single result holds."""
    best = max(sum(_weight(term) for term in terms if term in found) for found in in_result)
    return best / sum(map(_weight, terms))


def _weight(term: str) -> float:
    if re.match(f"[{UNSPACED}]", term):
        return len(term)
    return min(max(len(term) - 2, 0.5), 6)


def _terms_found(terms: list[str], text: str) -> set[str]:
    text = folded(text)
    words = {word for _, word in RUN.findall(text) if word}
    run_together = re.sub(r"[\s.'’-]", "", text)
    return {term for term in terms if term in words or _is_inside(term, text, run_together) or _is_like(term, words)}


def _is_inside(term: str, text: str, run_together: str) -> bool:
    """Finds a long term inside a compound or a host name, and `nodejs` in "Node.js". A short one is in anything."""
    if re.match(f"[{UNSPACED}]", term):
        return term in text
    return len(term) >= 6 and term in run_together


def _is_like(term: str, words: set[str]) -> bool:
    """Whether there is another inflection of the term, or a word that it abbreviates or misspells."""
    if len(term) < 3 or term.isdigit():
        return False
    for word in words:
        if word[0] != term[0] or len(word) < 3:
            continue
        shorter, longer = sorted((len(term), len(word)))
        stem = next((index for index in range(shorter) if term[index] != word[index]), shorter)
        if stem >= max(4, shorter - 2, 0.6 * longer) or stem == shorter >= longer - 1 or stem == len(term) >= 4:
            return True
        if longer >= 4 and longer - shorter <= 2 and _is_misspelling(term, word):
            return True
    return False


def _is_misspelling(term: str, word: str) -> bool:
    return sorted(term) == sorted(word) or SequenceMatcher(None, term, word).ratio() > 0.8
