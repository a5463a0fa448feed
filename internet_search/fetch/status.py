"""Turns a reply that is not the page into an error that says what to do."""

import re
from collections.abc import Sequence
from http import HTTPStatus

from internet_search.config.settings import PREFIX
from internet_search.core.document import Source
from internet_search.core.text import one_line
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, RateLimitedError
from internet_search.net.secrecy import without_secrets

_TRANSIENT_STATUSES = (408, 500, 502, 503, 504)
# The headers in which firewalls say that they answered in the site's place.
_FIREWALL_HEADERS = ("cf-mitigated", "x-amzn-waf-action", "x-vercel-mitigated")
_MAX_QUOTED_CHARS = 300


def check_status(chain: Sequence[Reply]) -> None:
    reply = chain[-1]
    status, wait = reply.status, reply.retry_after
    if any(reply.headers.get(name, "").strip().lower() in ("challenge", "captcha") for name in _FIREWALL_HEADERS):
        raise HTTPError(f"A bot wall stands before this page (HTTP {status}). Try another source.", status_code=status)
    if 200 <= status < 300:
        return
    source = Source(reply.url, reply.body, reply.media_type, reply.charset, reply.cut)
    if reply.media_type == "text/html" and status != 404:
        from internet_search.readers.html.walls import refuse_bot_wall

        refuse_bot_wall(source)
    phrase = next((known.phrase for known in HTTPStatus if known == status), "")
    answer = f"The site answered HTTP {status}{phrase and f' ({phrase})'}{_quotation(source, chain, phrase)}."
    if status == 429:
        advice = f"Wait {wait:.0f} s" if wait else "Wait a while"
        raise RateLimitedError(
            f"{answer} {advice}, or try another source.",
            status_code=status,
            retry_after=wait,
            transient=wait is not None,
        )
    raise HTTPError(
        f"{answer} {_advice(status)}, or try another source.",
        status_code=status,
        retry_after=wait,
        transient=status in _TRANSIENT_STATUSES,
    )


def _advice(status: int) -> str:
    if status == 401:
        return f"Give a valid token in headers or {PREFIX}FETCH_HEADERS"
    return "Try again later" if status in _TRANSIENT_STATUSES else "Check the URL"


def _quotation(source: Source, chain: Sequence[Reply], phrase: str) -> str:
    """What the body says, unless it only repeats the status. Secrets go first, so that the cut cannot halve one."""
    from internet_search.readers.error_body import explanation

    said = one_line(without_secrets(explanation(source), chain), _MAX_QUOTED_CHARS)
    status_words = {str(chain[-1].status), "http", "error", "page", *phrase.lower().split()}
    return "" if status_words.issuperset(re.findall(r"\w+", said.lower())) else f' and said "{said.removesuffix(".")}"'
