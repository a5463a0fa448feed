"""The pages that a crawl knows of and has not read, in the order in which it should read them for a question.

A page counts by its place in a search of the site's text, and by the question's keywords in the links to it. While no
index covers the site, the passage ranker also compares the question with the names of a few hundred pages.
"""

import math
import re
import statistics
from collections import Counter
from collections.abc import Callable, Collection, Iterator, Sequence
from itertools import takewhile
from urllib.parse import unquote, urlsplit

from internet_search.concurrency.deadline import Deadline
from internet_search.core.document import Document, Link
from internet_search.crawl.candidate import Candidate, Descriptions, Rarity, asks_about_history
from internet_search.crawl.editions import Editions
from internet_search.crawl.folder import Folder, page_and_place, page_key
from internet_search.crawl.keywords import Keywords
from internet_search.crawl.listings import listing_behind
from internet_search.crawl.traps import Traps, family_of

ScoreTexts = Callable[[Sequence[str]], list[float]]

_NAMES_COMPARED = 300
_NAMES_PER_ROUND = 150
# Beyond this many candidates, a page or a sitemap adds only the few whose links match best.
_MANY_CANDIDATES = 3000
_FEW_CANDIDATES = 100
_COVERED_SHARE = 0.8
_LISTINGS_PER_ROUND = 3
_LISTINGS_SHARE = 0.18
# A label such as "Next" or "3.1" names a page only until a longer one is found.
_GOOD_TITLE_CHARS = 9
_MAX_TITLE_CHARS = 80

_PUNCTUATION = re.compile(r"\.(?:html?|php|aspx?)$|[\W_]+")


