"""An engine's session: the cookies that it expects back. The processes that share a cache share them too."""

import time
from collections.abc import Callable, Iterable
from dataclasses import asdict, dataclass, field, replace

from internet_search.cache.cache import Cache
from internet_search.core.wire import Reply, Request

_LIFETIME_SECONDS = 1800
_SECONDS_AFTER_FAILURE = 120
# The home page was measured to take 1.6 s.
HOME_PAGE_SECONDS = 5.0


@dataclass(frozen=True)
class _Session:
    cookies: dict[str, str] = field(default_factory=dict)
    expires_at: float = 0.0
    # Somebody is asking for the home page. If that process dies, the session expires soon.
    is_opening: bool = False
    has_failed: bool = False


class EngineCookies:
    def __init__(self, cache: Cache, key: str) -> None:
        self._cache = cache
        self._key = key

    @property
    def is_opening(self) -> bool:
        return self._current().is_opening

    def added_to(self, request: Request) -> Request:
        """Cookies that a redirect has just set for the request win over the session's."""
        own = (pair.partition("=")[::2] for pair in request.headers.get("Cookie", "").split("; ") if pair)
        header = "; ".join(f"{name}={value}" for name, value in (self._current().cookies | dict(own)).items())
        return replace(request, headers={**request.headers, "Cookie": header}) if header else request

    def claim_opening(self) -> bool:
        """Returns true to the one search, in any process, that should ask for the home page."""
        claimed = False

        def claim(session: _Session) -> _Session:
            nonlocal claimed
            claimed = not session.expires_at
            return _Session({}, time.time() + 2 * HOME_PAGE_SECONDS, is_opening=True) if claimed else session

        if not self._current().expires_at:
            self._change(claim)
        return claimed

    def opened_by(self, replies: list[Reply]) -> None:
        """Without a good reply, searches go on with no session for a while."""
        has_failed = not replies or replies[-1].status != 200
        seconds = _SECONDS_AFTER_FAILURE if has_failed else _LIFETIME_SECONDS
        self._change(lambda _: _Session(_cookies_in(replies), time.time() + seconds, has_failed=has_failed))

    def forget_failure(self) -> None:
        if self._current().has_failed:
            self._change(lambda session: _Session() if session.has_failed else session)

    def remember(self, replies: Iterable[Reply]) -> None:
        if cookies := _cookies_in(replies):
            self._change(lambda old: _Session(old.cookies | cookies, old.expires_at or time.time() + _LIFETIME_SECONDS))

    def _current(self) -> _Session:
        return _unless_expired(_Session(**self._cache.state(self._key)))

    def _change(self, change: Callable[[_Session], _Session]) -> None:
        self._cache.update_state(self._key, lambda state: asdict(change(_unless_expired(_Session(**state)))))


def _unless_expired(session: _Session) -> _Session:
    return session if time.time() < session.expires_at else _Session()


def _cookies_in(replies: Iterable[Reply]) -> dict[str, str]:
    return {cookie.name: cookie.value or "" for reply in replies for cookie in reply.cookies}
