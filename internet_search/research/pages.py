"""The pages that one call has read, and those that failed."""

from dataclasses import dataclass, replace
from typing import NamedTuple

from internet_search.concurrency.calls import Progress
from internet_search.core.document import Document
from internet_search.core.urls import identity, without_credentials
from internet_search.crawl.editions import Editions
from internet_search.crawl.folder import page_key
from internet_search.crawl.site_index import SiteIndex
from internet_search.engines.hits import Hit
from internet_search.errors import InternetSearchError, UnsupportedContentError
from internet_search.fetch.page import FetchedPage

# A call holds all its pages in memory.
_MAX_CHARS = 30_000_000
_SETBACK = 22.0


@dataclass(frozen=True)
class Page:
    """A page that was read. `url` is where its redirects ended.

    `promise` is how likely it seemed to hold the answer before it was read, as log odds against the other pages.
    """

    url: str
    document: Document
    warnings: tuple[str, ...] = ()
    promise: float = 0.0
    # The page could not be read, and its text is only what a search engine gave.
    is_snippet: bool = False


class Failure(NamedTuple):
    url: str
    error: InternetSearchError


class PagesRead:
    def __init__(self, max_pages: int, progress: Progress, index: SiteIndex, question: str) -> None:
        from internet_search.excerpts.languages import likely_languages

        self.languages = likely_languages(question)
        self.pages: list[Page] = []
        self.unquoted: list[Document] = []
        self._snippets: list[Page] = []
        self.failures: list[Failure] = []
        self.warnings: list[str] = []
        self._max_pages = max_pages
        self._progress = progress
        self._identities: set[str] = set()
        self._chars = 0
        self._index = index
        self._editions = Editions(question, self.languages)
        self._keys: list[str] = []

    @property
    def room(self) -> int:
        """How many more pages may be read."""
        return self._max_pages - len(self.pages) if self._chars < _MAX_CHARS else 0

    @property
    def quotable(self) -> list[Page]:
        """An old version or a translation of another page that was read has far less promise."""
        set_back = self._editions.set_back(self._keys)
        pages = zip(self.pages, self._keys, strict=True)
        return [
            *(replace(page, promise=page.promise - _SETBACK) if key in set_back else page for page, key in pages),
            *self._snippets,
        ]

    def forget_text_of(self, page: Page) -> None:
        """The page still counts as read, but none of it will be quoted."""
        self.unquoted.append(page.document)
        self.pages[self.pages.index(page)] = Page(page.url, Document(""))

    def add(self, url: str, fetched: FetchedPage, promise: float, hit: Hit | None = None) -> Page | None:
        """Returns None for a failure, and for a page that was already read under another URL.

        If the page is a search's `hit`, its snippet stands in for a failure.
        """
        self._index.note(fetched)
        document, final_url = fetched.document, without_credentials(fetched.final_url or url)
        if fetched.error or not (document.text.strip() or document.links):
            error = fetched.error or UnsupportedContentError("The page has no text.")
            self.failures.append(Failure(fetched.shown(url), error))
            if hit and hit.snippet:
                snippet = Document(hit.snippet, title=hit.title, published=hit.date)
                warning = f"Its passage is only a search snippet, because the page could not be read: {error}"
                self._snippets.append(Page(fetched.shown(url), snippet, (warning,), promise, is_snippet=True))
            return None
        if identity(final_url) in self._identities:
            return None
        self._identities.add(identity(final_url))
        self._editions.learn(final_url, document)
        self._keys.append(page_key(final_url))
        warnings = (*fetched.warnings, *document.warnings)
        if document.resume_at is not None:
            warnings += (f"Time ran out after page {document.resume_at} of this PDF.",)
        self.pages.append(Page(fetched.shown(final_url), replace(document, links=None), warnings, promise))
        self._chars += len(document.text)
        if self._chars >= _MAX_CHARS:
            self.warnings.append(f"No further page was begun after {_MAX_CHARS:,} characters had been read.")
        self._progress(len(self.pages), self._max_pages)
        return self.pages[-1]
