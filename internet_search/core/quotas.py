"""Reads how long an API wants to be left alone. Searching and reading pages ask the same APIs."""

import re
from datetime import datetime
from typing import NamedTuple

from internet_search.core.dates import DAY_SECONDS, iso_moment
from internet_search.core.loose_json import parse_json_object, string
from internet_search.core.wire import Reply

_USUAL_SECONDS = 60
_STACK_EXCHANGE_THROTTLED = 502


class Pause(NamedTuple):
    """A time for which a reply asks us to send nothing. A good reply can ask for one too."""

    seconds: float
    # The request itself was turned away.
    is_refusal: bool = False
    # The allowance is used up, and `seconds` is the time until it is renewed.
    is_spent: bool = False
    is_for_one_method: bool = False


def usual_pause(reply: Reply) -> Pause | None:
    return Pause(reply.retry_after or _USUAL_SECONDS, is_refusal=True) if reply.status == 429 else None


def github_pause(reply: Reply) -> Pause | None:
    """A limit comes as 403 or 429."""
    if reply.headers.get("x-ratelimit-remaining") == "0":
        reset = seconds_until(reply.headers.get("x-ratelimit-reset"), reply.received_at) or _USUAL_SECONDS
        return Pause(reply.retry_after or min(reset, 3600), is_refusal=reply.status in (403, 429), is_spent=True)
    if reply.status == 403 and (reply.retry_after is not None or b"rate limit" in reply.body):
        return Pause(reply.retry_after or _USUAL_SECONDS, is_refusal=True)
    return usual_pause(reply)


def stack_exchange_pause(reply: Reply) -> Pause | None:
    """Its errors come as 400, with their own numbers. A ban can also come as a page that is not JSON."""
    wrapper = parse_json_object(reply.body)
    is_ban = not wrapper and (reply.status in (400, 403) or b"too many requests" in reply.body.lower())
    if is_ban or wrapper.get("error_id") == _STACK_EXCHANGE_THROTTLED:
        # The message ends "more requests available in 4021 seconds".
        wait = re.search(r"\b([0-9]{1,5}) seconds", string(wrapper, "error_message"))
        seconds = int(wait[1]) if wait else reply.retry_after or _USUAL_SECONDS
        return Pause(seconds, is_refusal=True, is_spent=bool(wait))
    if wrapper.get("quota_remaining") == 0:
        return Pause(seconds_until_midnight(reply.received_at), is_spent=True)
    backoff = seconds_in(wrapper.get("backoff"))
    return Pause(min(backoff, DAY_SECONDS), is_for_one_method=True) if backoff else usual_pause(reply)


def seconds_in(value: object) -> float | None:
    """A wait that a JSON reply names, if it is plausible: at most a month."""
    return float(value) if isinstance(value, int | float) and 0 < value <= 31 * DAY_SECONDS else None


def seconds_until(moment: object, now: float) -> float | None:
    """The time until a moment, if it is within the next day."""
    date = iso_moment(moment)
    seconds = datetime.fromisoformat(date).timestamp() - now if date else 0
    return seconds if 0 < seconds <= DAY_SECONDS else None


def seconds_until_midnight(now: float) -> float:
    """Daily quotas reset at 00:00 UTC."""
    return DAY_SECONDS - now % DAY_SECONDS
