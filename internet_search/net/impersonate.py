"""A requests adapter that makes Chrome's TLS handshake, through curl_cffi, for the engines that are scraped.

Those engines challenge Python's handshake more often than a browser's. The adapter has no address guard, so it must
serve only addresses that the operator chose.
"""

import http.client
import io
import os
import re
import socket
import ssl
import threading
from pathlib import Path
from typing import TYPE_CHECKING, Any
from urllib.parse import urlsplit

import requests
import urllib3
from requests.cookies import MockRequest, MockResponse
from requests.utils import DEFAULT_CA_BUNDLE_PATH

from internet_search.core.agents import BROWSER_AGENT
from internet_search.core.urls import DEFAULT_PORTS, host_of
from internet_search.net.adapter import GuardedAdapter
from internet_search.net.certificates import named_certificates
from internet_search.net.connections import current_watch

if TYPE_CHECKING:
    from internet_search.net.curl import CurlPool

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


class BrowserTLSAdapter(GuardedAdapter):
    """Plain requests serve `http://`, and a host whose certificate only the system's own check accepts.

    Such a certificate comes from a company's proxy, and the engine then sees that proxy's handshake whatever ours is.
    """

    def __init__(self, *, max_bytes: int, connections_per_host: int) -> None:
        super().__init__(None, connections_per_host=connections_per_host)
        self._max_bytes = max_bytes
        self._pool_lock = threading.Lock()
        self._pool: CurlPool | None = None
        self._intercepted_hosts: set[str] = set()

    def send(self, request: requests.PreparedRequest, *_: Any, **__: Any) -> requests.Response:
        url = request.url or ""
        if not url.startswith("https:") or host_of(url) in self._intercepted_hosts:
            return super().send(request)
        try:
            return self._send_as_browser(request, url)
        except ssl.SSLCertVerificationError:
            pass
        response = super().send(request)
        self._intercepted_hosts.add(host_of(url))
        return response

    def close(self) -> None:
        super().close()
        if self._pool:
            self._pool.close()

    def _send_as_browser(self, request: requests.PreparedRequest, url: str) -> requests.Response:
        from curl_cffi import CurlError

        from internet_search.net.curl import CurlPool

        with self._pool_lock:
            pool = self._pool = self._pool or CurlPool(self._max_bytes)
        deadline, proxy = current_watch.get().deadline, self._proxies.for_url(url)
        deadline.check()
        options = _options(request, proxy, pool.browser) | {"TIMEOUT_MS": max(1, int(deadline.remaining * 1000))}
        try:
            head, body = pool.transfer(host_of(url), options, deadline)
        except CurlError as error:
            failure = _FAILURES.get(error.code, OSError)
            raise requests.exceptions.ProxyError if proxy and error.code in _PROXY_FAILURES else failure from None
        return self._response(request, head, body)

    def _response(self, request: requests.PreparedRequest, head: bytes, body: bytes) -> requests.Response:
        # A proxy's reply to CONNECT and any interim replies come before the last head, and a trailer after it.
        heads = [block for block in re.split(rb"\r?\n\r?\n", head) if block.startswith(b"HTTP/")]
        status_line, _, header_lines = heads[-1].partition(b"\n")
        headers = http.client.parse_headers(io.BytesIO(header_lines))
        del headers["transfer-encoding"]
        status = int(status_line.split()[1])
        raw = urllib3.HTTPResponse(
            io.BytesIO(body), urllib3.HTTPHeaderDict(headers.items()), status, preload_content=False
        )
        response = self.build_response(request, raw)
        response.cookies.extract_cookies(MockResponse(headers), MockRequest(request))  # type: ignore[arg-type]
        return response


def _options(request: requests.PreparedRequest, proxy: str | None, browser: str) -> dict[str, Any]:
    headers = dict(request.headers)
    if headers.get("User-Agent") == BROWSER_AGENT:
        # A name that gives another version than the handshake is a sign of a program.
        version = re.findall(r"\d+", browser)[0]
        headers["User-Agent"] = re.sub(r"(?<=Chrome/)\d+", version, BROWSER_AGENT)
    kind, certificates = _certificates()
    # These kinds of proxy resolve the engine's name themselves.
    is_resolved_by_proxy = proxy and not proxy.startswith(("socks4:", "socks5:"))
    urls_to_resolve = filter(None, [proxy, None if is_resolved_by_proxy else request.url])
    options: dict[str, Any] = {
        "URL": request.url,
        "HTTPHEADER": [f"{name}: {value!s}".encode("latin-1") for name, value in headers.items()],
        # The session decompresses the body, and so applies the byte cap to a compression bomb too.
        "HTTP_CONTENT_DECODING": 0,
        # Empty values keep curl from reading the proxy variables in its own way.
        "PROXY": proxy or "",
        "NOPROXY": "",
        "RESOLVE": [_resolved(url) for url in urls_to_resolve],
        kind: certificates,
        f"PROXY_{kind}": certificates,
    }
    options |= {"PROXYPORT": _port(proxy)} if proxy else {}
    if request.method == "POST":
        body = request.body if isinstance(request.body, bytes) else str(request.body or "").encode()
        options |= {"POSTFIELDS": body, "POSTFIELDSIZE": len(body)}
    return options


def _certificates() -> tuple[str, bytes]:
    """A file is given by its content, since curl on Windows cannot open a path with letters outside the code page."""
    path = named_certificates() or Path(ssl.get_default_verify_paths().cafile or DEFAULT_CA_BUNDLE_PATH)
    return ("CAPATH", os.fsencode(path)) if path.is_dir() else ("CAINFO_BLOB", path.read_bytes())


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
