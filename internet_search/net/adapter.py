"""The one adapter beneath the cache. It holds the address guard, the byte cap and the deadline."""

import io
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from internet_search.concurrency.deadline import Deadline
from internet_search.core.urls import host_of
from internet_search.core.wire import media_type_of
from internet_search.errors import InternetSearchError
from internet_search.net.connections import SocketWatch, current_watch, pool_classes
from internet_search.net.failures import release_frames, translated, unusable_proxy
from internet_search.net.guard import Guard
from internet_search.net.proxies import Proxies, trusted_certificates
from internet_search.net.replies import CUT_HEADER

ABRIDGED_HEADER = "x-internet-search-abridged"

_HOSTS_KEPT_OPEN = 32
_FIRST_CHUNK_BYTES = 4096
_CHUNK_BYTES = 65536
# An error page is read only to name its cause.
_ERROR_PAGE_BYTES = 256_000


@dataclass(frozen=True)
class Terms:
    """What holds for one request. The callbacks run only if the cache cannot answer, and may raise to stop it."""

    deadline: Deadline
    before_sending: Callable[[], None] = lambda: None
    # How much of a body that opens so is of use, if not all of it.
    useful_bytes: Callable[[str, bytes], int | None] = lambda media_type, first_bytes: None
    make_room: Callable[[int], None] = lambda size: None


class BoundedAdapter(HTTPAdapter):
    def __init__(self, guard: Guard | None, *, max_bytes: int, connections_per_host: int) -> None:
        super().__init__(pool_connections=_HOSTS_KEPT_OPEN, pool_maxsize=connections_per_host)
        self.poolmanager.pool_classes_by_scheme = pool_classes()
        self._guard = guard
        self._max_bytes = max_bytes
        self._proxies = Proxies()

    def proxy_manager_for(self, proxy: str, **proxy_kwargs: Any) -> Any:
        # A copy, so that no other thread can find a manager in the shared table before it has our pools.
        if proxy not in self.proxy_manager:
            maker = HTTPAdapter(pool_connections=_HOSTS_KEPT_OPEN, pool_maxsize=self._pool_maxsize)
            manager = maker.proxy_manager_for(proxy, **proxy_kwargs)
            manager.pool_classes_by_scheme = pool_classes(socks_proxy=proxy.startswith("socks"))
            self.proxy_manager.setdefault(proxy, manager)
        return self.proxy_manager[proxy]

    def send(self, request: requests.PreparedRequest, *_: Any, **options: Any) -> requests.Response:
        terms: Terms = options["terms"]
        url = request.url or ""
        proxy = self._proxies.for_url(url)
        if proxy and self._guard:
            self._guard.check_for_proxy(urllib3.util.parse_url(url).host.strip("[]"))  # type: ignore[union-attr]
        terms.before_sending()
        terms.deadline.check()
        exchange = SocketWatch(terms.deadline, None if proxy else self._guard)
        token = current_watch.set(exchange)
        try:
            response = super().send(
                request,
                stream=True,
                timeout=max(terms.deadline.remaining, 0.001),
                verify=trusted_certificates() if url.startswith("https") or str(proxy).startswith("https") else True,
                proxies={"all": proxy} if proxy else {},
            )
            # Closing frees a partial body at once, where a traceback would hold it until the next collection.
            with response, io.BytesIO() as body:
                self._read_body(response, body, terms)
        except InternetSearchError:
            raise
        except (requests.exceptions.InvalidURL, requests.exceptions.InvalidSchema) as error:
            raise unusable_proxy() from error
        except (OSError, ValueError, urllib3.exceptions.HTTPError) as error:
            release_frames(error)
            terms.deadline.check()
            raise translated(error, host_of(url)) from None
        finally:
            exchange.release()
            current_watch.reset(token)
        # A socket that was shut down looks like the end of the body.
        terms.deadline.check()
        return response

    def _read_body(self, response: requests.Response, body: io.BytesIO, terms: Terms) -> None:
        """Left to themselves, requests and requests-cache inflate a whole body, a redirect's included."""
        is_success = 200 <= response.status_code < 300
        wanted = cap = self._max_bytes if is_success else min(self._max_bytes, _ERROR_PAGE_BYTES)
        if not response.is_redirect:
            body.write(response.raw.read(_FIRST_CHUNK_BYTES, decode_content=True))
            if is_success:
                media_type = media_type_of(response.headers.get("content-type", ""))
                wanted = min(cap, terms.useful_bytes(media_type, body.getvalue()) or cap)
            while body.tell() <= wanted and (chunk := response.raw.read(_CHUNK_BYTES, decode_content=True)):
                body.write(chunk)
                terms.make_room(body.tell())
        for header in (CUT_HEADER, ABRIDGED_HEADER):
            response.headers.pop(header, None)
        if body.tell() > wanted:
            response.headers[CUT_HEADER if wanted == cap else ABRIDGED_HEADER] = "1"
            body.truncate(wanted)
        response.raw.close()
        response._content, response._content_consumed = body.getvalue(), True
