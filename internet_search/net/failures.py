"""Translates the exceptions of requests and urllib3, whose own messages quote URLs that may hold secrets."""

import ssl
import traceback
from collections.abc import Iterator

import requests
import urllib3

from internet_search.core.text import one_line
from internet_search.errors import DeadlineError, InternetSearchError, NetworkError, ParseError, UnknownHostError

_PROXY_SETTINGS = "HTTPS_PROXY, HTTP_PROXY, ALL_PROXY and NO_PROXY, or the system's proxy settings"


def translated(error: BaseException, host: str) -> InternetSearchError:
    causes = list(_causes(error))

    def first(*kinds: type[BaseException]) -> BaseException | None:
        return next((cause for cause in causes if isinstance(cause, kinds)), None)

    if untrusted := first(ssl.SSLCertVerificationError):
        return NetworkError(
            f"The TLS certificate of {host} was not accepted ({getattr(untrusted, 'verify_message', 'not trusted')}). "
            "Behind a company proxy, add the company's CA to the system's store, or name its file in SSL_CERT_FILE "
            "or REQUESTS_CA_BUNDLE."
        )
    if first(urllib3.exceptions.ProxyError, requests.exceptions.ProxyError):
        reason = one_line(str(causes[-1]), 100) if isinstance(causes[-1], OSError) else "unusable"
        return NetworkError(f"The proxy could not reach {host} ({reason}). Check {_PROXY_SETTINGS}.", transient=True)
    if first(urllib3.exceptions.NameResolutionError):
        return UnknownHostError(f"The name {host} could not be resolved. Check its spelling, and the network.")
    if first(ConnectionRefusedError):
        return NetworkError(f"{host} refused the connection. Check the address, or try again later.", transient=True)
    if first(TimeoutError):
        return DeadlineError(f"{host} did not answer in time. Try again later.")
    if first(urllib3.exceptions.DecodeError):
        return ParseError(f"The reply of {host} is not compressed the way it claims. Try another source.")
    if handshake := first(ssl.SSLError):
        return NetworkError(
            f"TLS with {host} failed ({getattr(handshake, 'reason', None) or 'no reason given'}). Try again later, or "
            "check the scheme and SSL_CERT_FILE or REQUESTS_CA_BUNDLE.",
            transient=isinstance(handshake, ssl.SSLEOFError),
        )
    return NetworkError(f"The connection to {host} failed or broke off. Try again later.", transient=True)


def unusable_proxy() -> NetworkError:
    return NetworkError(f"The proxy's URL is not an http, https or socks URL. Check {_PROXY_SETTINGS}.")


def release_frames(error: BaseException) -> None:
    """Breaks a cycle between urllib3's frames and exceptions, which would keep bodies in memory until a collection."""
    for cause in _causes(error):
        traceback.clear_frames(cause.__traceback__)


def _causes(error: BaseException | None) -> Iterator[BaseException]:
    while error is not None:
        yield error
        error = error.__cause__ or error.__context__
