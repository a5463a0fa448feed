"""The pages that a crawl knows of and has not read, in the order in which it should read them.

Every link is checked for the question's keywords, which is quick. Then the passage ranker, with its model if there is
one, compares the question with the names of the more promising pages and with the best texts that describe them.
"""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from urllib.parse import unquote, urlsplit

from internet_search.core.document import Document, Link
from internet_search.core.urls import identity
from internet_search.crawl.candidate import Candidate, Descriptions, Rarity, asks_about_history
from internet_search.crawl.folder import Folder
from internet_search.crawl.keywords import Keywords
from internet_search.crawl.listings import listing_behind
from internet_search.crawl.traps import Traps, family_of

ScoreTexts = Callable[[Sequence[str]], list[float]]

_NAME_WEIGHT = 1.6
_BEST_TEXT_WEIGHT = 3.0
_SOURCE_NAME_WEIGHT = 1.4
_NAMES_COMPARED = 600
_DESCRIPTIONS_COMPARED = 120
# Beyond this many, a page becomes a candidate only if its link has one of the question's words.
_MANY_CANDIDATES = 5000
_LISTINGS_PER_ROUND = 3
_LISTINGS_SHARE = 0.18
# A label such as "Next" or "3.1" names a page only until a longer one is found.
_GOOD_TITLE_CHARS = 9
_MAX_TITLE_CHARS = 130

_PUNCTUATION = re.compile(r"\.(?:html?|php|aspx?)$|[\W_]+")
_NO_TEXT_FILE = re.compile(
    r"\.(?:png|jpe?g|gif|svg|webp|avif|ico|mp[34]|webm|ogg|wav|mov|zip|t?gz|bz2|xz|7z|tar|whl|jar|deb|rpm|exe|msi|dmg"
    r"|iso|css|m?js|woff2?|ttf)$|/_sources/",
    re.IGNORECASE,
)


