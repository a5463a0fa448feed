"""The requests adapter beneath the cache. It applies the proxies, the certificates and the address guard."""

import logging
import ssl
import threading
from pathlib import Path
from typing import Any

import requests
import urllib3
from requests.adapters import HTTPAdapter

from internet_search.core.urls import redacted
from internet_search.net.certificates import named_certificates, tls_context
from internet_search.net.connections import current_watch, pool_classes
from internet_search.net.guard import Guard
from internet_search.net.proxies import Proxies
from internet_search.telemetry.events import log_mask

_HOSTS_KEPT_OPEN = 32


def _without_secrets(record: logging.LogRecord) -> bool:
    """These libraries log each URL, with any key in it. The records of the program's own requests are left alone."""
    if current_watch.get(None):
        record.msg, record.args = redacted(log_mask.get()(record.getMessage())), ()
    return True


logging.getLogger("urllib3.connectionpool").addFilter(_without_secrets)
logging.getLogger("requests_cache.session").addFilter(_without_secrets)


class GuardedAdapter(HTTPAdapter):
    """`send` must be called inside a `SocketWatch`. It leaves the body unread."""

    def __init__(self, guard: Guard | None, *, connections_per_host: int) -> None:
        super().__init__(pool_connections=_HOSTS_KEPT_OPEN, pool_maxsize=connections_per_host)
        self.poolmanager.pool_classes_by_scheme = pool_classes()
        self._guard = guard
        self._proxies = Proxies()
        self._contexts_lock = threading.Lock()
        self._contexts: dict[Path | None, ssl.SSLContext] = {}

    def build_connection_pool_key_attributes(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> Any:
        host, options = super().build_connection_pool_key_attributes(request, verify=True)
        return host, {**options, "ssl_context": self._tls_context()} if host["scheme"] == "https" else options

    def cert_verify(self, *_: Any, **__: Any) -> None:
        """The context checks certificates. requests would load its own into it, again for each connection."""

    def proxy_manager_for(self, proxy: str, **proxy_kwargs: Any) -> Any:
        # Another adapter makes the manager, so that no thread can find it in our table before it has our pools.
        if proxy not in self.proxy_manager:
            maker = HTTPAdapter(pool_connections=_HOSTS_KEPT_OPEN, pool_maxsize=self._pool_maxsize)
            proxy_kwargs |= {"proxy_ssl_context": self._tls_context()} if proxy.startswith("https") else {}
            manager = maker.proxy_manager_for(proxy, **proxy_kwargs)
            manager.pool_classes_by_scheme = pool_classes(socks_proxy=proxy.startswith("socks"))
            self.proxy_manager.setdefault(proxy, manager)
        return self.proxy_manager[proxy]

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        watch, url = current_watch.get(), request.url or ""
        proxy = self._proxies.for_url(url)
        if proxy and self._guard:
            self._guard.check_for_proxy(urllib3.util.parse_url(url).host.strip("[]"))  # type: ignore[union-attr]
        watch.guard = None if proxy else self._guard
        watch.deadline.check()
        response = super().send(
            request,
            stream=True,
            timeout=max(watch.deadline.remaining, 0.001),
            proxies={"all": proxy} if proxy else {},
        )
        if response.status_code == 304:
            # requests-cache answers with its copy and drops this response, whose connection can serve again.
            response.raw.drain_conn()
        return response

    def _tls_context(self) -> ssl.SSLContext:
        named = named_certificates()
        with self._contexts_lock:
            if named not in self._contexts:
                self._contexts[named] = tls_context(named)
            return self._contexts[named]
