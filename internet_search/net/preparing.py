"""Turns our request into one for requests, refusing a URL that is malformed."""

from urllib.parse import unquote, unquote_to_bytes, urlsplit

import requests
from requests.utils import DEFAULT_ACCEPT_ENCODING

from internet_search.core.text import one_line
from internet_search.core.urls import MAX_URL_CHARS, is_web_url, redacted, secrets_in, without_credentials
from internet_search.core.wire import Request
from internet_search.errors import InvalidURLError


def prepare(request: Request) -> requests.PreparedRequest:
    """The session does not prepare it, so that it gets no other caller's cookies and no password from `.netrc`."""
    if not is_web_url(request.url):
        raise malformed(request.url)
    try:
        parts = urlsplit(request.url)
        # Browsers and urllib3 end the host at a backslash; urlsplit does not.
        if "\\" in parts.netloc or parts.port == 0:
            raise malformed(request.url)
        credentials = (unquote_to_bytes(parts.username or ""), unquote_to_bytes(parts.password or ""))
        return requests.Request(
            request.method,
            without_credentials(request.url),
            headers={"Accept-Encoding": DEFAULT_ACCEPT_ENCODING, "Accept": "*/*", **request.headers},
            params=dict(request.params),
            data=request.form or request.data,
            json=request.json,
            auth=requests.auth.HTTPBasicAuth(*credentials) if any(credentials) else None,
        ).prepare()
    except ValueError:
        raise malformed(request.url) from None


def secrets_of(request: Request, prepared: requests.PreparedRequest) -> frozenset[str]:
    authorization = str(prepared.headers.get("Authorization", "")).rpartition(" ")[2]
    password = unquote(urlsplit(request.url).password or "")
    return frozenset(filter(None, [*request.secrets, *secrets_in(prepared.url or ""), authorization, password]))


def malformed(url: str) -> InvalidURLError:
    if len(url) > MAX_URL_CHARS:
        return InvalidURLError(f"The URL has {len(url)} characters; at most {MAX_URL_CHARS} are accepted.")
    shown = one_line(redacted(without_credentials(url)), 100)
    advice = "Give one such as https://example.com/page"
    advice += "" if without_credentials(url) == url else ", and percent-encode any password"
    return InvalidURLError(f'"{shown}" is not a valid http or https URL. {advice}.')
