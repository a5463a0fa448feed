"""Gets a page's text: from the cache, or by downloading and reading it."""

from contextlib import nullcontext
from dataclasses import replace
from itertools import product

from internet_search.cache.cache import Cache, Entry, key_for
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.config.page_arguments import FORMATS, VIEWS, PageRequest
from internet_search.config.settings import PREFIX, Settings
from internet_search.core.document import Document, Source
from internet_search.core.urls import with_credentials_of
from internet_search.core.version import __version__
from internet_search.errors import HTTPError, InternetSearchError, UnsupportedContentError
from internet_search.fetch.download import Downloader, Trail
from internet_search.fetch.reading import Reading, wanted_chars
from internet_search.fetch.room import Room
from internet_search.fetch.turns import Turns
from internet_search.net.retry import RetryPolicy
from internet_search.net.secrecy import text_holds_a_secret
from internet_search.readers.reader import read
from internet_search.telemetry.faults import detached

_MAX_META_REFRESHES = 5
_KEPT_BODY_BYTES = 4_000_000
# A long PDF stops being read while there is still this share of the time left to search its text and answer.
_ANSWERING_SHARE = 0.25


class Loader:
    def __init__(self, settings: Settings, cache: Cache, turns: Turns) -> None:
        self._cache = cache
        self._downloader = Downloader(settings, cache)
        self._max_bytes = settings.fetch_max_bytes
        self._room = Room()
        self._turns = turns

    def key(self, request: PageRequest) -> str:
        return key_for(
            __version__, self._downloader.rules, request.url.partition("#")[0], _view(request), request.format
        )

    def cached(self, request: PageRequest) -> Reading | None:
        entry = None if request.refresh else self._cache.get(EntryKind.DOCUMENTS, self.key(request))
        return Reading.from_bytes(entry.value) if entry else None

    def load(self, request: PageRequest, deadline: Deadline, retries: RetryPolicy) -> Reading:
        deadline.check()
        earlier = self.cached(request)
        if earlier and earlier.is_enough_for(request):
            return earlier
        with self._room.lease(deadline) as make_room:
            return self._load(request, deadline, retries, Trail(make_room), earlier)

    def close(self) -> None:
        self._downloader.close()

    def _load(
        self, request: PageRequest, deadline: Deadline, retries: RetryPolicy, trail: Trail, earlier: Reading | None
    ) -> Reading:
        def attempt() -> Reading:
            trail.replies, trail.media_type = [], None
            return self._follow(request, deadline, trail, earlier)

        try:
            return retries.run(attempt, deadline, lambda seconds, _: deadline.sleep(seconds))
        except InternetSearchError as error:
            last = trail.replies[-1] if trail.replies and not trail.replies[-1].location else None
            refused_early = isinstance(error, UnsupportedContentError) and not last
            return Reading(
                final_url=last.url if last else None,
                status_code=last.status if last else 200 if refused_early else error.status_code,
                content_type=trail.media_type,
                error=detached(error),
            )

    def _follow(self, request: PageRequest, deadline: Deadline, trail: Trail, earlier: Reading | None) -> Reading:
        url = request.url.partition("#")[0]
        for _ in range(_MAX_META_REFRESHES + 1):
            source = self._downloader.download(url, deadline, trail, view=request.view, refresh=request.refresh)
            reply = trail.replies[-1]
            is_same_download = earlier and abs(earlier.downloaded_at - reply.received_at) < 0.001
            # A PDF takes turns with other PDFs page by page, and may be read until the deadline.
            with nullcontext() if source.body.startswith(b"%PDF") else self._turns.take(len(source.body), deadline):
                document = self._read(
                    source, request, deadline, earlier.document if earlier and is_same_download else None
                )
                # Still within the turn, because storing a large text takes several copies of it.
                if not document.redirect:
                    return self._keep(request, trail, document)
            url = with_credentials_of(url, document.redirect)
        raise HTTPError(f"More than {_MAX_META_REFRESHES} meta refresh redirects. Try another source.")

    def _read(self, source: Source, request: PageRequest, deadline: Deadline, earlier: Document | None) -> Document:
        document = read(
            source,
            view=_view(request),
            format=request.format,
            wanted_chars=wanted_chars(request),
            earlier=earlier,
            out_of_time=lambda: deadline.remaining < _ANSWERING_SHARE * deadline.seconds,
        )
        if not source.cut:
            return document
        cut = f"The download was cut at {self._max_bytes} bytes ({PREFIX}FETCH_MAX_BYTES), so the end is missing."
        return replace(document, warnings=tuple(dict.fromkeys([*document.warnings, cut])))

    def _keep(self, request: PageRequest, trail: Trail, document: Document) -> Reading:
        reply = trail.replies[-1]
        reading = Reading(
            document=document,
            final_url=reply.url,
            status_code=reply.status,
            content_type=trail.media_type,
            downloaded_at=reply.received_at,
            cached=reply.cached,
        )
        # A text with a secret in it is made again, from the reply if that can be stored.
        is_storable = not text_holds_a_secret(trail.replies)
        # Once all its text is stored, a body serves only other views, which is not worth much of the cache.
        if not is_storable or document.resume_at is not None or len(reply.body) <= _KEPT_BODY_BYTES:
            self._downloader.keep(trail)
        if request.refresh:
            for key in {self.key(replace(request, view=view, format=form)) for view, form in product(VIEWS, FORMATS)}:
                self._cache.delete(EntryKind.DOCUMENTS, key)
        if is_storable and self._cache.ttl:
            self._cache.put(EntryKind.DOCUMENTS, self.key(request), Entry(reply.received_at, reading.to_bytes()))
        return reading


def _view(request: PageRequest) -> str:
    """An outline's positions are those of the main view."""
    return "main" if request.view == "outline" else request.view
