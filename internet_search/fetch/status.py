"""Turns a reply that is not the page into an error that says what to do."""

from collections.abc import Sequence
from http import HTTPStatus

from internet_search.core.document import Source
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, RateLimitedError

_TRANSIENT_STATUSES = (408, 500, 502, 503, 504)


def check_status(chain: Sequence[Reply]) -> None:
    reply = chain[-1]
    status, wait = reply.status, reply.retry_after
    if reply.headers.get("cf-mitigated") == "challenge" or reply.headers.get("x-amzn-waf-action") in (
        "challenge",
        "captcha",
    ):
        raise HTTPError(f"A bot wall stands before this page (HTTP {status}). Try another source.", status_code=status)
    if 200 <= status < 300:
        return
    source = Source(reply.url, reply.body, reply.media_type, reply.charset, reply.cut)
    if reply.media_type == "text/html" and status != 404:
        from internet_search.readers.html.obstacles import refuse_bot_wall

        refuse_bot_wall(source)
    if status == 429:
        advice = f"Wait {wait:.0f} s" if wait else "Wait a while"
        raise RateLimitedError(
            f"The site answered HTTP 429 (Too Many Requests). {advice}, or try another source.",
            status_code=status,
            retry_after=wait,
            transient=wait is not None,
        )
    phrase = next((f" ({known.phrase})" for known in HTTPStatus if known == status), "")
    raise HTTPError(
        f"The site answered HTTP {status}{phrase}. Check the URL, or try another source.",
        status_code=status,
        retry_after=wait,
        transient=status in _TRANSIENT_STATUSES,
    )
