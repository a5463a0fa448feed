"""Reads engines' replies: their status, and HTML or JSON that may have any shape.

Our errors never quote a vendor's message. Some hold instructions aimed at the model, an IP address or a password.
"""

import html
import re
from typing import Any
from urllib.parse import parse_qs

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from internet_search.config.settings import key_setting
from internet_search.core.loose_json import dig
from internet_search.core.wire import Reply
from internet_search.engines.base import QuotaError
from internet_search.engines.hits import unreadable
from internet_search.errors import AuthError, ChallengeError, HTTPError, RateLimitedError

_INLINE_TAGS = re.compile(r"</?(?:b|i|u|a|em|strong|span|mark|sup|sub|(br|p))(?:\s[^<>]*)?/?>", re.I)


def check_status(reply: Reply) -> None:
    """Raises for any status but success, with the meaning that the status has for all engines."""
    status, wait = reply.status, reply.retry_after
    if status == 429:
        # With no time named, asking again at once would only prolong the limit.
        raise RateLimitedError("Too many requests (HTTP 429).", retry_after=wait, transient=wait is not None)
    if reply.location:
        raise HTTPError(f"It answered with a redirect (HTTP {status}), which is not followed.", status_code=status)
    if not 200 <= status < 300:
        transient = status == 408 or status >= 500
        raise HTTPError(f"It answered HTTP {status}.", status_code=status, retry_after=wait, transient=transient)


def check_key(reply: Reply, engine: str) -> None:
    """Raises for the statuses with which most APIs refuse a key, or say that its credit is spent."""
    if reply.status in (401, 403):
        raise AuthError(f"It refused the key, or use without one (HTTP {reply.status}). Check {key_setting(engine)}.")
    if reply.status == 402:
        raise QuotaError("The key's credit is spent.", retry_after=reply.retry_after or 3600)


def quota_spent(engine: str, seconds: float) -> QuotaError:
    return QuotaError(f"Its quota is spent. A key in {key_setting(engine)} has a larger one.", retry_after=seconds)


def reported_error() -> HTTPError:
    return HTTPError("It reported an error instead of results.")


def check_not_blocked(reply: Reply, *, has_challenge: bool) -> None:
    """For scraped engines. Look for a challenge in the markup and not the words: results can be about CAPTCHAs."""
    if has_challenge or reply.status == 202:
        raise ChallengeError("It blocked the search with a CAPTCHA challenge.", retry_after=reply.retry_after)
    if reply.status == 403:
        raise ChallengeError("It blocked the search (HTTP 403).", retry_after=reply.retry_after)
    check_status(reply)


def soup_of(reply: Reply) -> BeautifulSoup:
    # The opening tag keeps bs4 from warning that a strange reply looks like a URL, a file name or XML.
    try:
        return BeautifulSoup(f"<html>{reply.body.decode(errors='replace')}", "html.parser")
    except (ParserRejectedMarkup, ValueError):
        raise unreadable() from None


def text_of(parent: Tag, selector: str) -> str:
    element = parent.select_one(selector)
    return element.get_text() if element else ""


def attribute_of(parent: Tag, selector: str, name: str) -> str:
    element = parent.select_one(selector)
    return str(element.get(name, "")) if element else ""


def parameter_of(url: str, name: str) -> str | None:
    return parse_qs(url.partition("?")[2]).get(name, [None])[0]


def list_at(value: Any, *keys: str) -> list[Any]:
    if not isinstance(entries := dig(value, *keys), list):
        raise unreadable()
    return entries


def without_empty(fields: dict[str, Any]) -> dict[str, Any]:
    """The fields of a request that have a value."""
    return {name: value for name, value in fields.items() if value}


def without_markup(value: object) -> object:
    """Only the tags that engines highlight with are dropped, so that `Vec<T>` survives."""
    if not isinstance(value, str):
        return value
    return unescaped(_INLINE_TAGS.sub(lambda tag: " " if tag[1] else "", value[:10_000]))


def unescaped(text: str) -> str:
    """Python refuses to convert a number of thousands of digits, so such a character reference is dropped."""
    return html.unescape(re.sub(r"&#[0-9]{100,};?", "", text))


def with_commands_quoted(text: str, command: str) -> str:
    """Quotes each word that starts with the pattern `command`, so that the engine searches for it as text."""
    return re.sub(rf"(?<!\S)(?:{command})\S*", r"'\g<0>'", text)