class Frontier:
    def __init__(
        self,
        question: str,
        languages: Collection[str],
        score_texts: ScoreTexts,
        folder: Folder,
        max_pages: int,
        deadline: Deadline,
    ) -> None:
        self._keywords = Keywords(question)
        self._wants_history = asks_about_history(question)
        self._score_texts = score_texts
        self._folder = folder
        self._deadline = deadline
        self._listings_left = round(_LISTINGS_SHARE * max_pages)
        self._names_left = _NAMES_COMPARED
        self._traps = Traps()
        self._editions = Editions(question, languages)
        self._by_key: dict[str, Candidate] = {}
        # None marks a URL that is not to be followed.
        self._by_url: dict[str, Candidate | None] = {}
        self._texts_with: Counter[str] = Counter()
        self._texts = 0
        # The most pages whose text one search has seen.
        self._searched = 0
        self._searches: list[tuple[list[Candidate], int]] = []
        self._most_stems_inside = 0
        self._best_outside = (0, "")
        self._scores: dict[Candidate, float] = {}

    @property
    def size(self) -> int:
        """How many pages are known, read or not."""
        return len(self._by_key)

    @property
    def better_link_outside(self) -> str | None:
        """A page of this host whose link has half of the question's keywords, and more than any link in the folder."""
        stems, url = self._best_outside
        return url if stems > self._most_stems_inside and 2 * stems >= self._keywords.count else None

    def add_page(self, url: str, final_url: str, document: Document) -> None:
        """Takes in the links of a page that was asked for under `url`."""
        asked_for = self._candidate(page_and_place(url)[0], 0)
        for each in filter(None, (asked_for, self._candidate(page_and_place(final_url)[0], 0))):
            each.is_taken = True
        self._traps.learn(final_url, document.text)
        self.add_results(self._editions.learn(final_url, document))
        self.add_links([link for link in document.links or () if not link.relation], asked_for)

    def add_links(self, links: Sequence[Link], source: Candidate | None = None) -> None:
        depth = source.depth + 1 if source else 1
        limit = max(_MANY_CANDIDATES, self.size + _FEW_CANDIDATES)
        for link in links if self.size + len(links) <= limit else self._best_first(links):
            if not self._deadline.remaining:
                return
            url, fragment = page_and_place(link.url)
            if self.size >= limit and url not in self._by_url:
                continue
            candidate = self._candidate(url, depth)
            if candidate and candidate is not source:
                candidate.sources.update([source] if source else [])
                self._add_link(candidate, link, fragment, depth)
            elif source and not candidate:
                self._note_outside(link)

    def add_results(self, urls: Sequence[str], among: int | None = None) -> None:
        """Takes in the results of a search, best first. `among` is how many pages it saw, if that is known."""
        found = list(filter(None, (self._candidate(page_and_place(url)[0], 1) for url in urls)))
        self._searched = max(self._searched, among or 0)
        self._searches.append((found, among or 0))

    def is_listing(self, url: str) -> bool:
        candidate = self._by_url.get(url)
        return bool(candidate and candidate.listing)

    def score_of(self, url: str) -> float:
        """The score that a URL had when it was taken."""
        candidate = self._by_url.get(url)
        return self._scores.get(candidate, 0.0) if candidate else 0.0

    def take(self) -> Iterator[str]:
        """A few listings, and then the pages, best first. A URL that has been given once is not given again."""
        ranked, last = self._ranked()
        listings = sorted(
            (each for each in ranked if each.listing and each not in last), key=lambda each: -each.listing
        )
        listings = [] if self._is_covered else listings[: min(_LISTINGS_PER_ROUND, self._listings_left)]
        for candidate in dict.fromkeys([*listings, *ranked]):
            if not self._deadline.remaining:
                return
            if not self._traps.is_trap(candidate.url):
                self._listings_left -= candidate in listings
                candidate.is_taken = True
                yield candidate.url

    @property
    def _is_covered(self) -> bool:
        return self._searched >= _COVERED_SHARE * sum(not each.is_copy for each in self._by_key.values())

    def _best_first(self, links: Sequence[Link]) -> list[Link]:
        """A word that is in every link, as "products" may be in a shop's, says nothing."""
        found = [
            self._keywords.found_in(f"{link.text} {link.context} {unquote(link.url.split('/', 3)[-1])}")
            for link in takewhile(lambda _: self._deadline.remaining, links)
        ]
        links_with = Counter(stem for stems in found for stem in stems)
        worth = {stems: sum(math.log(len(found) / links_with[stem]) for stem in sorted(stems)) for stems in set(found)}
        return [links[number] for number in sorted(range(len(found)), key=lambda number: -worth[found[number]])]

    def _candidate(self, url: str, depth: int) -> Candidate | None:
        if url not in self._by_url:
            is_wanted = self._folder.holds_a_page_at(url)
            self._by_url[url] = (self._by_key.get(page_key(url)) or self._new(url, depth)) if is_wanted else None
        return self._by_url[url]

    def _new(self, url: str, depth: int) -> Candidate:
        parts, key = urlsplit(url), page_key(url)
        words = (unquote(parts.path).removeprefix(self._folder.path), unquote(f"{parts.query} {parts.fragment}"))
        address = " ".join(_PUNCTUATION.sub(" ", each) for each in words).strip()[: 2 * _MAX_TITLE_CHARS]
        candidate = self._by_key[key] = Candidate(url, family_of(url), address, depth)
        self._editions.add(key)
        self._describe(candidate.labels, address)
        return candidate

    def _add_link(self, candidate: Candidate, link: Link, fragment: str, depth: int) -> None:
        label = link.text
        candidate.depth = min(candidate.depth, depth)
        if not fragment:
            candidate.listing = max(candidate.listing, listing_behind(candidate.url, label, depth))
        if len(candidate.title) < min(len(label), _GOOD_TITLE_CHARS):
            candidate.title = (link.context if link.context.startswith(label) else label)[:_MAX_TITLE_CHARS]
        stems = self._describe(candidate.labels, f"{label} {_PUNCTUATION.sub(' ', fragment)}".strip())
        self._most_stems_inside = max(self._most_stems_inside, len(stems))
        self._describe(candidate.contexts, link.context)

    def _note_outside(self, link: Link) -> None:
        stems = len(self._keywords.found_in(link.text))
        if stems > self._best_outside[0] and self._folder.whole_site.holds_a_page_at(link.url):
            self._best_outside = stems, link.url

    def _describe(self, descriptions: Descriptions, text: str) -> frozenset[str]:
        if not text or text in descriptions.texts:
            return frozenset()
        descriptions.texts.add(text)
        self._texts += 1
        if stems := self._keywords.found_in(text):
            descriptions.stems.update(sorted(stems))
            self._texts_with.update(stems)
        return stems

    def _rarity(self) -> Rarity:
        """Scaled so that the three rarest stems together count 1, however long the question is."""
        rarity = {stem: math.log(1 + self._texts / (count + 3)) for stem, count in self._texts_with.items()}
        scale = sum(sorted(rarity.values())[-3:])
        return {stem: value / scale for stem, value in rarity.items()}

    def _ranked(self) -> tuple[list[Candidate], set[Candidate]]:
        """The pages that wait, and those among them that come last."""
        rarity, waiting = self._rarity(), [each for each in self._by_key.values() if not each.is_taken]
        last = {self._by_key[key] for key in self._editions.set_back(self._by_key)}
        last.update(each for each in waiting if each.is_copy)
        self._rank_results(last)

        def best_first() -> list[Candidate]:
            self._scores |= {each: each.score(rarity, wants_history=self._wants_history) for each in waiting}
            return sorted(
                waiting, key=lambda each: (each in last, self._traps.penalty(each.family) - self._scores[each])
            )

        if self._names_left and not self._is_covered:
            self._compare_names([each for each in best_first() if each.closeness is None and each not in last])
        return best_first(), last

    def _rank_results(self, last: set[Candidate]) -> None:
        """The best of a tenth of the pages is about the tenth best of all."""
        for candidate in (each for found, _ in self._searches for each in found):
            candidate.rank = math.inf
        for found, among in self._searches:
            scale = 1.0 if not among or (among == self._searched and self._is_covered) else max(1, self.size / among)
            for place, candidate in enumerate((each for each in found if each not in last), 1):
                candidate.rank = min(candidate.rank, place * scale)

    def _compare_names(self, candidates: list[Candidate]) -> None:
        """Closeness is 0 up to the median, and 1 for the closest. The ranker remembers the names that it has seen."""
        new = candidates[: min(_NAMES_PER_ROUND, self._names_left)]
        if not new:
            return
        self._names_left -= len(new)
        compared = [*(each for each in self._by_key.values() if each.closeness is not None), *new]
        scores = self._score_texts([each.name for each in compared])
        median = statistics.median_low(scores)
        spread = max(scores) - median or 1.0
        for candidate, score in zip(compared, scores, strict=True):
            candidate.closeness = max(0.0, score - median) / spread
