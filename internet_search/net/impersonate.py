"""A requests adapter that makes Chrome's TLS handshake, through curl_cffi, for the engines that are scraped.

Those engines challenge Python's handshake more often than a browser's. The adapter has no address guard, so it must
serve only addresses that the operator chose. It opens a new connection for each request.
"""

import asyncio
import http.client
import io
import re
import socket
import ssl
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.cookies import MockRequest, MockResponse
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from internet_search.concurrency.deadline import Deadline
from internet_search.core.urls import DEFAULT_PORTS
from internet_search.errors import ParseError
from internet_search.net.adapter import GuardedAdapter
from internet_search.net.connections import current_watch
from internet_search.net.proxies import trusted_certificates

# By curl's error code, the exception that plain requests would have met, so that both get the same message.
_FAILURES: dict[int, type[OSError]] = {
    7: ConnectionRefusedError,
    28: TimeoutError,
    35: ssl.SSLEOFError,
    60: ssl.SSLCertVerificationError,
    77: ssl.SSLError,
}
_PROXY_FAILURES = (5, 7, 56, 97)
_SOCKS_PORT = 1080


@cache
def impersonated_browser() -> str | None:
    """The browser whose handshake is made, or `None` if curl_cffi is missing or cannot be loaded."""
    try:
        from curl_cffi.requests.impersonate import DEFAULT_CHROME
    except (ImportError, OSError):
        return None
    return str(DEFAULT_CHROME)


class BrowserTLSAdapter(GuardedAdapter):
    """Falls back on plain requests for `http://`, and if curl_cffi is not installed."""

    def __init__(self, *, max_bytes: int, connections_per_host: int) -> None:
        super().__init__(None, connections_per_host=connections_per_host)
        self._max_bytes = max_bytes

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        url = request.url or ""
        if not url.startswith("https:") or not (browser := impersonated_browser()):
            return super().send(request)
        from curl_cffi import Curl, CurlError, CurlOpt

        deadline, proxy = current_watch.get().deadline, self._proxies.for_url(url)
        deadline.check()
        head, body = _CappedBuffer(self._max_bytes), _CappedBuffer(self._max_bytes)
        options = _options(request, proxy, deadline) | {"HEADERFUNCTION": head.append, "WRITEFUNCTION": body.append}
        curl = Curl()
        try:
            curl.impersonate(browser, default_headers=False)
            for name, value in options.items():
                curl.setopt(CurlOpt[name], value)
            asyncio.run(_perform(curl, deadline))
        except CurlError as error:
            if body.is_full:
                raise ParseError("Its reply was far too large to be a page of results.") from None
            is_proxys_fault = proxy and error.code in _PROXY_FAILURES
            failure = requests.exceptions.ProxyError if is_proxys_fault else _FAILURES.get(error.code, OSError)
            raise failure from None
        finally:
            curl.close()
        return self._response(request, bytes(head.data), bytes(body.data))

    def _response(self, request: requests.PreparedRequest, head: bytes, body: bytes) -> requests.Response:
        # A proxy's reply to CONNECT and any interim replies come before the last one.
        status_line, _, header_lines = re.split(rb"\r?\n\r?\n", head.strip())[-1].partition(b"\n")
        headers = http.client.parse_headers(io.BytesIO(header_lines))
        del headers["transfer-encoding"]
        status = int(status_line.split()[1])
        raw = urllib3.HTTPResponse(
            io.BytesIO(body), urllib3.HTTPHeaderDict(headers.items()), status, preload_content=False
        )
        response = self.build_response(request, raw)
        response.cookies.extract_cookies(MockResponse(headers), MockRequest(request))  # type: ignore[arg-type]
        return response


class _CappedBuffer:
    def __init__(self, max_bytes: int) -> None:
        self.data = bytearray()
        self._max_bytes = max_bytes

    @property
    def is_full(self) -> bool:
        return len(self.data) > self._max_bytes

    def append(self, chunk: bytes) -> int:
        from curl_cffi.curl import CURL_WRITEFUNC_ERROR

        self.data += chunk
        return CURL_WRITEFUNC_ERROR if self.is_full else len(chunk)


def _options(request: requests.PreparedRequest, proxy: str | None, deadline: Deadline) -> dict[str, Any]:
    certificates = trusted_certificates()
    path = certificates if isinstance(certificates, str) else DEFAULT_CA_BUNDLE_PATH
    kind = "CAPATH" if Path(path).is_dir() else "CAINFO"
    # These kinds of proxy resolve the engine's name themselves.
    is_resolved_by_proxy = proxy and not proxy.startswith(("socks4:", "socks5:"))
    urls_to_resolve = filter(None, [proxy, None if is_resolved_by_proxy else request.url])
    options: dict[str, Any] = {
        "URL": request.url,
        "HTTPHEADER": [f"{name}: {value!s}".encode("latin-1") for name, value in request.headers.items()],
        # The session decompresses the body, and so applies the byte cap to a compression bomb too.
        "HTTP_CONTENT_DECODING": 0,
        "TIMEOUT_MS": max(1, int(deadline.remaining * 1000)),
        # Empty values keep curl from reading the proxy variables in its own way.
        "PROXY": proxy or "",
        "NOPROXY": "",
        "RESOLVE": [_resolved(url) for url in urls_to_resolve],
        kind: path,
        f"PROXY_{kind}": path,
    }
    options |= {"PROXYPORT": _port(proxy)} if proxy else {}
    if request.method == "POST":
        body = request.body if isinstance(request.body, bytes) else str(request.body or "").encode()
        options |= {"POSTFIELDS": body, "POSTFIELDSIZE": len(body)}
    return options


def _port(url: str) -> int:
    parts = urlsplit(url)
    return parts.port or DEFAULT_PORTS.get(parts.scheme, _SOCKS_PORT)


def _resolved(url: str) -> str:
    """Python resolves the name for curl, so that every request of the process uses the same resolver."""
    host = urlsplit(url).hostname or ""
    try:
        answers = socket.getaddrinfo(host, _port(url), type=socket.SOCK_STREAM)
    except socket.gaierror as error:
        raise urllib3.exceptions.NameResolutionError(host, None, error) from error  # type: ignore[arg-type]
    name, *addresses = (f"[{each}]" if ":" in each else each for each in (host, *(str(a[4][0]) for a in answers)))
    return f"{name}:{_port(url)}:{','.join(addresses)}"


async def _perform(curl: Any, deadline: Deadline) -> None:
    """curl's blocking call cannot be interrupted, so the transfer runs in an event loop, where it can be cancelled."""
    from curl_cffi import AsyncCurl

    loop, transfers = asyncio.get_running_loop(), AsyncCurl()
    transfer = transfers.add_handle(curl)

    def cancel() -> None:
        # The loop is closed if the transfer ended at the same moment.
        with suppress(RuntimeError):
            loop.call_soon_threadsafe(transfer.cancel)

    deadline.on_stop(cancel)
    try:
        await transfer
    except asyncio.CancelledError:
        raise deadline.error from None
    finally:
        deadline.forget(cancel)
        await transfers.close()  # type: ignore[no-untyped-call]
