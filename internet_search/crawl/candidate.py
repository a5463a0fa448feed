"""A page that a crawl knows of, and the evidence that its links give of what it holds."""

import heapq
import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from internet_search.crawl.listings import Listing

# The weights were fitted by a logistic regression on which page held the answer. docs/research.md has the method.
_LABELS_WEIGHT = 4.0
_CONTEXTS_WEIGHT = 3.2
# A page that is linked to under many names has much to say.
_POPULARITY_WEIGHT = 0.6
_HISTORY_PENALTY = 2.0
# An engine has seen the page's whole text, so its first result outweighs nearly any link.
_FIRST_RESULT_BONUS = 12.0
_BONUS_PER_RANK = 0.75

# Release notes name every feature, and explain few.
_HISTORY = re.compile(r"what-?s-?new|release|change(?:s|log)", re.IGNORECASE)
_SATURATION = 0.5
_SATURATION_PER_TEXT = 0.01
_BEST_TEXTS = 2

# For each of the question's stems, how rare it is among links.
Rarity = Mapping[str, float]


@dataclass
class Descriptions:
    """The distinct texts of one kind that describe a page, and in how many of them each stem occurs."""

    texts: set[str] = field(default_factory=set)
    stems: Counter[str] = field(default_factory=Counter)

    def score(self, rarity: Rarity) -> float:
        """BM25, with all the texts as one document."""
        damping = _SATURATION + _SATURATION_PER_TEXT * len(self.texts)
        return sum(rarity[stem] * count / (count + damping) for stem, count in self.stems.items())


@dataclass(eq=False)
class Candidate:
    url: str
    # The words of its URL.
    address: str
    # The number of links between the front page and it.
    depth: int
    title: str = ""
    listing: Listing = Listing.NOTHING
    search_rank: int | None = None
    is_taken: bool = False
    last_score: float = 0.0
    sources: set["Candidate"] = field(default_factory=set)
    labels: Descriptions = field(default_factory=Descriptions)
    contexts: Descriptions = field(default_factory=Descriptions)
    # The first text that had each combination of stems.
    matches: dict[frozenset[str], str] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return f"{self.title} {self.address}".strip()

    def score(self, rarity: Rarity, *, wants_history: bool) -> float:
        """How promising the page is by keywords and by its place in the site."""
        score = _LABELS_WEIGHT * self.labels.score(rarity) + _CONTEXTS_WEIGHT * self.contexts.score(rarity)
        score += _POPULARITY_WEIGHT * math.log(1 + len(self.labels.texts))
        if self.search_rank is not None:
            score += max(0.0, _FIRST_RESULT_BONUS - _BONUS_PER_RANK * self.search_rank)
        return score - _HISTORY_PENALTY if not wants_history and _HISTORY.search(self.address) else score

    def best_texts(self, rarity: Rarity) -> list[str]:
        best = heapq.nlargest(_BEST_TEXTS, self.matches, key=lambda stems: sum(rarity[stem] for stem in sorted(stems)))
        return [self.matches[stems] for stems in best]


def asks_about_history(question: str) -> bool:
    return bool(re.search(r"\b(?:release[ds]?|changelog|changed|new in|version|v?\d+\.\d+)\b", question, re.IGNORECASE))
