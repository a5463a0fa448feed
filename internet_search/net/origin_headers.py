"""Adds an origin's headers to a request, and hides their values wherever a site repeats them."""

import base64
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import replace
from urllib.parse import unquote, unquote_to_bytes

from requests.structures import CaseInsensitiveDict

from internet_search.config.headers import HeadersByOrigin
from internet_search.core.urls import without_credentials
from internet_search.core.wire import Request

_PUBLIC_NAME = re.compile(r"accept(-.+)?|user-agent|referer|origin|content-type|cache-control|.+-version")
_CREDENTIAL_NAME = re.compile(r"auth|token|key|secret|session|pass|signature|credential|jwt")
# A shorter value would match all over a page by chance.
_MIN_CREDENTIAL_CHARS = 5
# Under any other name a value counts unless it is short or an ordinary word, as in "X-Team: engineering".
_ORDINARY_VALUE = re.compile(r".{0,7}|[A-Za-z][a-z]{,14}")
_CHARS_BEFORE_AN_ELLIPSIS = 4
_CHARS_BEFORE_THE_END = 10
_HALF_AN_ESCAPE = r"(?:[%&\\][#\w]{0,5})?"


def with_origin_headers(request: Request, by_origin: HeadersByOrigin) -> Request:
    """For one hop. The result must not be the model for the next hop, which may have another origin."""
    if not (added := by_origin.for_url(request.url)):
        return request
    headers = CaseInsensitiveDict(request.headers)
    cookies = f"{added.get('cookie', '')};{headers.get('cookie', '')}"
    headers.update(added)
    if "cookie" in added:
        # A cookie that the site has set on the way replaces the given one of that name.
        by_name = {each.partition("=")[0]: each for each in map(str.strip, cookies.split(";")) if each}
        headers["cookie"] = "; ".join(by_name.values())
    secrets = request.secrets.union(*(_secrets(*header) for header in added.items()))
    return replace(request, headers=dict(headers), secrets=secrets)


class HeaderMask:
    """Replaces each secret value by as many asterisks, so that positions in the text still hold.

    A reader shortens titles and summaries before they come here, so the beginning of a value is masked too if an
    ellipsis or the end of the text follows it.
    """

    def __init__(self, by_origin: HeadersByOrigin, url: str = "") -> None:
        """A password in the `url` is sent as a header, and is masked like one."""
        sent = [header for headers in by_origin.values() for header in headers.items()]
        if without_credentials(url) != url:
            credentials = unquote_to_bytes(url.partition("//")[2].partition("/")[0].rpartition("@")[0])
            sent.append(("authorization", f"Basic {base64.b64encode(credentials).decode()}"))
        secrets = {secret for header in sent for secret in _secrets(*header)}
        spellings = sorted(secrets | set(map(unquote, secrets)), key=len, reverse=True)
        self._pattern = re.compile("|".join(map(_pattern_for, spellings)), re.IGNORECASE) if spellings else None

    def __bool__(self) -> bool:
        return self._pattern is not None

    def __call__(self, text: str) -> str:
        return self._pattern.sub(lambda found: "*" * len(found[0]), text) if self._pattern else text


def _secrets(name: str, value: str) -> Iterator[str]:
    if _PUBLIC_NAME.fullmatch(name):
        return
    if name == "cookie":
        for cookie in value.split(";"):
            cookie_name, _, cookie_value = cookie.strip().partition("=")
            yield from _secrets(f"cookie {cookie_name.lower()}", cookie_value.strip('"'))
        return
    scheme, _, credential = value.partition(" ")
    values = [credential.strip()] if "auth" in name and credential else [value]
    if scheme.lower() == "basic":
        with suppress(ValueError):
            values.append(base64.b64decode(credential).decode().partition(":")[2])
    if _CREDENTIAL_NAME.search(name):
        yield from (each for each in values if len(each) >= _MIN_CREDENTIAL_CHARS)
    else:
        yield from (each for each in values if not _ORDINARY_VALUE.fullmatch(each))


def _pattern_for(secret: str) -> str:
    """Punctuation may come back escaped for Markdown, JSON, a URL or HTML, and a space as "+".

    A site may also highlight a part, which puts marks between the letters, and an anchor has them in lower case.
    """
    escaped = r"(?:(?i:%(?:25)?{1:02x}|\\u{1:04x})|&#?\w{{2,6}};|\\?{0}|\+)"
    letters = [each if each.isalnum() else escaped.format(re.escape(each), ord(each)) for each in secret]
    letters[1:] = [f"[*_~`]{{0,3}}?{each}" for each in letters[1:]]
    first, second = _CHARS_BEFORE_AN_ELLIPSIS, _CHARS_BEFORE_THE_END
    return "".join(
        [
            *letters[:first],
            *(f"(?:{each}|(?={_HALF_AN_ESCAPE}…))" for each in letters[first:second]),
            *(rf"(?:{each}|(?={_HALF_AN_ESCAPE}(?:…|\Z)))" for each in letters[second:]),
        ]
    )
