"""Reads an archived copy as the page that it was."""

import json
import time
from dataclasses import replace

from internet_search.cache.cache import Entry
from internet_search.cache.store import EntryKind
from internet_search.concurrency.deadline import Deadline
from internet_search.core.body import Body
from internet_search.core.urls import host_of
from internet_search.core.wire import Ending, Reply
from internet_search.errors import HTTPError, InternetSearchError, InvalidURLError, NeedsBrowserError
from internet_search.fetch.download import Download
from internet_search.fetch.page import FetchedPage, reworded
from internet_search.fetch.privacy import is_private
from internet_search.fetch.site_apis.pages import SitePage
from internet_search.fetch.status import wall_in
from internet_search.net.guard import is_local
from internet_search.net.retry import RetryPolicy
from internet_search.sites.base import ArchivedCopy, ArchiveRoute

_MAX_PAGES_THAT_REDIRECT = 3


class ArchivePage(SitePage[ArchiveRoute]):
    """There is no falling back on the page itself, which is the same archive showing the same error."""

    def cached(self) -> FetchedPage | None:
        if not (stored := self._stored()):
            return None
        address, download = stored
        page = self._services.pipeline.texts.for_body(download.body_key, self._reading)
        return replace(page, final_url=address) if page and not page.is_cut_short else None

    def load(self, deadline: Deadline, retries: RetryPolicy) -> FetchedPage:
        url, settings = self._route.url, self._services.settings
        if is_private(url, settings.fetch_headers) or is_local(host_of(url), settings.fetch_allow_private):
            raise InvalidURLError("The archive is not asked for a local URL, or one that has a secret or headers.")
        if not self._target.refresh and (stored := self._stored()):
            return self._read(*stored, deadline)
        for _ in range(_MAX_PAGES_THAT_REDIRECT):
            copy = self._good_copy(url, deadline, retries)
            warning = f"This is an archived copy of {copy.reply.url} from {copy.made_at:%Y-%m-%d}."
            page = self._read(copy.address, _download(copy.reply, warning), deadline)
            if not page.document.redirect:
                self._store(copy, warning)
                return page
            url = page.document.redirect.partition("#")[0]
        raise HTTPError("The archived copies only redirect. Try another source.")

    def _good_copy(self, url: str, deadline: Deadline, retries: RetryPolicy) -> ArchivedCopy:
        def first_good() -> ArchivedCopy:
            fault = ""
            for copy in self._route.copies(url, self._requests.for_one_page(deadline, share=1)):
                status, has_wall = copy.reply.status, wall_in(copy.reply)
                if 200 <= status < 300 and not has_wall:
                    return copy
                fault = fault or f"{copy.made_at:%Y-%m-%d} is {'a bot wall' if has_wall else f'HTTP {status}'}"
            raise HTTPError(f"Its copy of {fault}, and no good one was found before it.")

        try:
            return retries.run(first_good, deadline)
        except InternetSearchError as error:
            deadline.check()
            raise reworded(error, f"The page could not be read from {self._api_name}. {error}") from None

    def _read(self, address: str, download: Download, deadline: Deadline) -> FetchedPage:
        try:
            return replace(self._services.pipeline.reader.read(download, self._reading, deadline), final_url=address)
        except NeedsBrowserError:
            raise NeedsBrowserError('The archived copy is an empty shell. Try render="always".') from None

    def _store(self, copy: ArchivedCopy, warning: str) -> None:
        reply = copy.reply
        head = json.dumps(
            [copy.address, warning, reply.url, reply.status, reply.headers.get("content-type"), reply.ending]
        )
        self._cache.put(EntryKind.REPLIES, self._key, Entry(time.time(), b"%b\n%b" % (head.encode(), reply.body)))

    def _stored(self) -> tuple[str, Download] | None:
        if not (entry := self._cache.get(EntryKind.REPLIES, self._key)):
            return None
        head, _, body = entry.value.partition(b"\n")
        address, warning, url, status, content_type, ending = json.loads(head)
        reply = Reply(url, status, Body(body), {"content-type": content_type or ""}, Ending(ending), cached=True)
        return address, _download(reply, warning)


def _download(reply: Reply, warning: str) -> Download:
    """A copy does not change, whatever its site once said about caching."""
    headers = {"content-type": reply.headers.get("content-type", "")}
    return Download(replies=(replace(reply, headers=headers, may_be_stored=True),), warnings=(warning,))
