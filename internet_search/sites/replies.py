"""Reads an API's replies. An error never quotes the API's own message, which may hold the caller's IP address."""

import json
from datetime import UTC, datetime
from typing import Any, TypeVar

from internet_search.config.settings import key_setting
from internet_search.core.wire import Reply
from internet_search.errors import HTTPError, ParseError, RateLimitedError
from internet_search.readers.loose_json import JsonObject

T = TypeVar("T")


def check_status(reply: Reply, thing: str) -> None:
    status = reply.status
    if status in (404, 410):
        raise missing(thing)
    if status == 429:
        raise quota_spent()
    if status != 200:
        raise HTTPError(f"It answered HTTP {status}.", status_code=status, transient=status >= 500)


def json_in(reply: Reply, kind: type[T]) -> T:
    try:
        value: Any = json.loads(reply.body, strict=False)
    except (ValueError, RecursionError):
        raise unreadable() from None
    if not isinstance(value, kind):
        raise unreadable()
    return value


def number(parent: JsonObject, key: str) -> int:
    """Returns 0 for anything but a whole number."""
    value = parent.get(key)
    return value if isinstance(value, int) else 0


def date_of(parent: JsonObject, key: str) -> str:
    """The day of a time in Unix seconds or ISO 8601, or "" if there is none."""
    value = parent.get(key)
    try:
        moment = datetime.fromtimestamp(value, UTC) if isinstance(value, int) else datetime.fromisoformat(str(value))
    except (ValueError, OverflowError, OSError):
        return ""
    return moment.date().isoformat()


def counted(count: int, noun: str) -> str:
    return f"{count} {noun}" if abs(count) == 1 else f"{count} {noun}s"


def joined(*facts: str) -> str:
    return " | ".join(filter(None, facts))


def missing(thing: str) -> HTTPError:
    return HTTPError(f"It has no such {thing}, which may be deleted or private.", status_code=404)


def quota_spent(engine_with_keys: str = "") -> RateLimitedError:
    advice = f" A key in {key_setting(engine_with_keys)} has a larger one." if engine_with_keys else ""
    return RateLimitedError(f"Its quota is spent.{advice}")


def unreadable() -> ParseError:
    return ParseError("Its reply could not be read.")
