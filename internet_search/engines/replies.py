"""Reading engines' replies: their status, and HTML or JSON that may have any shape."""

import html
import json
import re
from typing import Any
from urllib.parse import parse_qs

from bs4 import BeautifulSoup, ParserRejectedMarkup, Tag

from internet_search.core.wire import Reply
from internet_search.engines.hits import unreadable
from internet_search.errors import ChallengeError, HTTPError, RateLimitedError

_INLINE_TAGS = re.compile(r"</?(?:b|i|u|a|em|strong|span|mark|sup|sub|(br|p))(?:\s[^<>]*)?/?>", re.I)


def check_status(reply: Reply) -> None:
    """Raise for any status but success, by the meanings that all engines share."""
    status, wait = reply.status, reply.retry_after
    if status == 429:
        # With no time named, asking again at once would only prolong the limit.
        raise RateLimitedError("Too many requests (HTTP 429).", retry_after=wait, transient=wait is not None)
    if reply.location:
        raise HTTPError(f"It answered with a redirect (HTTP {status}), which is not followed.", status_code=status)
    if not 200 <= status < 300:
        transient = status == 408 or status >= 500
        raise HTTPError(f"It answered HTTP {status}.", status_code=status, retry_after=wait, transient=transient)


def check_not_blocked(reply: Reply, *, has_challenge: bool) -> None:
    """For engines that keep programs out. Challenges are found by their markup: results can be about CAPTCHAs."""
    if has_challenge or reply.status == 202:
        raise ChallengeError("It blocked the search with a CAPTCHA challenge.", retry_after=reply.retry_after)
    if reply.status == 403:
        raise ChallengeError("It blocked the search (HTTP 403).", retry_after=reply.retry_after)
    check_status(reply)


def soup_of(reply: Reply) -> BeautifulSoup:
    # The opening tag keeps bs4 from warning that a strange reply looks like a URL, a file name or XML.
    try:
        return BeautifulSoup(f"<html>{reply.body.decode(errors='replace')}", "html.parser")
    except ParserRejectedMarkup:
        raise unreadable() from None


def text_of(parent: Tag, selector: str) -> str:
    element = parent.select_one(selector)
    return element.get_text() if element else ""


def attribute_of(parent: Tag, selector: str, name: str) -> str:
    element = parent.select_one(selector)
    return str(element.get(name, "")) if element else ""


def parameter_of(url: str, name: str) -> str | None:
    return parse_qs(url.partition("?")[2]).get(name, [None])[0]


def json_of(text: bytes | str) -> Any:
    """`None` for anything that is not JSON."""
    try:
        return json.loads(text, strict=False)
    except (ValueError, RecursionError):
        return None


def dig(value: Any, *keys: str) -> Any:
    for key in keys:
        value = value.get(key) if isinstance(value, dict) else None
    return value


def list_at(value: Any, *keys: str) -> list[Any]:
    if not isinstance(entries := dig(value, *keys), list):
        raise unreadable()
    return entries


def without_markup(value: object) -> object:
    """Only the tags that engines highlight with are dropped, so that `Vec<T>` survives."""
    if not isinstance(value, str):
        return value
    return html.unescape(_INLINE_TAGS.sub(lambda tag: " " if tag[1] else "", value[:10_000]))


def with_commands_quoted(text: str, command: str) -> str:
    """An engine takes a word that starts with the pattern `command` for an order, unless it is in quotes."""
    return re.sub(rf"(?<!\S)(?:{command})\S*", r"'\g<0>'", text)
