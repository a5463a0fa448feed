"""Reads an API's replies. An error never quotes the API's own message, which may hold the caller's IP address."""

from typing import TypeVar

from internet_search.config.settings import key_setting
from internet_search.core.dates import iso_day
from internet_search.core.loose_json import JsonObject, parse_json
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, ParseError, RateLimitedError

T = TypeVar("T")

RETRACTED = "This paper has been retracted."
_MAX_AUTHORS = 10


def check_status(reply: Reply, thing: str) -> None:
    status = reply.status
    if status in (404, 410):
        raise missing(thing)
    if status == 429:
        raise quota_spent()
    if status != 200:
        raise HTTPError(f"It answered HTTP {status}.", status_code=status, transient=status >= 500)


def json_in(reply: Reply, kind: type[T]) -> T:
    value = parse_json(reply.body)
    if not isinstance(value, kind):
        raise unreadable()
    return value


def date_of(parent: JsonObject, key: str) -> str:
    return iso_day(parent.get(key)) or ""


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if abs(count) == 1 else f"{count} {noun}s"


def joined(*facts: str) -> str:
    return " | ".join(filter(None, facts))


def byline(authors: list[str]) -> str:
    names = list(filter(None, authors))
    return ", ".join(names[:_MAX_AUTHORS]) + (" et al." if len(names) > _MAX_AUTHORS else "")


def missing(thing: str) -> HTTPError:
    return HTTPError(f"It has no such {thing}, which may be deleted or private.", status_code=404)


def quota_spent(engine_with_keys: str = "") -> RateLimitedError:
    advice = f" A key in {key_setting(engine_with_keys)} has a larger one." if engine_with_keys else ""
    return RateLimitedError(f"Its quota is spent.{advice}")


def unreadable() -> ParseError:
    return ParseError("Its reply could not be read.")
