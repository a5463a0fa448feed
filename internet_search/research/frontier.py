"""The pages that a crawl knows of and has not read, most promising first."""

import re
from collections.abc import Callable, Iterable, Sequence
from urllib.parse import unquote, urlsplit

from internet_search.core.urls import identity
from internet_search.readers.links import Link

ScoreTexts = Callable[[Sequence[str]], list[float]]


class Frontier:
    def __init__(self, score_texts: ScoreTexts) -> None:
        self._score_texts = score_texts
        self._links: dict[str, Link] = {}
        self._taken: set[str] = set()

    def add(self, links: Iterable[Link]) -> None:
        for link in links:
            self._links.setdefault(identity(link.url), link)

    def mark_read(self, url: str) -> None:
        self._taken.add(identity(url))

    def best(self) -> list[str]:
        links = [link for key, link in self._links.items() if key not in self._taken]
        texts = [f"{link.text} {re.sub(r'[^a-zA-Z0-9]+', ' ', unquote(urlsplit(link.url).path))}" for link in links]
        scores = self._score_texts(texts)
        return [links[number].url for number in sorted(range(len(links)), key=lambda number: -scores[number])]
