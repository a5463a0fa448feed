"""A page that a crawl knows of, and the evidence of what it holds."""

import math
import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field

from internet_search.crawl.listings import Listing

_LABELS_WEIGHT = 6.0
_CONTEXTS_WEIGHT = 4.0
_NAME_WEIGHT = 4.0
_SOURCE_NAME_WEIGHT = 2.5
# A page that is linked to under many names has much to say.
_POPULARITY_WEIGHT = 0.6
_DETOUR_PENALTY = 3.0
# A search has seen the page's whole text, so its first results outweigh nearly any link.
_FIRST_RESULT_BONUS = 16.0
_BONUS_PER_LOG_RANK = 3.5

# Release notes name every feature, and explain few.
_HISTORY = re.compile(r"what-?s-?new|release|change(?:s|log)", re.IGNORECASE)
# Source listings, and a whole manual on one page for printing, repeat what other pages say.
_COPY = re.compile(r"/_modules/|/print(?:\.html|/)?$")
_SATURATION = 0.5
_SATURATION_PER_TEXT = 0.01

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
    family: str
    # The words of its URL.
    address: str
    # The number of links between the front page and it.
    depth: int
    title: str = ""
    listing: Listing = Listing.NOTHING
    # Its best place in any search of the site, counted from 1.
    rank: float = math.inf
    # How close its name is to the question in meaning, from 0 to 1. None until they have been compared.
    closeness: float | None = None
    is_taken: bool = False
    sources: set["Candidate"] = field(default_factory=set)
    labels: Descriptions = field(default_factory=Descriptions)
    contexts: Descriptions = field(default_factory=Descriptions)

    @property
    def name(self) -> str:
        return self.title or self.address

    @property
    def is_copy(self) -> bool:
        return bool(_COPY.search(self.url))

    def score(self, rarity: Rarity, *, wants_history: bool) -> float:
        score = _LABELS_WEIGHT * self.labels.score(rarity) + _CONTEXTS_WEIGHT * self.contexts.score(rarity)
        score += _NAME_WEIGHT * (self.closeness or 0) + _POPULARITY_WEIGHT * math.log(1 + len(self.labels.texts))
        score += _SOURCE_NAME_WEIGHT * max((source.closeness or 0 for source in self.sources), default=0)
        score += max(0.0, _FIRST_RESULT_BONUS - _BONUS_PER_LOG_RANK * math.log(self.rank))
        return score - _DETOUR_PENALTY if not wants_history and _HISTORY.search(self.address) else score


def asks_about_history(question: str) -> bool:
    return bool(re.search(r"\b(?:release[ds]?|changelog|changed|new in|version|v?\d+\.\d+)\b", question, re.IGNORECASE))
