"""Ranks the passages of all the pages that were read. A passage counts for more if its page as a whole is relevant."""

import math
from collections import Counter
from collections.abc import Sequence
from typing import TYPE_CHECKING

from internet_search.core.markdown import LINK_TARGET
from internet_search.crawl.keywords import Keywords
from internet_search.excerpts.across import RankedPassages
from internet_search.research.pages import Page

if TYPE_CHECKING:
    from internet_search.excerpts.meaning import SecondsLeft
    from internet_search.excerpts.passages import PassageFinder

# This makes a page's BM25 score log odds, as its promise is. It was fitted with the weights of links.
_KEYWORDS_WEIGHT = 10.0
_TYPICAL_PAGE_CHARS = 20_000
_COUNTED_CHARS = 2_000_000
_PARAGRAPH_CHARS = 1000
# The best pages are ranked up to about this much text, which is what the model can embed in one call.
_RANKED_CHARS = 400_000
_MIN_RANKED_PAGES = 5
# What a passage gains for each unit of its page's log odds, as a share of the best passage's score.
_PAGE_WEIGHT = 0.025


def rank_passages(
    pages: Sequence[Page], question: str, finder: "PassageFinder", seconds_left: "SecondsLeft"
) -> RankedPassages:
    """Each passage's `document` is a position in `pages`."""
    lengths, relevance = _lengths_and_relevance(pages, Keywords(question))
    chosen: list[int] = []
    for number in sorted(range(len(pages)), key=lambda number: -relevance[number]):
        if len(chosen) < _MIN_RANKED_PAGES or sum(lengths[each] for each in chosen) < _RANKED_CHARS:
            chosen.append(number)
    ranked = finder.across([pages[number].document for number in chosen], question, seconds_left=seconds_left)
    passages = [passage._replace(document=chosen[passage.document]) for passage in ranked.passages]
    weight = _PAGE_WEIGHT * max((passage.score for passage in passages), default=0)
    passages.sort(key=lambda passage: -passage.score - weight * relevance[passage.document])
    return ranked._replace(passages=passages)


def _lengths_and_relevance(pages: Sequence[Page], keywords: Keywords) -> tuple[list[int], list[float]]:
    """A stem's rarity is by paragraphs, since most of a question's words are somewhere on every long page."""
    lengths, counts, paragraphs_with = [], [], Counter[str]()
    for page in pages:
        text = LINK_TARGET.sub("", page.document.text[:_COUNTED_CHARS])
        found = keywords.occurrences_in(text)
        lengths.append(len(text))
        counts.append(Counter(stem for _, stem in found))
        paragraphs_with.update(stem for _, stem in {(start // _PARAGRAPH_CHARS, stem) for start, stem in found})
    paragraphs = sum(lengths) / _PARAGRAPH_CHARS
    rarity = {stem: math.log(2 + paragraphs / (count + 1)) for stem, count in sorted(paragraphs_with.items())}
    weight = _KEYWORDS_WEIGHT / (sum(rarity.values()) or 1)
    scores = (
        sum(rarity[stem] * count / (count + 1 + length / _TYPICAL_PAGE_CHARS) for stem, count in own.items())
        for own, length in zip(counts, lengths, strict=True)
    )
    return lengths, [page.promise + weight * score for page, score in zip(pages, scores, strict=True)]