class Frontier:
    def __init__(self, question: str, score_texts: ScoreTexts, folder: Folder, max_pages: int) -> None:
        self._keywords = Keywords(question)
        self._wants_history = asks_about_history(question)
        self._score_texts = score_texts
        self._folder = folder
        self._listings_left = round(_LISTINGS_SHARE * max_pages)
        self._traps = Traps()
        self._by_identity: dict[str, Candidate] = {}
        # None marks a URL that is not to be followed.
        self._by_url: dict[str, Candidate | None] = {}
        self._families: dict[Candidate, str] = {}
        self._texts_with: Counter[str] = Counter()
        self._texts = 0

    @property
    def size(self) -> int:
        """How many pages are known, read or not."""
        return len(self._by_identity)

    def add_page(self, url: str, final_url: str, document: Document) -> None:
        """Takes in the links of a page that was asked for under `url`."""
        asked_for = self._candidate(_divided(url)[0], 0)
        for each in filter(None, (asked_for, self._candidate(_divided(final_url)[0], 0))):
            each.is_taken = True
        self._traps.learn(final_url, document.text)
        self.add_links(document.links or (), asked_for)

    def add_links(self, links: Iterable[Link], source: Candidate | None = None) -> None:
        depth = source.depth + 1 if source else 1
        for label, link, context, _ in links:
            url, fragment = _divided(link)
            is_crowded = len(self._by_identity) > _MANY_CANDIDATES and url not in self._by_url
            if is_crowded and not self._keywords.found_in(f"{label} {context} {unquote(link.split('/', 3)[-1])}"):
                continue
            candidate = self._candidate(url, depth)
            if not candidate or candidate is source:
                continue
            candidate.depth = min(candidate.depth, depth)
            candidate.sources.update([source] if source else [])
            if not fragment:
                candidate.listing = max(candidate.listing, listing_behind(url, label, depth))
            if len(candidate.title) < min(len(label), _GOOD_TITLE_CHARS):
                is_summary = context.startswith(label) and len(context) < _MAX_TITLE_CHARS
                candidate.title = context if is_summary else label[:_MAX_TITLE_CHARS]
            self._describe(candidate, candidate.labels, f"{label} {_PUNCTUATION.sub(' ', fragment)}".strip())
            self._describe(candidate, candidate.contexts, context)

    def add_results(self, results: Sequence[Link]) -> None:
        """Takes in an engine's results, best first."""
        self.add_links(results)
        for rank, result in enumerate(results):
            if (candidate := self._candidate(_divided(result.url)[0], 1)) and candidate.search_rank is None:
                candidate.search_rank = rank

    def is_listing(self, url: str) -> bool:
        candidate = self._by_url.get(url)
        return bool(candidate and candidate.listing)

    def score_of(self, url: str) -> float:
        """The score that a URL had when it was taken."""
        candidate = self._by_url.get(url)
        return candidate.last_score if candidate else 0.0

    def take(self) -> Iterator[str]:
        """A few listings, and then the pages, best first. A URL that has been given once is not given again."""
        ranked = self._ranked()
        listings = sorted((each for each in ranked if each.listing), key=lambda each: -each.listing)
        listings = listings[: min(_LISTINGS_PER_ROUND, self._listings_left)]
        for candidate in dict.fromkeys([*listings, *ranked]):
            if not self._traps.is_trap(candidate.url):
                self._listings_left -= candidate in listings
                candidate.is_taken = True
                yield candidate.url

    def _candidate(self, url: str, depth: int) -> Candidate | None:
        if url not in self._by_url:
            is_wanted = self._folder.holds(url) and not _NO_TEXT_FILE.search(urlsplit(url).path)
            self._by_url[url] = (self._by_identity.get(identity(url)) or self._new(url, depth)) if is_wanted else None
        return self._by_url[url]

    def _new(self, url: str, depth: int) -> Candidate:
        parts = urlsplit(url)
        words = (unquote(parts.path).removeprefix(self._folder.path), unquote(f"{parts.query} {parts.fragment}"))
        address = " ".join(_PUNCTUATION.sub(" ", each) for each in words).strip()[:_MAX_TITLE_CHARS]
        candidate = self._by_identity[identity(url)] = Candidate(url, address, depth)
        self._families[candidate] = family_of(url)
        self._describe(candidate, candidate.labels, address)
        return candidate

    def _describe(self, candidate: Candidate, descriptions: Descriptions, text: str) -> None:
        if not text or text in descriptions.texts:
            return
        descriptions.texts.add(text)
        self._texts += 1
        if stems := self._keywords.found_in(text):
            descriptions.stems.update(sorted(stems))
            candidate.matches.setdefault(stems, text)
            self._texts_with.update(stems)

    def _rarity(self) -> Rarity:
        """Scaled so that the three rarest stems together count 1, however long the question is."""
        rarity = {stem: math.log(1 + self._texts / (count + 3)) for stem, count in self._texts_with.items()}
        scale = sum(sorted(rarity.values())[-3:])
        return {stem: value / scale for stem, value in rarity.items()}

    def _ranked(self) -> list[Candidate]:
        rarity = self._rarity()
        scores = {
            candidate: candidate.score(rarity, wants_history=self._wants_history) - self._traps.penalty(family)
            for candidate, family in self._families.items()
        }
        # The pages that were read come first, because their names count for the pages that they link to.
        compared = sorted(scores, key=lambda each: (not each.is_taken, -scores[each]))[:_NAMES_COMPARED]
        if all(each.is_taken for each in compared):
            return [each for each in scores if not each.is_taken]
        texts = {each: [each.name] for each in compared}
        for candidate in compared[:_DESCRIPTIONS_COMPARED]:
            texts[candidate] += candidate.best_texts(rarity)
        closeness = self._closeness([text for own in texts.values() for text in own])
        for candidate, own in texts.items():
            scores[candidate] += _NAME_WEIGHT * closeness[candidate.name]
            scores[candidate] += _BEST_TEXT_WEIGHT * max(closeness[text] for text in own)
        names = {each: closeness[each.name] for each in compared}
        for candidate in scores:
            scores[candidate] += _SOURCE_NAME_WEIGHT * max(
                (names.get(each, 0) for each in candidate.sources), default=0
            )
        waiting = [each for each in scores if not each.is_taken]
        for candidate in waiting:
            candidate.last_score = scores[candidate]
        return sorted(waiting, key=lambda each: -each.last_score)

    def _closeness(self, texts: list[str]) -> dict[str, float]:
        """How close each text is to the question: 0 up to the median, and 1 for the closest."""
        distinct = list(dict.fromkeys(texts))
        scores = self._score_texts(distinct)
        median = statistics.median_low(scores)
        spread = max(scores) - median or 1.0
        return {text: max(0.0, score - median) / spread for text, score in zip(distinct, scores, strict=True)}


def _divided(link: str) -> tuple[str, str]:
    """The page's URL, and the place on it. A route such as `#/guide?id=setup` is a page, with the place `setup`."""
    url, _, fragment = link.partition("#")
    if not fragment.startswith(("/", "!")):
        return url, fragment
    route, _, place = fragment.partition("?id=")
    return (url if route in ("/", "!", "!/") else f"{url}#{route}"), place
