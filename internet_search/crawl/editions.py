"""Tells which pages are other versions or translations of a page, and which of them a question wants.

Pages are editions of one another if they say so, by a canonical link or `hreflang`, or if their URLs differ only in a
version or a language. A page with no other edition is never set back, so `/it/` may well be a department.
"""

import math
import re
from collections import Counter
from collections.abc import Collection
from typing import NamedTuple
from urllib.parse import urlsplit

from internet_search.core.document import Document, Relation
from internet_search.crawl.folder import page_key

_LANGUAGE = (
    "(ar|bg|bn|ca|cs|da|de|el|en|es|et|fa|fi|fr|he|hi|hr|hu|id|it|ja|ko|lt|lv|nb|nl|no|pl|pt|ro|ru|sk|sl|sr|sv|th|tr"
    "|uk|vi|zh)(?:[-_](?:[a-z]{2}|han[st]))?"
)
# As a folder, a subdomain, an ending of the file's name, or a parameter.
_LANGUAGE_IN_KEY = re.compile(
    rf"/{_LANGUAGE}(?=[/?])|^{_LANGUAGE}\.(?=[^/.]+\.)|\.{_LANGUAGE}(?=\?)"
    rf"|\('(?:hl|lang|language|locale)', '{_LANGUAGE}'\)",
    re.IGNORECASE,
)
# A bare number is more often a chapter. A version at the end of a path is more often that release's own page.
_VERSION_IN_KEY = re.compile(
    r"(?:/(?:v|version-)?(\d{1,4}(?:\.(?:\d{1,4}|x)){1,3})|/v(\d{1,3})|(?:(?<=/docs)|(?<=/doc))/(\d{1,2})"
    r"|/(stable|current|latest|dev|devel|next|nightly|master|main))(?=/)"
)
_RELEASED = ("stable", "current", "")
_NAMED_VERSION = re.compile(
    r"(?:\bv(?:ersion)? ?|(?<![\w.])(?=\d+\.[\dx]))(\d{1,4}(?:\.(?:\d{1,4}|x))*)", re.IGNORECASE
)
# After so many of its pages, the rest of a version or a translation is set back too.
_ENOUGH_LOSSES = 3
_MAX_DECLARED = 200


class _Edition(NamedTuple):
    # What all the editions of a page have in common.
    work: str
    language: str
    version: str
    # The beginning of the key, up to the version's end.
    version_folder: str
    is_canonical: bool = False


class Editions:
    def __init__(self, question: str, languages: Collection[str]) -> None:
        """`languages` are those that the question may be in."""
        self._languages = languages
        self._named_versions = [name.lower().removesuffix(".x") for name in _NAMED_VERSION.findall(question)]
        self._editions: dict[str, _Edition] = {}
        self._first_language: str | None = None

    def add(self, key: str) -> None:
        """Takes note of a page by its `page_key`."""
        if key not in self._editions:
            self._editions[key] = _by_shape(key)

    def learn(self, url: str, document: Document) -> list[str]:
        """Takes in what a page declares. Returns the URLs of the editions that it names and that suit better."""
        self.add(key := page_key(url))
        own, declared = self._editions[key], [link for link in document.links or () if link.relation][:_MAX_DECLARED]
        own = own._replace(language=own.language or _code(document.language or ""))
        self._first_language = own.language if self._first_language is None else self._first_language
        others = {}
        for link in declared:
            other_key = page_key(link.url)
            other = self._editions.get(other_key) or _by_shape(other_key)
            if link.relation == Relation.TRANSLATION and link.text.lower() != "x-default":
                # An old version may name the current version's translations as its own.
                self._editions[other_key] = other._replace(work=own.work, language=_code(link.text))
                own = self._editions[key] if other_key == key else own
            elif link.relation == Relation.CANONICAL and other_key != key and _may_replace(link.url, url, other, own):
                self._editions[other_key] = other._replace(language=other.language or own.language, is_canonical=True)
                own = own._replace(work=other.work)
            else:
                continue
            others[link.url] = other_key
        self._editions[key] = own
        return [url for url, other in others.items() if self._merit(self._editions[other]) > self._merit(own)]

    def set_back(self, among: Collection[str]) -> set[str]:
        """Those of these keys whose page has a better edition among them."""
        editions = {key: self._editions[key] for key in among}
        merits = {key: self._merit(edition) for key, edition in editions.items()}
        best: dict[str, tuple[object, ...]] = {}
        for key, edition in editions.items():
            best[edition.work] = max(best.get(edition.work, ()), merits[key])
        losers = {key for key, edition in editions.items() if merits[key] < best[edition.work]}
        losses = Counter(
            editions[key].version_folder if merits[key][0] == best[editions[key].work][0] else editions[key].language
            for key in losers
        )
        lost = {name for name, count in losses.items() if name and count >= _ENOUGH_LOSSES}
        return losers | {
            key
            for key, edition in editions.items()
            if edition.version_folder in lost or (edition.language in lost and not merits[key][0])
        }

    def _merit(self, edition: _Edition) -> tuple[object, ...]:
        """The language counts first. One that is not known is taken for the site's own."""
        language, version = edition.language or self._first_language, edition.version
        fit = 2 if language in self._languages else 1 if language in (self._first_language, "en") else 0
        is_named = any(f"{version}.".startswith(f"{name}.") for name in self._named_versions)
        # 3.x is the latest of 3.
        numbers = (*map(int, re.findall(r"\d+", version)), math.inf)
        stage = 3 if version in _RELEASED else 2 if version == "latest" else 1 if len(numbers) > 1 else 0
        return fit, is_named, edition.is_canonical, stage, numbers


def _by_shape(key: str) -> _Edition:
    language, version = _LANGUAGE_IN_KEY.search(key), _VERSION_IN_KEY.search(key)
    return _Edition(
        work=_LANGUAGE_IN_KEY.sub("", _VERSION_IN_KEY.sub("", key, count=1), count=1),
        language=next(filter(None, language.groups())).lower() if language else "",
        version=next(filter(None, version.groups())) if version else "",
        version_folder=key[: version.end()] if version else "",
    )


def _may_replace(canonical_url: str, url: str, canonical: _Edition, own: _Edition) -> bool:
    """Many sites name their front page, or a list's first page, as every page's canonical one."""
    names = {page_key(each).partition("?")[0].rpartition("/")[2] for each in (canonical_url, url)}
    return canonical.work == own.work or (len(names) == 1 and not urlsplit(url).query)


def _code(language: str) -> str:
    return re.split("[-_]", language.lower())[0]
