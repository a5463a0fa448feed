"""Downloading a page that a caller named: through the guard, along redirects, with retries."""

from collections.abc import Callable
from dataclasses import dataclass, field
from http import HTTPStatus

from internet_search.cache.cache import Cache
from internet_search.concurrency.deadline import Deadline
from internet_search.config.settings import BROWSER_AGENT, Settings
from internet_search.core.document import Source
from internet_search.core.regions import accept_language
from internet_search.core.text import one_line
from internet_search.core.wire import Reply, Request
from internet_search.errors import HTTPError, RateLimitedError
from internet_search.fetch.robots import Robots
from internet_search.net.adapter import Terms
from internet_search.net.guard import Guard
from internet_search.net.session import Session
from internet_search.readers.reader import useful_bytes

_ACCEPT = "text/html,application/xhtml+xml,application/xml;q=0.9,*/*;q=0.8"


@dataclass
class Trail:
    """The replies met on the way to a page, for the cache if all goes well and for the response if not."""

    make_room: Callable[[int], None]
    replies: list[Reply] = field(default_factory=list)
    media_type: str | None = None


class Downloader:
    def __init__(self, settings: Settings, cache: Cache) -> None:
        guard = Guard(settings.fetch_allow_private)
        self._session = Session(
            cache, guard, max_bytes=settings.fetch_max_bytes, connections_per_host=settings.max_per_host
        )
        self._headers = {
            "User-Agent": settings.user_agent or BROWSER_AGENT,
            "Accept": _ACCEPT,
            "Accept-Language": accept_language(settings.default_region),
        }
        self._robots = (
            Robots(self._session, self._headers, settings.user_agent) if settings.fetch_respect_robots else None
        )
        # Everything besides its URL that decides what a download gives.
        self.rules = (guard, settings.fetch_max_bytes, self._headers, settings.fetch_respect_robots)

    def download(self, url: str, deadline: Deadline, trail: Trail, *, view: str, refresh: bool) -> Source:
        def may_visit(url: str) -> bool:
            if self._robots:
                self._robots.check(url, deadline)
            return True

        def judge_opening(media_type: str, first_bytes: bytes) -> int | None:
            trail.media_type = one_line(media_type, 100) or None
            return useful_bytes(media_type, first_bytes, view)

        may_visit(url)
        terms = Terms(deadline, useful_bytes=judge_opening, make_room=trail.make_room)
        for reply in self._session.hops(
            Request(url, headers=self._headers), terms, may_follow=may_visit, refresh=refresh
        ):
            trail.replies.append(reply)
            trail.media_type = None if reply.location else one_line(reply.media_type, 100) or None
        source = Source(reply.url, reply.body, reply.media_type, reply.charset, reply.cut)
        _check_status(reply, source)
        return source

    def keep(self, trail: Trail) -> None:
        self._session.keep(*trail.replies)

    def close(self) -> None:
        self._session.close()


def _check_status(reply: Reply, source: Source) -> None:
    status, wait = reply.status, reply.retry_after
    if reply.headers.get("cf-mitigated") == "challenge":
        raise HTTPError(f"A bot wall stands before this page (HTTP {status}). Try another source.", status_code=status)
    if 200 <= status < 300:
        return
    if reply.media_type == "text/html" and status != 404:
        from internet_search.readers.html.obstacles import refuse_bot_wall

        refuse_bot_wall(source)
    if status == 429:
        advice = f"Wait {wait:.0f} s" if wait else "Wait a while"
        raise RateLimitedError(
            f"The site answered HTTP 429 (Too Many Requests). {advice}, or try another source.",
            status_code=status,
            retry_after=wait,
            transient=wait is not None,
        )
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    raise HTTPError(
        f"The site answered HTTP {status}{phrase}. Check the URL, or try another source.",
        status_code=status,
        retry_after=wait,
        transient=status in (408, 500, 502, 503, 504),
    )
