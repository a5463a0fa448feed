"""A page's copy in the Wayback Machine. Asking tells a third party the page's URL, so only its own address does."""

import re
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from functools import partial
from urllib.parse import SplitResult

from internet_search.core.dates import read_date
from internet_search.core.quotas import Pause, usual_pause
from internet_search.core.wire import Reply, Request
from internet_search.errors import HTTPError, RateLimitedError
from internet_search.sites.base import ArchivedCopy, ArchiveRoute, Ask, Route, Site
from internet_search.sites.replies import check_status

_HOST = "web.archive.org"
# The time may be cut short or left out, and a flag such as `id_` may follow it.
_ADDRESS = re.compile(r"/web/(?:([0-9]{1,14})(?:[a-z]{2}_)?/)?(?:(https?):/+)?([^/*.]+\.[^*]*)", re.IGNORECASE)
_STAMP = "%Y%m%d%H%M%S"
_INDEX = "/cdx/search/cdx"
_MAX_REDIRECTS = 5


class Wayback(Site):
    api_name = "the Wayback Machine"

    def route(self, url: SplitResult) -> Route | None:
        if not (address := _parsed(url.path + (url.query and f"?{url.query}"))):
            return None
        stamp, original = address
        return ArchiveRoute(original, stamp, partial(self._copies, stamp))

    def seconds_apart(self, request: Request) -> float:
        """The index allows 30 requests a minute. Copies allow 600, and most take a redirect."""
        return 2.0 if request.url.endswith(_INDEX) else 0.2

    def requested_pause(self, reply: Reply) -> Pause | None:
        """A copy comes with the status that its site gave at the time, which may be 429."""
        return None if "memento-datetime" in reply.headers else usual_pause(reply)

    def _copies(self, stamp: str, url: str, ask: Ask) -> Iterator[ArchivedCopy]:
        """The copy nearest to the time and, since that may be an error or a wall, the last good one before it."""
        # A year or a month stands for its end.
        stamp = stamp + "00001228235959"[len(stamp) :] if stamp else f"{datetime.now(UTC):{_STAMP}}"
        yield (nearest := self._copy(stamp, url, ask))
        before = f"{nearest.made_at - timedelta(seconds=1):{_STAMP}}"
        index = ask(self._request(_HOST, _INDEX, {"url": url, "filter": "statuscode:200", "limit": "-1", "to": before}))
        self._check(index)
        if rows := re.findall(r"^\S+ ([0-9]{14}) (https?://\S+) \S+ 200 ", index.body.decode(errors="replace"), re.M):
            stamp, url = max(rows)
            yield self._copy(stamp, url, ask)

    def _copy(self, stamp: str, url: str, ask: Ask) -> ArchivedCopy:
        for _ in range(_MAX_REDIRECTS):
            reply = ask(self._request(_HOST, f"/web/{stamp}id_/{url}"))
            # Behind a gateway, a redirect still names the archive's own host.
            onward = re.fullmatch(rf"https?://{re.escape(_HOST)}(/web/.*)", reply.location or "")
            if not onward or not (address := _parsed(onward[1])):
                break
            stamp, url = address
        if not isinstance(made_at := read_date(reply.headers.get("memento-datetime")), datetime):
            self._check(reply)
            raise _excluded()
        _, url = _parsed(reply.url[reply.url.find("/web/") :]) or (stamp, url)
        return ArchivedCopy(f"https://{_HOST}/web/{made_at:{_STAMP}}/{url}", made_at, replace(reply, url=url))

    def _check(self, reply: Reply) -> None:
        if reply.status == 404:
            raise HTTPError("It has no copy of this page.", status_code=404)
        if reply.status == 403:
            raise _excluded()
        if pause := self.requested_pause(reply):
            raise RateLimitedError("It got too many requests.", status_code=429, retry_after=pause.seconds)
        check_status(reply, "copy")


def _parsed(path: str) -> tuple[str, str] | None:
    """The time, which is empty for the newest copy, and the page's own URL."""
    if not (address := _ADDRESS.fullmatch(path)):
        return None
    digits = address[1] or ""
    return digits[: len(digits) // 2 * 2] if len(digits) >= 4 else "", f"{address[2] or 'http'}://{address[3]}"


def _excluded() -> HTTPError:
    return HTTPError("It gives no copy of this page, whose owner may have excluded it.")
