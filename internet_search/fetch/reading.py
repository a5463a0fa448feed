"""The second stage: from a download's body to a document. A body is read once, and a long PDF is resumed."""

import re
import zlib
from dataclasses import replace

from internet_search.concurrency.deadline import Deadline
from internet_search.concurrency.single_flight import SingleFlight
from internet_search.config.page_arguments import Reading
from internet_search.config.settings import PREFIX
from internet_search.core.document import Document
from internet_search.core.text import one_line
from internet_search.core.wire import Ending, Reply
from internet_search.fetch.download import Download
from internet_search.fetch.page import FetchedPage
from internet_search.fetch.texts import TextCache
from internet_search.readers.links import web_address
from internet_search.telemetry.events import log_event
from internet_search.work.processor import Processor

_BROKEN_WARNING = "The site's compressed reply stops early, so the end of the page may be missing."
_REFRESH = re.compile(r"\s*(?P<delay>[0-9]{1,9})[0-9.]*+[\s;,]++(?:url\s*+=)?(?P<url>.+)", re.IGNORECASE)
_VALIDATOR = re.compile(r"[!-~][ -~]{0,200}")
_PROMPT_SECONDS = 1
_THIN_CHARS = 600


class PageReader:
    def __init__(self, processor: Processor, texts: TextCache) -> None:
        self._processor = processor
        self._texts = texts
        self._under_way: SingleFlight[FetchedPage] = SingleFlight()

    def read(self, download: Download, reading: Reading, deadline: Deadline) -> FetchedPage:
        key = download.body_key
        page = self._under_way.run(
            (key, download.is_private, replace(reading, chars=None)),
            deadline,
            lambda: self._read(download, key, reading, deadline),
            is_enough=lambda page: page.is_enough_for(reading) and not page.is_cut_short,
        )
        return replace(page.as_private() if download.is_private else page, cached=download.last.cached)

    def _read(self, download: Download, key: str, reading: Reading, deadline: Deadline) -> FetchedPage:
        reply, earlier = download.last, self._texts.for_body(key, reading)
        if earlier and earlier.is_enough_for(reading) and not earlier.is_cut_short:
            log_event("cache", decision="body unchanged, text reused", url=reply.url)
            return replace(earlier, conditions=_conditions(reply))
        begun = earlier.document if earlier and earlier.document.resume_at is not None else None
        document, is_cut_short, image = self._processor.read(reply, reading, begun, deadline)
        warnings = (*download.warnings, *document.warnings, *[_cut_warning(reply)] * reply.cut)
        redirect = document.redirect or (None if reading.view == "raw" else _refresh_target(reply, document))
        page = FetchedPage(
            document=replace(document, warnings=tuple(dict.fromkeys(warnings)), redirect=redirect),
            final_url=reply.url,
            status_code=reply.status,
            content_type=shown_type(reply.media_type),
            is_private=download.is_private,
            may_be_stored=reply.may_be_stored and not download.is_private,
            is_cut_short=is_cut_short,
            version=f"{key[:16]} {zlib.crc32(document.text.encode(errors='replace'))}",
            conditions=_conditions(reply),
            image=image,
        )
        if image is None:
            self._texts.store_text(page, key, reading)
        return page


def shown_type(media_type: str) -> str | None:
    return one_line(media_type, 100) or None


def _conditions(reply: Reply) -> dict[str, str]:
    """A validator that repeats a secret must not be stored."""
    values = {"If-None-Match": reply.headers.get("etag"), "If-Modified-Since": reply.headers.get("last-modified")}
    return {
        name: value
        for name, value in values.items()
        if value and _VALIDATOR.fullmatch(value) and not any(secret in value for secret in reply.secrets)
    }


def _refresh_target(reply: Reply, document: Document) -> str | None:
    """As with a meta refresh, a slow one on a page with content is a session's time-out, and is not followed."""
    found = _REFRESH.fullmatch(reply.headers.get("refresh", ""))
    url = found and web_address(found["url"].strip("'\" "), reply.url)
    if not found or not url or url.partition("#")[0] == reply.url:
        return None
    return url if float(found["delay"]) <= _PROMPT_SECONDS or len(document.text) < _THIN_CHARS else None


def _cut_warning(reply: Reply) -> str:
    if reply.ending is Ending.BROKEN:
        return _BROKEN_WARNING
    return f"The download was cut at {reply.content.size} bytes ({PREFIX}FETCH_MAX_BYTES), so the end is missing."
