"""Turns a reply that is not the page into an error that says what to do."""

import re
import time
from collections.abc import Sequence
from http import HTTPStatus
from string import punctuation
from urllib.parse import quote

from internet_search.config.headers import HeadersByOrigin
from internet_search.config.settings import PREFIX
from internet_search.core.document import Source
from internet_search.core.text import one_line
from internet_search.core.urls import host_of, origin_of
from internet_search.core.wire import HTML_TYPES, Reply
from internet_search.errors import HTTPError, InternetSearchError, RateLimitedError, UnknownHostError, WallError
from internet_search.fetch.page import reworded
from internet_search.net.guard import is_local
from internet_search.net.origin_headers import HeaderMask
from internet_search.net.redirects import RedirectChain
from internet_search.net.secrecy import without_secrets

_TRANSIENT_STATUSES = (408, 500, 502, 503, 504)
# The headers in which firewalls say that they answered in the site's place.
_FIREWALL_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated", "sg-captcha")
_ARCHIVE = "web.archive.org"
# GitHub answers 404 for a private repository too.
_NOT_OFFERED = (_ARCHIVE, "github.com", "www.github.com", "raw.githubusercontent.com")
_MAX_QUOTED_CHARS = 300
_LARGEST_WALL_BYTES = 500_000
_CONTACT_ADVICE = f"Some sites admit only a program that gives an e-mail address, which is set in {PREFIX}CONTACT."


def wall_in(reply: Reply) -> str | None:
    """The message for a reply that is a bot wall."""
    if _is_from_a_firewall(reply):
        return f"A bot wall stands before this page (HTTP {reply.status}). Try another source."
    if reply.media_type in (*HTML_TYPES, "") and reply.content.size <= _LARGEST_WALL_BYTES:
        from internet_search.readers.html.walls import refuse_bot_wall

        try:
            refuse_bot_wall(_source(reply))
        except WallError as wall:
            return str(wall)
    return None


def check_status(chain: RedirectChain, headers: HeadersByOrigin, *, has_contact: bool) -> None:
    """A wall that comes with a success status is left to the reader, which parses the page anyway."""
    reply = chain.replies[-1]
    status, wait = reply.status, reply.retry_after
    if 200 <= status < 300 and not _is_from_a_firewall(reply):
        return
    contact = "" if has_contact or status != 403 else f" {_CONTACT_ADVICE}"
    if wall := wall_in(reply):
        raise WallError(wall + contact, status_code=status)
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    answer = f"The site answered HTTP {status}{phrase and f' ({phrase})'}{_quotation(chain.replies, headers, phrase)}."
    if status in (401, 403) and headers.for_url(chain.requests[0].url) and not headers.for_url(reply.url):
        # A redirect from http to https, or to "www", would otherwise look like a wrong token.
        answer = f"The URL redirects to {origin_of(reply.url)}, another origin, which got no headers. {answer}"
    if status == 429:
        advice = f"Wait {wait:.0f} s" if wait else "Wait a while"
        raise RateLimitedError(
            f"{answer} {advice}, or try another source.",
            status_code=status,
            retry_after=wait,
            transient=wait is not None,
        )
    raise HTTPError(
        f"{answer} {_advice(status)}{contact}",
        status_code=status,
        retry_after=wait,
        transient=status in _TRANSIENT_STATUSES,
    )


def with_archive_offered(error: InternetSearchError, url: str, private_hosts: Sequence[str]) -> InternetSearchError:
    """For a public page that is gone. The archive is not asked, since that would tell a third party the URL."""
    host = host_of(url)
    is_gone = error.status_code in (404, 410) or isinstance(error, UnknownHostError)
    if not is_gone or host in _NOT_OFFERED or is_local(host, private_hosts):
        return error
    address = f"https://{_ARCHIVE}/web/{time.strftime('%Y%m%d', time.gmtime())}235959/{quote(url, safe=punctuation)}"
    return reworded(error, f"{error} An archived copy may be at {address}")


def _is_from_a_firewall(reply: Reply) -> bool:
    return any(reply.headers.get(name, "").strip().lower() in ("challenge", "captcha") for name in _FIREWALL_HEADERS)


def _source(reply: Reply) -> Source:
    return Source(reply.url, reply.body, reply.media_type, reply.charset, reply.cut)


def _advice(status: int) -> str:
    if status == 401:
        return f"The page needs a valid token, which is set in {PREFIX}FETCH_HEADERS. Otherwise try another source."
    if status in (403, 406, 451):
        return "Try another source."
    return f"{'Try again later' if status in _TRANSIENT_STATUSES else 'Check the URL'}, or try another source."


def _quotation(chain: Sequence[Reply], headers: HeadersByOrigin, phrase: str) -> str:
    """What the body says, unless it only repeats the status. Secrets go first, so that the cut cannot halve one."""
    from internet_search.readers.error_body import explanation

    said = one_line(without_secrets(HeaderMask(headers)(explanation(_source(chain[-1]))), chain), _MAX_QUOTED_CHARS)
    status_words = {str(chain[-1].status), "http", "error", "page", *phrase.lower().split()}
    return "" if status_words.issuperset(re.findall(r"\w+", said.lower())) else f' and said "{said.removesuffix(".")}"'
